//! `HearingSensor3D`, and making a noise.

use std::cell::RefCell;
use std::rc::Rc;

use prowl_save::Tag;
use prowl_world::senses::{Acoustics, Heard, Hearing, Noise, SoundPath};
use serde::{Deserialize, Serialize};

use super::noise_filter::filtered;
use super::own_body_of;
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::state;
use crate::tree::agents::publish;
use crate::world::rooms::graph_of;

/// Godot hides groups whose names start with an underscore.
const LISTENERS: &str = "_prowl_listeners";

/// Is told the subscriber's id, and a noise's source, position and radius.
type OnNoise = fn(InstanceId, &Gd<Node3D>, Vec3, f32);

/// The nodes of a world, other than sensors, that are told of its every noise.
#[derive(Default)]
struct Subscribers(Vec<(InstanceId, OnNoise)>);

/// Has `on_noise` called with the id of `node` for each noise in its world, or with `None` no longer.
pub fn subscribe_to_noises(node: &Gd<Node3D>, on_noise: Option<OnNoise>) {
    let (id, subscribers) = (node.instance_id(), subscribers_near(node));
    let subscribers = &mut subscribers.borrow_mut().0;
    subscribers.retain(|(other, _)| *other != id);
    subscribers.extend(on_noise.map(|on_noise| (id, on_noise)));
}

fn subscribers_near(node: &Gd<Node3D>) -> Rc<RefCell<Subscribers>> {
    let world = world_id(&node.clone().upcast());
    world.map(state::of_world).unwrap_or_default().get()
}

/// An NPC's ears. Put it under the NPC, and call [method make_noise] for whatever it should hear.
///
/// In a level with a [RoomGraph], sound goes through doorways and never through walls. It loses
/// one decibel with each metre, so a noise that carries 25 m in the open carries 15 m through a
/// shut door that takes 10 dB. In a level without one, it goes straight.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct HearingSensor3D {
    /// Scales how far every noise carries to these ears. With 0 they are deaf.
    #[export(range = (0.0, 4.0, 0.05, or_greater))]
    #[var(set)]
    #[init(val = Hearing::default().sensitivity)]
    sensitivity: f32,
    /// The time for which a noise is remembered. Meanwhile only a louder one replaces it, though
    /// it fades.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Hearing::default().memory)]
    memory: f32,
    /// Noises made by members of this group are not heard. Nor are the NPC's own.
    #[export]
    #[init(val = "stalker".into())]
    ignored_group: StringName,
    /// What a noise loses at an open door.
    #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "dB"))]
    #[var(set)]
    #[init(val = Acoustics::default().open_door_loss)]
    open_door_loss: f32,
    /// What a noise loses at a shut door.
    #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "dB"))]
    #[var(set)]
    #[init(val = Acoustics::default().closed_door_loss)]
    closed_door_loss: f32,

    /// The key for whether a noise is remembered. A key that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "heard_noise".into())]
    heard_key: StringName,
    /// The key for where the last noise was made.
    #[export]
    #[init(val = "noise_position".into())]
    position_key: StringName,
    /// The key for how loud it was here, from 0 (just audible) to 1.
    #[export]
    #[init(val = "noise_loudness".into())]
    loudness_key: StringName,
    /// The key for the node that made it.
    #[export]
    #[init(val = "noise_source".into())]
    source_key: StringName,
    /// The key for the door that it came in by. It is unset for a noise in the same room.
    #[export]
    #[init(val = "noise_doorway".into())]
    doorway_key: StringName,

    heard: Option<Heard>,
    base: Base<Node3D>,
}

#[derive(Serialize, Deserialize)]
struct SavedHearing {
    noise: Option<SavedNoise>,
}

impl State for SavedHearing {
    const TAG: &'static Tag = b"PEAR";
}

#[derive(Serialize, Deserialize)]
struct SavedNoise {
    heard: Heard,
    source: Option<Identity>,
    doorway: Option<Identity>,
}

number_setters!(HearingSensor3D {
    sensitivity: f32,
    memory: f32,
    open_door_loss: f32,
    closed_door_loss: f32,
});

#[godot_api]
impl INode3D for HearingSensor3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.base_mut().add_to_group(LISTENERS),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl HearingSensor3D {
    /// A noise has reached these ears. `loudness` runs from 0 (just audible) to 1, and `doorway`
    /// is the door that it came in by, or null.
    #[signal]
    fn noise_heard(
        position: Vector3,
        loudness: f32,
        source: Option<Gd<Node3D>>,
        doorway: Option<Gd<Node3D>>,
    );

    /// Makes a noise where the [Node3D] `source` is, that can just be heard `radius` metres away in the open.
    /// A pistol might carry 25 m, a sprint 10 m and a walk 3 m.
    #[func]
    pub(crate) fn make_noise(source: Variant, radius: f32) {
        Call::of_class("HearingSensor3D.make_noise")
            .and_then(|call| Self::broadcast(call, &source, None, radius));
    }

    /// As [method make_noise], but at `position`, such as where a thrown bottle lands.
    #[func]
    pub(crate) fn make_noise_at(source: Variant, position: Vector3, radius: f32) {
        Call::of_class("HearingSensor3D.make_noise_at")
            .and_then(|call| Self::broadcast(call, &source, Some(position), radius));
    }

