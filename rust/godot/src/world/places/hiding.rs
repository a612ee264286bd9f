//! A hiding place of either dimension.

use godot::classes::{InputEvent, InputMap, ProjectSettings};
use prowl_save::Tag;
use prowl_world::places::{Reservations, nearest_first};
use serde::{Deserialize, Serialize};

use super::class::{HidingPlace2D, HidingPlace3D};
use super::occupant::{self, Held};
use super::walls::slot_mistake;
use super::witnesses::{Sound, tell_of_hider};
use super::{PLACES, slots_of};
use crate::engine::checkup::{Checkup, Examined, advance_checkup, begin_checkup, renew_warnings};
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::twins::{Event, Twin, Unbound};
use crate::world::roster::members_of;
use crate::world::senses::{USUAL_TARGET_GROUP, carrier_of, concealer_of, set_concealed};
use crate::world::station::{report_misfit, with_misfit};

/// The group of every hiding place.
pub const HIDING_PLACES: &str = "_prowl_hiding_places";

pub(crate) type HidingNode = Twin<HidingPlace2D, HidingPlace3D>;

/// The fields up to `check_time` are the classes' properties.
pub struct SharedHidingPlace {
    pub(super) action: StringName,
    pub(super) hider_group: StringName,
    pub(super) reach: f32,
    pub(super) holds_occupant: bool,
    pub(super) noise_radius: f32,
    pub(crate) check_chance: f32,
    pub(super) stand_distance: f32,
    pub(crate) animation: StringName,
    pub(crate) check_time: f32,
    pub(super) reservations: Reservations,
    occupant: Option<(u64, Option<Held>)>,
    checkup_frames: u32,
    spatial: Spatial,
}

#[derive(Serialize, Deserialize)]
struct SavedHidingPlace {
    occupant: Option<(Identity, Option<Held>)>,
}

impl State for SavedHidingPlace {
    const TAG: &'static Tag = b"PHID";
}

impl Examined for SharedHidingPlace {
    fn node(&self) -> Gd<Node> {
        self.spatial.node()
    }
}

