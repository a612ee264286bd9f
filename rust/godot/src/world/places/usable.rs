//! A usable place of either dimension.

use prowl_save::{DecodeError, Tag};
use prowl_world::places::Reservations;
use serde::{Deserialize, Serialize};

use super::class::{UsablePlace2D, UsablePlace3D};
use super::walls::slot_mistake;
use super::witnesses::{Sound, raise_alarm};
use super::{AnyPlace, PLACES};
use crate::engine::checkup::{Checkup, Examined, advance_checkup, begin_checkup, renew_warnings};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, require};
use crate::engine::tracked::{Source, Tracked};
use crate::engine::twins::{Event, Twin, Unbound};
use crate::world::station::{report_misfit, with_misfit};

pub(crate) type UsableNode = Twin<UsablePlace2D, UsablePlace3D>;

/// The fields up to `is_alarm` are the classes' properties.
pub struct SharedUsablePlace {
    pub(crate) enabled: bool,
    pub(super) stand_distance: f32,
    pub(crate) animation: StringName,
    pub(crate) use_time: f32,
    pub(super) rest_time: f32,
    pub(super) noise_radius: f32,
    pub(super) is_alarm: bool,
    pub(super) reservations: Reservations,
    /// Who has set `enabled`.
    switch: Tracked<bool>,
    /// Seconds.
    rest_left: f32,
    checkup_frames: u32,
    spatial: Spatial,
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

impl SharedUsablePlace {
    pub(super) fn new(spatial: Spatial) -> Self {
        Self {
            enabled: true,
            stand_distance: 0.8,
            animation: StringName::default(),
            use_time: 1.0,
            rest_time: 0.0,
            noise_radius: 0.0,
            is_alarm: false,
            reservations: Reservations::default(),
            switch: Tracked::default(),
            rest_left: 0.0,
            checkup_frames: 0,
            spatial,
        }
    }

    pub(super) fn notify(&mut self, event: Event) -> Unbound {
        match event {
            Event::EnteredWorld if !self.node().is_node_ready() => {
                self.node().add_to_group(PLACES);
                self.switch.set(self.enabled);
                self.switch.enter();
            }
            Event::Ready => {
                report_misfit(&self.node());
                begin_checkup(self);
            }
            Event::PhysicsFrame => advance_checkup(self),
            Event::Moved => renew_warnings(self),
            Event::Step => return Some(|node| _ = UsableNode::of(&node).map(UsableNode::step)),
            _ => {}
        }
        None
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        with_misfit(&self.node(), Checkup::warnings(self))
    }

    pub(crate) fn is_resting(&self) -> bool {
        self.rest_left > 0.0
    }

    pub(super) fn set_enabled(&mut self, enabled: bool) {
        self.switch.set(enabled);
        self.enabled = enabled;
    }

    pub(super) fn save(&mut self) -> PackedByteArray {
        let enabled = (self.switch.save() != Source::Scene).then_some(self.enabled);
        let rest_left = self.rest_left;
        SavedPlace { enabled, rest_left }.to_bytes()
    }

    pub(super) fn load(&mut self, bytes: &PackedByteArray) -> Error {
        saving::load(&self.node(), bytes, |saved: SavedPlace| {
            if !self.node().is_node_ready() {
                self.switch.set(self.enabled);
            }
            self.enabled = self.switch.restore(saved.enabled);
            self.rest_left = saved.rest_left;
            self.node().set_physics_process(true);
            Error::OK
        })
    }
}

impl Examined for SharedUsablePlace {
    fn node(&self) -> Gd<Node> {
        self.spatial.node()
    }
}

impl Checkup for SharedUsablePlace {
    fn mistakes(&self) -> Vec<String> {
        Vec::from_iter(slot_mistake(&self.spatial, self.stand_distance))
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl UsableNode {
    fn step(mut self) {
        let delta = self.node().get_physics_process_delta_time() as f32;
        let left = (self.bind().rest_left - delta).max(0.0);
        self.bind_mut().rest_left = left;
        set_stepping(&self.node(), left > 0.0);
    }

    pub(super) fn users(self) -> Array<Gd<Node>> {
        if Call::on(&self.node(), "get_users").is_none() || !is_present(&self.node()) {
            return Array::new();
        }
        let place = AnyPlace::Usable(self);
        let holders = (0..place.slots().len()).filter_map(|slot| place.holder_of(slot));
        holders.filter_map(present).collect()
    }

    pub(crate) fn finish(mut self, user: &Gd<Node>) {
        let (node, place) = (self.node(), self.spatial());
        let (rest_time, radius) = (self.bind().rest_time, self.bind().noise_radius);
        self.bind_mut().rest_left = rest_time;
        set_stepping(&node, rest_time > 0.0);
        // Where its user stands, others can get to.
        let at = global_position(user.clone()).unwrap_or(place.origin());
        let is_alarm = self.bind().is_alarm;
        let sound = Sound::make(&place, at, radius);
        if is_alarm {
            raise_alarm(id_of(user), sound);
        }
        super::play(&node, "used");
        if user.is_instance_valid() {
            emit(&node, "used", vslice![*user]);
        }
    }
}
