//! Places with slots: those that NPCs use, and those that are hidden in.

mod class;
mod hiding;
mod occupant;
mod usable;
mod walls;
mod witnesses;

use godot::classes::{AnimationPlayer, Marker2D, Marker3D};
use prowl_world::places::{Reservations, Slot};

pub(crate) use hiding::{HIDING_PLACES, HidingNode};
pub(crate) use usable::UsableNode;

use super::rooms::can_act;
use crate::engine::prelude::*;

/// The group of every place. Godot hides groups whose names start with an underscore.
pub(crate) const PLACES: &str = "_prowl_places";

/// A node of either kind.
#[derive(Clone)]
pub(crate) enum AnyPlace {
    Usable(UsableNode),
    Hiding(HidingNode),
}

impl AnyPlace {
    /// The place with this id, if it is in the scene tree.
    pub fn with_id(id: impl Id) -> Option<Self> {
        Self::of(&present(id)?)
    }

    pub fn of(node: &Gd<Node>) -> Option<Self> {
        (UsableNode::of(node).map(Self::Usable)).or_else(|| HidingNode::of(node).map(Self::Hiding))
    }

    pub fn spatial(&self) -> Spatial {
        match self {
            Self::Usable(place) => place.spatial(),
            Self::Hiding(place) => place.spatial(),
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        let stand_distance = match self {
            Self::Usable(place) => place.bind().stand_distance,
            Self::Hiding(place) => place.bind().stand_distance,
        };
        slots_of(&self.spatial(), stand_distance)
    }

    /// Who has `slot`. It changes nothing, so a debugger may ask while the game is paused.
    pub fn holder_of(&self, slot: usize) -> Option<u64> {
        match self {
            Self::Usable(place) => place.bind().reservations.holder_of(slot),
            Self::Hiding(place) => place.bind().reservations.holder_of(slot),
        }
    }

    /// Works on its reservations, less those of agents that can no longer act.
    pub fn with_reservations<T>(&self, work: impl FnOnce(&mut Reservations) -> T) -> T {
        let work = |reservations: &mut Reservations| {
            reservations.retain(can_act);
            work(reservations)
        };
        match self.clone() {
            Self::Usable(mut place) => work(&mut place.bind_mut().reservations),
            Self::Hiding(mut place) => work(&mut place.bind_mut().reservations),
        }
    }
}

/// The slots of `place`: its markers, or else one that faces it from `stand_distance` in front.
fn slots_of(place: &Spatial, stand_distance: f32) -> Vec<Slot> {
    let children = place.node().get_children();
    let markers = children
        .iter_shared()
        .filter(|child| name_starts_with(child, "slot") && is_present(child));
    let markers = markers.filter_map(|child| match place {
        Spatial::Two(_) => Some((child.as_a::<Marker2D>()?.upcast::<Node2D>().spatial(), 1.0)),
        Spatial::Three(_) => Some((child.as_a::<Marker3D>()?.upcast::<Node3D>().spatial(), -1.0)),
    });
    let mut slots = Vec::from_iter(markers.map(|(marker, sign)| Slot {
        position: marker.origin(),
        facing: front_of(&marker) * sign,
    }));
    if slots.is_empty() {
        slots.push(Slot {
            position: place.origin() + front_of(place) * stand_distance,
            facing: -front_of(place),
        });
    }
    slots
}

/// The level unit vector out of the front of a place.
fn front_of(place: &Spatial) -> Vec3 {
    let front = match place {
        Spatial::Two(_) => place.transform().x_axis,
        Spatial::Three(_) => place.transform().z_axis,
    };
    Vec3::from(front).with_y(0.0).normalize_or(Vec3::Z)
}

/// Plays `clip` from its start, if an `AnimationPlayer` under `place` has it.
fn play(place: &Gd<impl Inherits<Node>>, clip: &str) {
    let players =
        is_present(place).then(|| descendants_of::<AnimationPlayer>(&place.clone().upcast()));
    if let Some(mut player) =
        (players.into_iter().flatten()).find(|player| player.has_animation(clip))
    {
        player.stop();
        player.play_ex().name(clip).done();
    }
}