    /// How a sound at `source` reaches `listener_position`, so that a game can muffle it. The
    /// result is empty if there is no way. Otherwise it has `distance` (metres travelled),
    /// `loss_db` (1 for each open door and 10 for each shut one), `doorway` (the door that it
    /// comes in by, or null) and `apparent_position` (where to play it from).
    #[func]
    fn trace_sound(source: Variant, listener_position: Vector3) -> VarDictionary {
        let path = Call::of_class("HearingSensor3D.trace_sound").and_then(|call| {
            let source = call.present_node::<Node3D>("source", &source)?;
            let from = origin_of(&source);
            let to = call.position("listener_position", listener_position)?;
            trace(&source.upcast(), Acoustics::default(), from, to, f32::MAX)
        });
        path.map_or_else(VarDictionary::new, |path| {
            vdict! {
                "distance" => path.distance,
                "loss_db" => path.loss,
                "doorway" => &node_variant(path.doorway.map(|door| door.0)),
                "apparent_position" => to_godot(path.apparent_position),
            }
        })
    }

    /// The noise that is remembered, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let refer = |id: Option<u64>| identity::refer(&node, id?);
        let noise = self.heard.map(|heard| SavedNoise {
            heard,
            source: refer(heard.source),
            doorway: refer(heard.doorway),
        });
        SavedHearing { noise }.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |saved: SavedHearing| {
            let find = |saved: Option<Identity>| identity::find(&node, &saved?);
            let heard = saved.noise.map(|noise| Heard {
                source: find(noise.source),
                doorway: find(noise.doorway),
                ..noise.heard
            });
            Self::remember(this, heard);
            Error::OK
        })
    }
}

impl HearingSensor3D {
    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        let mut sensor = this.bind_mut();
        let hearing = sensor.hearing();
        let forgotten = sensor.heard.as_mut().is_none_or(|heard| {
            heard.age += delta as f32;
            !hearing.remembers(heard.age, delta as f32)
        });
        drop(sensor);
        if forgotten {
            Self::remember(this, None);
        }
    }

    pub(crate) fn heard(&self) -> Option<Heard> {
        self.heard
    }

    /// The remembered noise, the first time that it is asked for.
    pub(crate) fn take_unconsidered(&mut self) -> Option<Heard> {
        let heard = self.heard.as_mut().filter(|heard| !heard.is_considered)?;
        heard.is_considered = true;
        Some(*heard)
    }

    pub(crate) fn remember(mut this: Gd<Self>, heard: Option<Heard>) {
        let mut sensor = this.bind_mut();
        let mut entries = Vec::new();
        if let Some(heard) = heard {
            let position = to_godot(heard.position);
            entries.extend([
                (sensor.position_key.clone(), position.to_variant()),
                (sensor.loudness_key.clone(), heard.loudness.to_variant()),
                (sensor.source_key.clone(), node_variant(heard.source)),
                (sensor.doorway_key.clone(), node_variant(heard.doorway)),
            ]);
        }
        entries.push((sensor.heard_key.clone(), heard.is_some().to_variant()));
        sensor.heard = heard;
        drop(sensor);
        set_stepping(&this, heard.is_some());
        publish(&this.upcast(), entries);
    }

    fn broadcast(
        call: Call,
        source: &Variant,
        position: Option<Vector3>,
        radius: f32,
    ) -> Option<()> {
        let source = &call.present_node::<Node3D>("source", source)?;
        let position = position.unwrap_or_else(|| source.get_global_position());
        let position = call.position("position", position)?;
        let radius = call.number("radius", radius, AMOUNT)?;
        for &(id, on_noise) in &subscribers_near(source).borrow().0 {
            on_noise(id, source, position, radius);
        }
        for listener in group_members(source, &LISTENERS.into()) {
            // An earlier listener's handlers may have freed either of them.
            if is_present(&listener)
                && is_present(source)
                && let Ok(listener) = listener.try_cast::<Self>()
            {
                Self::listen(listener, source, position, radius);
            }
        }
        Some(())
    }

    fn listen(this: Gd<Self>, source: &Gd<Node3D>, position: Vec3, radius: f32) {
        let heard = this.bind().perceive(source, position, radius);
        let Some(heard) = heard.and_then(|it| filtered(this.clone().upcast(), source, it)) else {
            return;
        };
        if !this.bind().drowns(heard) {
            Self::remember(this.clone(), Some(heard));
        }
        let (source, doorway) = (node_variant(heard.source), node_variant(heard.doorway));
        let arguments = vslice![to_godot(position), heard.loudness, source, doorway];
        emit(&this, "noise_heard", arguments);
    }

    fn perceive(&self, source: &Gd<Node3D>, position: Vec3, radius: f32) -> Option<Heard> {
        if !self.base().can_process() || source.is_in_group(&self.ignored_group) {
            return None;
        }
        let (node, ear) = (self.to_gd().upcast(), self.base().get_global_position());
        let noise = Noise {
            source: Some(id_of(source)),
            position,
            radius,
        };
        let heard = self
            .hearing()
            .hear(graph_of(&node).as_deref(), &noise, to_core(ear))?;
        let agent = own_body_of(&node);
        (id_of(&agent) != id_of(source) && !agent.is_ancestor_of(source)).then_some(heard)
    }

    fn drowns(&self, new: Heard) -> bool {
        self.heard
            .is_some_and(|old| self.hearing().drowns(&old, &new))
    }

    fn hearing(&self) -> Hearing {
        Hearing {
            sensitivity: self.sensitivity,
            memory: self.memory,
            acoustics: Acoustics {
                open_door_loss: self.open_door_loss,
                closed_door_loss: self.closed_door_loss,
            },
        }
    }
}

/// The way from one point to another in the building that `node` is in.
pub(crate) fn trace(
    node: &Gd<Node>,
    acoustics: Acoustics,
    from: Vec3,
    to: Vec3,
    limit: f32,
) -> Option<SoundPath> {
    acoustics.trace(graph_of(node).as_deref(), from, to, limit)
}

fn node_variant(id: Option<u64>) -> Variant {
    id.and_then(present::<Node3D>).to_variant()
}
