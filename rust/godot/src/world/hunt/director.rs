//! `HuntDirector`.

use prowl_save::Tag;
use prowl_world::hunt::{Cue, Director, Pacing, Pressure};
use prowl_world::senses::Acoustics;
use serde::{Deserialize, Serialize};

use super::HuntBeliefs;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::tree::agents::{agent_of, publish};
use crate::world::rooms::with_graph;
use crate::world::senses::{Eyes, eyes_of, sight_of, trace};

/// Seconds between updates.
const INTERVAL: f32 = 0.25;
/// A hunter behind a shut door feels a little farther off than one in the doorway.
const FELT_THROUGH_DOORS: Acoustics = Acoustics {
    open_door_loss: 0.0,
    closed_door_loss: 2.0,
};

/// Paces a hunt. Put it under the stalker that it directs.
///
/// Unlike the stalker, it always knows where the player is. A menace gauge fills while the stalker
/// sees the player or is near, and when it is full the stalker is sent away for a while. After a
/// long quiet the stalker's [HuntBeliefs] get a hint: the player's room, or one next to it.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct HuntDirector {
    /// The distance, by way of the doors, within which the stalker's presence is felt.
    #[export_group(name = "Menace")]
    #[export(range = (0.0, 50.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Pacing::default().near_distance)]
    near_distance: f32,
    /// The time in the stalker's sight that fills the gauge. Mere nearness fills it more slowly.
    #[export(range = (1.0, 300.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Pacing::default().pressure_time)]
    pressure_time: f32,
    /// The time without pressure that empties a full gauge.
    #[export(range = (1.0, 300.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Pacing::default().relief_time)]
    relief_time: f32,
    /// The time for which the stalker is sent away.
    #[export(range = (0.0, 300.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Pacing::default().retreat_time)]
    retreat_time: f32,
    /// The blackboard key that is true while it is sent away.
    #[export]
    #[init(val = "retreat".into())]
    retreat_key: StringName,

    /// The time without pressure after which the stalker gets a hint. With 0 it gets none.
    #[export_group(name = "Hints")]
    #[export(range = (0.0, 300.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Pacing::default().hint_time)]
    hint_time: f32,
    /// How much the stalker trusts a hint.
    #[export(range = (0.0, 1.0, 0.05))]
    #[var(set)]
    #[init(val = 0.7)]
    hint_certainty: f32,
    /// Decides which of the rooms near the player each hint names.
    #[export]
    random_seed: i64,

    director: Director,
    /// Seconds since the last update.
    waited: f32,
    warned: bool,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedDirector {
    director: Director,
    waited: f32,
}

impl State for SavedDirector {
    const TAG: &'static Tag = b"PDIR";
}

number_setters!(HuntDirector {
    near_distance: f32,
    pressure_time: f32,
    relief_time: f32,
    retreat_time: f32,
    hint_time: f32,
    hint_certainty: f32 in SHARE,
});

#[godot_api]
impl INode for HuntDirector {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::PHYSICS_PROCESS {
            step_if_overridden(&self.to_gd(), Self::step);
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl HuntDirector {
    /// The gauge is full, and the stalker has been sent away.
    #[signal]
    fn retreat_ordered();

    /// The stalker may hunt again.
    #[signal]
    fn retreat_ended();

    /// The stalker has been pointed at a [Room3D] or a [Room2D].
    #[signal]
    fn hint_given(room: Gd<Node>);

    /// The menace gauge, from 0 to 1. It suits the volume of the music.
    #[func]
    fn get_menace(&self) -> f32 {
        self.director.menace()
    }

    /// The gauge and the timers, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let (director, waited) = (self.director, self.waited);
        SavedDirector { director, waited }.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        saving::load(&this.clone(), &bytes, |saved: SavedDirector| {
            let SavedDirector { director, waited } = saved;
            let before = std::mem::replace(&mut this.bind_mut().director, director);
            this.bind_mut().waited = waited.max(0.0);
            // The game may have ordered a retreat of its own, which is not ours to end.
            if before.is_retreating() != director.is_retreating() {
                Self::publish(&this);
            }
            Error::OK
        })
    }
}

impl HuntDirector {
    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        let cue = this.bind_mut().advance(delta as f32);
        match cue {
            Some((Cue::Hint, target)) => Self::give_hint(this, target),
            Some((cue, _)) => {
                Self::publish(&this);
                match cue {
                    Cue::Retreat => emit(&this, "retreat_ordered", &[]),
                    _ => emit(&this, "retreat_ended", &[]),
                }
            }
            None => {}
        }
    }

    /// What is to be done, and where the nearest target is.
    fn advance(&mut self, delta: f32) -> Option<(Cue, Option<Vec3>)> {
        self.waited += delta;
        let seconds = (self.waited >= INTERVAL).then(|| std::mem::take(&mut self.waited))?;
        let node = self.to_gd().upcast();
        let Some(sensor) = agent_of(&node).and_then(|agent| Eyes::under(&agent)) else {
            if !std::mem::replace(&mut self.warned, true) {
                let path = node.get_path();
                godot_warn!(
                    "HuntDirector {path} has nobody to direct: put it under an NPC that has a SightSensor3D or a SightSensor2D."
                );
            }
            return None;
        };
        let eyes = sensor.node()?;
        let here = eyes.origin();
        let targets: Vec<Vec3> = sensor.targets().iter().map(Spatial::origin).collect();
        let paths = targets.iter().filter_map(|&target| {
            trace(
                &eyes.node(),
                FELT_THROUGH_DOORS,
                target,
                here,
                self.near_distance,
            )
        });
        let pressure = Pressure {
            distance: paths
                .map(|path| path.distance + path.loss)
                .fold(f32::INFINITY, f32::min),
            seen: agent_of(&node)
                .is_some_and(|npc| sight_of(&eyes_of(id_of(&npc))).focus().is_some()),
        };
        let cue = self.director.advance(&self.pacing(), pressure, seconds)?;
        let nearness = |a: &Vec3, b: &Vec3| a.distance(here).total_cmp(&b.distance(here));
        Some((cue, targets.into_iter().min_by(nearness)))
    }

    fn pacing(&self) -> Pacing {
        Pacing {
            near_distance: self.near_distance,
            pressure_time: self.pressure_time,
            relief_time: self.relief_time,
            retreat_time: self.retreat_time,
            hint_time: self.hint_time,
        }
    }

    fn give_hint(this: Gd<Self>, target: Option<Vec3>) {
        let node = this.clone().upcast();
        let (director, seed, certainty) = {
            let this = this.bind();
            (this.director, this.random_seed as u64, this.hint_certainty)
        };
        let hint = with_graph(&agent_of(&node).unwrap_or(node.clone()), |graph| {
            let room = director.hint(graph, graph.room_at(target?), seed)?;
            Some((present::<Node>(room.0)?, graph.centre_of(room)?))
        });
        let Some((room, centre)) = hint.flatten() else {
            return;
        };
        if let Some(mut beliefs) =
            agent_of(&node).and_then(|agent| component::<HuntBeliefs>(&agent, Among::Subtree))
        {
            beliefs.bind_mut().suspect_at(centre, certainty);
        }
        emit(&this, "hint_given", vslice![room]);
    }

    fn publish(this: &Gd<Self>) {
        let entry = (
            this.bind().retreat_key.clone(),
            this.bind().director.is_retreating().to_variant(),
        );
        publish(&this.clone().upcast(), [entry]);
    }
}