impl Checkup for SharedHidingPlace {
    fn mistakes(&self) -> Vec<String> {
        let slot = slot_mistake(&self.spatial, self.stand_distance);
        self.action_mistake().into_iter().chain(slot).collect()
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl SharedHidingPlace {
    pub(super) fn new(spatial: Spatial) -> Self {
        Self {
            action: StringName::default(),
            hider_group: USUAL_TARGET_GROUP.into(),
            reach: 1.2,
            holds_occupant: true,
            noise_radius: 4.0,
            check_chance: 0.25,
            stand_distance: 1.5,
            animation: "door_open".into(),
            check_time: 0.8,
            reservations: Reservations::default(),
            occupant: None,
            checkup_frames: 0,
            spatial,
        }
    }

    pub(super) fn notify(&mut self, event: Event) -> Unbound {
        match event {
            Event::EnteredWorld => {
                self.node().add_to_group(PLACES);
                self.node().add_to_group(HIDING_PLACES);
            }
            Event::LeftTree => {
                return Some(|node| _ = HidingNode::of(&node).map(|it| it.let_out(None)));
            }
            Event::Ready => {
                report_misfit(&self.node());
                begin_checkup(self);
            }
            Event::PhysicsFrame => advance_checkup(self),
            Event::Moved => renew_warnings(self),
            Event::Step => return Some(|node| _ = HidingNode::of(&node).map(HidingNode::step)),
            _ => {}
        }
        None
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        with_misfit(&self.node(), Checkup::warnings(self))
    }

    pub(crate) fn occupant(&self) -> Option<Spatial> {
        Spatial::present(self.occupant?.0)
    }

    pub(super) fn set_action(&mut self, action: StringName) {
        self.action = action;
        renew_warnings(self);
    }

    pub(super) fn save(&self) -> PackedByteArray {
        let refer = |(id, held)| Some((identity::refer(&self.node(), id)?, held));
        let occupant = self.occupant.and_then(refer);
        SavedHidingPlace { occupant }.to_bytes()
    }

    fn action_mistake(&self) -> Option<String> {
        let action = &self.action;
        let is_known = match is_editor_hint() {
            true => ProjectSettings::singleton().has_setting(&format!("input/{action}")),
            false => InputMap::singleton().has_action(action),
        };
        // In a game, the first of a row of lockers speaks for them all.
        let is_first = || {
            let before = HidingNode::around(&self.spatial)
                .take_while(|other| other.id() != self.spatial.id());
            before
                .into_iter()
                .all(|other| other.bind().action != *action)
        };
        (!action.is_empty() && !is_known && (is_editor_hint() || is_first())).then(|| {
            format!(
                "There is no input action \"{action}\", so nobody can go in. Add it in Project Settings > \
                 Input Map, or empty Action and call enter() and leave()."
            )
        })
    }

    /// The slot that is nearest to `point`.
    fn slot_near(&self, point: Vec3) -> Vec3 {
        let slots = slots_of(&self.spatial, self.stand_distance);
        slots[nearest_first(&slots, point)[0]].position
    }
}

impl HidingNode {
    /// All in the world of `node`.
    fn around(node: &Spatial) -> impl Iterator<Item = Self> + use<> {
        let places = members_of(node, &HIDING_PLACES.into()).into_iter();
        places.filter_map(|place| Self::of(&place.node()))
    }

    pub(super) fn nearest_to(body: &Spatial) -> Option<Self> {
        let feet = body.bulk_or_person().feet;
        let is_near = |place: &Self| {
            let place = place.bind();
            let slot = place.slot_near(feet);
            place.occupant().is_none()
                && slot.distance(feet) <= place.reach
                && occupant::has_way_to(body, slot)
        };
        let distance = |place: &Self| place.spatial().origin().distance(feet);
        let nearest = Self::around(body)
            .filter(is_near)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|_| concealer_of(body).is_none())
    }

    pub(super) fn answer(self, event: &Gd<InputEvent>) {
        let action = self.bind().action.clone();
        if !is_editor_hint()
            && !action.is_empty()
            && InputMap::singleton().has_action(&action)
            && event.is_action_pressed(&action)
            && let Some(mut viewport) = self.node().get_viewport()
            && self.toggle()
        {
            viewport.set_input_as_handled();
        }
    }

    /// Gives whether the input action was meant for it.
    fn toggle(self) -> bool {
        let (hiders, own) = (
            members_of(&self.spatial(), &self.bind().hider_group),
            Some(self.id()),
        );
        let mut hiders =
            (hiders.into_iter()).filter(|hider| hider.node().is_multiplayer_authority());
        let is_inside = |hider: &Spatial| concealer_of(hider) == own;
        let is_near = |hider: &Spatial| Self::nearest_to(hider).map(|place| place.id()) == own;
        match hiders.find(|hider| is_inside(hider) || is_near(hider)) {
            Some(hider) if is_inside(&hider) => self.leave(),
            Some(hider) => return self.take_in(carrier_of(&hider).unwrap_or(hider)),
            None => return false,
        }
        true
    }

    pub(super) fn take_in(self, body: Spatial) -> bool {
        if self.bind().occupant().is_some() || concealer_of(&body).is_some() {
            return false;
        }
        self.release();
        let (place, node, hider) = (self.spatial(), self.node(), body.node());
        let (radius, holds) = (self.bind().noise_radius, self.bind().holds_occupant);
        let door = self.bind().slot_near(body.origin());
        self.occupy(&body, holds.then(|| Held::of(&body, place.origin())));
        // A handler of its hiding may have freed either.
        if !(body.is_present() && place.is_present()) {
            return false;
        }
        if holds {
            occupant::face_out(&body, &place);
        }
        tell_of_hider(place.id(), Sound::make(&body, door, radius));
        super::play(&node, "open");
        if hider.is_instance_valid() {
            emit(&node, "entered", vslice![hider]);
        }
        true
    }

    pub(super) fn leave(self) {
        let (node, radius) = (self.node(), self.bind().noise_radius);
        if let Some(body) = self.let_out(None) {
            super::play(&node, "open");
            if let Some(body) = Spatial::present(body) {
                Sound::make(&body, body.origin(), radius);
            }
        }
    }

    /// `finder` looks inside.
    pub(crate) fn check(self, finder: &Gd<Node>) {
        let node = self.node();
        let found = self.let_out(Spatial::present(id_of(finder)).as_ref());
        super::play(&node, "open");
        if finder.is_instance_valid() {
            emit(&node, "checked", vslice![*finder]);
        }
        if let Some(body) = found
            .and_then(lookup::<Node>)
            .filter(|_| finder.is_instance_valid())
        {
            emit(&node, "found", vslice![body, *finder]);
        }
    }

    pub(super) fn load(self, bytes: &PackedByteArray) -> Error {
        let (node, dimension) = (self.node(), self.spatial().dimension());
        saving::load(&node, bytes, |saved: SavedHidingPlace| {
            let hider = saved.occupant.and_then(|(who, held)| {
                let body = Spatial::present(identity::find(&node, &who)?)?;
                let is_apart = body.node() != node && !body.node().is_ancestor_of(&node);
                (is_apart && body.dimension() == dimension).then_some((body, held))
            });
            let id = hider.as_ref().map(|(body, _)| body.id());
            if self.bind().occupant.map(|(id, _)| id) == id {
                return Error::OK;
            }
            let other = hider.as_ref().and_then(|(body, _)| concealer_of(body));
            for place in [Some(self.id()), other]
                .into_iter()
                .flatten()
                .filter_map(Self::present)
            {
                let place_node = place.node();
                if let Some(body) = place.release().and_then(lookup::<Node>) {
                    emit(&place_node, "left", vslice![body]);
                }
            }
            if let Some((body, held)) =
                hider.filter(|(body, _)| body.is_present() && is_present(&node))
            {
                let hider = body.node().to_variant();
                self.occupy(&body, held);
                emit(&node, "entered", &[hider]);
            }
            Error::OK
        })
    }

    fn step(self) {
        let occupant = self.bind().occupant;
        match occupant.map(|(id, held)| (Spatial::present(id), held)) {
            Some((Some(body), Some(_))) => occupant::hold(&body, &self.spatial()),
            Some((Some(_), None)) => {}
            Some((None, _)) => _ = self.release(),
            None => set_stepping(&self.node(), false),
        }
    }

    fn occupy(&self, body: &Spatial, held: Option<Held>) {
        self.clone().bind_mut().occupant = Some((body.id(), held));
        set_concealed(self.id(), Some(body.id()));
        set_stepping(&self.node(), true);
        self.clone().step();
    }

    /// Lets go of its occupant where that is, and gives its id unless it had been freed.
    fn release(&self) -> Option<u64> {
        let (id, held) = self.clone().bind_mut().occupant.take()?;
        set_concealed(self.id(), None);
        let body = Spatial::of(&lookup::<Node>(id)?)?;
        held.inspect(|held| held.restore(&body));
        Some(id)
    }

    fn let_out(&self, finder: Option<&Spatial>) -> Option<u64> {
        let (place, node, held) = (self.spatial(), self.node(), self.bind().occupant?.1);
        let finder = finder.map(|finder| (finder.origin(), finder.bulk_or_person()));
        let id = self.release()?;
        // As a whole scene goes, the body may have left before the place does.
        if let Some(body) = Spatial::present(id).filter(|_| place.is_present()) {
            if let Some(held) = held {
                let slot = self
                    .bind()
                    .slot_near(finder.map_or(body.origin(), |(at, _)| at));
                occupant::put_out(&body, &place, slot, held, finder.map(|(_, bulk)| bulk));
            }
            emit(&node, "left", vslice![body.node()]);
        }
        Some(id)
    }
}
