//! `UsablePlace3D`.

use prowl_save::{DecodeError, Tag};
use prowl_world::places::Reservations;
use serde::{Deserialize, Serialize};

use super::walls::slot_mistake;
use super::witnesses::{Sound, raise_alarm};
use super::{AnyPlace, PLACES};
use crate::engine::checkup::{Checkup, advance_checkup, begin_checkup, renew_warnings};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, require};
use crate::engine::tracked::{Source, Tracked};

/// Something that NPCs reserve, walk to, line up with and use, such as a chair, a switch or an alarm.
///
/// Put it in a group that says what it is, for the tree's `FindPlace`, and give it to
/// `use_place.bt.ron`. Each child [Marker3D] whose name starts with "Slot" takes one NPC, who stands
/// on it and faces along its -Z. With none, one NPC stands in front, on the +Z side, and faces the place.
///
/// When a use is done, an [AnimationPlayer] under it plays "used", if it has that.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct UsablePlace3D {
    /// Whether NPCs may use it. Turning this off stops those who do.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(crate) enabled: bool,
    /// How far in front of it the NPC stands, if it has no slot markers.
    #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.8)]
    pub(super) stand_distance: f32,
    /// What the NPC plays meanwhile, as for the tree's `PlayAnimation`.
    #[export]
    pub(crate) animation: StringName,
    /// How long a use takes. With 0, it takes as long as [member animation].
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    pub(crate) use_time: f32,
    /// How long after a use nobody else may reserve it.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    rest_time: f32,
    /// How far the noise of a use carries in the open. With 0 it makes none.
    #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    noise_radius: f32,
    /// Whether those who hear that noise learn all that its user knows, if they are on its side and
    /// both have an [NpcMemory].
    #[export]
    is_alarm: bool,

    pub(super) reservations: Reservations,
    /// Who has set `enabled`.
    switch: Tracked<bool>,
    /// Seconds.
    rest_left: f32,
    checkup_frames: u32,
    base: Base<Node3D>,
}

#[derive(Serialize, Deserialize)]
struct SavedPlace {
    /// `None` unless the game has changed it.
    enabled: Option<bool>,
    rest_left: f32,
}

impl State for SavedPlace {
    const TAG: &'static Tag = b"PUSE";

    fn check(&self) -> Result<(), DecodeError> {
        require(AMOUNT.contains(&self.rest_left.into()))
    }
}

number_setters!(UsablePlace3D {
    stand_distance: f32,
    use_time: f32,
    rest_time: f32,
    noise_radius: f32,
});

#[godot_api]
impl INode3D for UsablePlace3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !self.base().is_node_ready() => {
                self.base_mut().add_to_group(PLACES);
                self.switch.set(self.enabled);
                self.switch.enter();
            }
            Node3DNotification::READY => begin_checkup(self),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => advance_checkup(self),
            Node3DNotification::TRANSFORM_CHANGED => renew_warnings(self),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl UsablePlace3D {
    /// An NPC has lined up, and begun to use it.
    #[signal]
    fn use_started(by: Gd<Node>);

    /// An NPC has used it to the end.
    #[signal]
    fn used(by: Gd<Node>);

    /// An NPC has stopped using it, whether or not it was done. This follows [signal used].
    #[signal]
    fn use_ended(by: Gd<Node>);

    /// The NPCs that have a slot, whether they are using it or still on their way.
    #[func(gd_self)]
    fn get_users(this: Gd<Self>) -> Array<Gd<Node>> {
        if Call::on(&this, "get_users").is_none() || !is_present(&this) {
            return Array::new();
        }
        let place = AnyPlace::Usable(this);
        let holders = (0..place.slots().len()).filter_map(|slot| place.holder_of(slot));
        holders.filter_map(present).collect()
    }

    /// Whether it was used less than [member rest_time] ago.
    #[func]
    pub(crate) fn is_resting(&self) -> bool {
        self.rest_left > 0.0
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.switch.set(enabled);
        self.enabled = enabled;
    }

    /// Whether it is enabled and how long it still rests, for [method load_state]. Each NPC's tree
    /// saves its own reservation.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let enabled = (self.switch.save() != Source::Scene).then_some(self.enabled);
        let rest_left = self.rest_left;
        SavedPlace { enabled, rest_left }.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        saving::load(&self.to_gd(), &bytes, |saved: SavedPlace| {
            if !self.base().is_node_ready() {
                self.switch.set(self.enabled);
            }
            self.enabled = self.switch.restore(saved.enabled);
            self.rest_left = saved.rest_left;
            self.base_mut().set_physics_process(true);
            Error::OK
        })
    }
}

impl Checkup for UsablePlace3D {
    fn mistakes(&self) -> Vec<String> {
        Vec::from_iter(slot_mistake(&self.to_gd().upcast(), self.stand_distance))
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl UsablePlace3D {
    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        let left = (this.bind().rest_left - delta).max(0.0);
        this.bind_mut().rest_left = left;
        set_stepping(&this, left > 0.0);
    }

    pub(crate) fn finish(mut this: Gd<Self>, user: &Gd<Node>) {
        let (rest_time, radius) = (this.bind().rest_time, this.bind().noise_radius);
        this.bind_mut().rest_left = rest_time;
        set_stepping(&this, rest_time > 0.0);
        // Where its user stands, others can get to.
        let at = global_position(user.clone()).unwrap_or(origin_of(&this));
        let is_alarm = this.bind().is_alarm;
        let sound = Sound::make(&this.clone().upcast(), at, radius);
        if is_alarm {
            raise_alarm(id_of(user), sound);
        }
        super::play(&this, "used");
        if user.is_instance_valid() {
            emit(&this, "used", vslice![*user]);
        }
    }
}
