//! `HearingSensor3D`, and making a noise.

use std::cell::RefCell;
use std::rc::Rc;

use prowl_save::Tag;
use prowl_world::senses::{Acoustics, Heard, Hearing, Noise, SoundPath, Stimulus};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::noise_filter::filtered;
use super::own_body_of;
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::state;
use crate::tree::agents::publish;
use crate::world::factions::{Attitude, attitude};
use crate::world::parts::{Listing, parts_of};
use crate::world::rooms::graph_of;
use crate::world::{memory, roster};

/// Godot hides groups whose names start with an underscore.
const LISTENERS: &str = "_prowl_listeners";
/// How sure a neutral's noise makes an NPC of a foe: too little to rouse it.
const NEUTRAL_CERTAINTY: f32 = 0.1;

/// The highest sensitivity that any ears have had, which bounds how far a noise can matter.
#[derive(Default)]
struct Keenest(f32);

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
    #[var(set = set_sensitivity)]
    #[init(val = Hearing::default().sensitivity)]
    sensitivity: f32,
    /// The time for which a noise is remembered. Meanwhile only a louder one replaces it, though
    /// it fades.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Hearing::default().memory)]
    memory: f32,
    /// Noises made by members of this group are not heard. Nor are the NPC's own. Where both
    /// have a faction, that decides instead: only friends are not heard.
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
    listing: Listing,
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
    memory: f32,
    open_door_loss: f32,
    closed_door_loss: f32,
});

#[godot_api]
impl INode3D for HearingSensor3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let this = self.to_gd();
                self.listing.renew(&this);
                self.note_keenness();
                self.base_mut().add_to_group(LISTENERS);
            }
            Node3DNotification::EXIT_TREE => {
                let this = self.to_gd();
                self.listing.end(&this);
            }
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

    #[func]
    fn set_sensitivity(&mut self, sensitivity: f32) {
        if accepts_number(&self.to_gd(), "sensitivity", sensitivity, AMOUNT) {
            self.sensitivity = sensitivity;
            self.note_keenness();
        }
    }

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

    fn note_keenness(&self) {
        let sensitivity = self.sensitivity;
        state::post(move || {
            let keenest = global::<Keenest>();
            let keenest = &mut keenest.borrow_mut().0;
            *keenest = keenest.max(sensitivity);
        });
    }

    /// This sensor, and the NPC's others that are at work and write the same keys.
    fn fellows(&self) -> SmallVec<[Gd<Self>; 2]> {
        let mut sensors = self.listing.npc().map(parts_of::<Self>).unwrap_or_default();
        let this = self.to_gd();
        sensors.retain(|other| {
            *other != this && other.can_process() && other.bind().heard_key == self.heard_key
        });
        sensors.push(this);
        sensors
    }

    /// The noise that those remember, which is the loudest that any of them does.
    pub(crate) fn loudest(&self) -> Option<Heard> {
        let remembered = self.fellows().into_iter().filter_map(|sensor| {
            let sensor = sensor.bind();
            Some((sensor.heard?, sensor.hearing().faded(&sensor.heard?)))
        });
        Some(remembered.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    pub(crate) fn remember(mut this: Gd<Self>, heard: Option<Heard>) {
        this.bind_mut().heard = heard;
        set_stepping(&this, heard.is_some());
        let sensor = this.bind();
        let (heard, mut entries) = (sensor.loudest(), Vec::new());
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
        drop(sensor);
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
        let reach = radius * global::<Keenest>().borrow().0;
        for (listener, _) in roster::near_now(source, &LISTENERS.into(), position, reach) {
            // An earlier listener's handlers may have freed either of them.
            if is_present(source)
                && let Some(listener) = present(listener)
            {
                Self::listen(listener, source, position, radius);
            }
        }
        Some(())
    }

    fn listen(mut this: Gd<Self>, source: &Gd<Node3D>, position: Vec3, radius: f32) {
        let handle = this.clone();
        let npc = this.bind_mut().listing.renew(&handle);
        let attitude =
            (npc.as_ref()).and_then(|npc| attitude(id_of(npc), &source.clone().upcast()));
        let is_ignored = match attitude {
            Some(attitude) => attitude == Attitude::Friend,
            None => source.is_in_group(&this.bind().ignored_group),
        };
        let heard = (!is_ignored).then(|| this.bind().perceive(source, position, radius));
        let heard = (heard.flatten()).and_then(|heard| filtered(handle.upcast(), source, heard));
        let Some(mut heard) = heard else {
            return;
        };
        // The filter has seen to one that it marks so.
        let npc = npc.filter(|_| !heard.is_considered);
        let mut stimulus = Stimulus::noise(heard.source, position, heard.loudness);
        if attitude == Some(Attitude::Neutral) {
            (heard.is_considered, stimulus.certainty) = (true, NEUTRAL_CERTAINTY);
        }
        if !this.bind().drowns(heard) {
            Self::remember(this.clone(), Some(heard));
        }
        if let Some(npc) = npc.filter(is_present) {
            memory::notice(&npc, stimulus);
        }
        let (source, doorway) = (node_variant(heard.source), node_variant(heard.doorway));
        let arguments = vslice![to_godot(position), heard.loudness, source, doorway];
        emit(&this, "noise_heard", arguments);
    }

    fn perceive(&self, source: &Gd<Node3D>, position: Vec3, radius: f32) -> Option<Heard> {
        if !self.base().can_process() {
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

/// The sensors of the NPC with this id that write the keys of its first, which are its ears.
pub(crate) fn ears_of(npc: u64) -> SmallVec<[Gd<HearingSensor3D>; 2]> {
    let first = parts_of::<HearingSensor3D>(npc).into_iter().next();
    first
        .map(|first| first.bind().fellows())
        .unwrap_or_default()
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
