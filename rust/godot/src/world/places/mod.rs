//! Places with slots: those that NPCs use, and those that are hidden in.

mod hiding;
mod occupant;
mod usable;
mod walls;
mod witnesses;

use godot::classes::{AnimationPlayer, Marker3D};
use prowl_world::places::{Reservations, Slot};

pub(crate) use hiding::{HIDING_PLACES, HidingPlace3D};
pub(crate) use usable::UsablePlace3D;

use super::rooms::can_act;
use crate::engine::prelude::*;

/// The group of every place. Godot hides groups whose names start with an underscore.
pub(crate) const PLACES: &str = "_prowl_places";

/// A node of either class.
#[derive(Clone)]
pub(crate) enum AnyPlace {
    Usable(Gd<UsablePlace3D>),
    Hiding(Gd<HidingPlace3D>),
}

impl AnyPlace {
    /// The place with this id, if it is in the scene tree.
    pub fn with_id(id: impl Id) -> Option<Self> {
        match_class! { present::<Node3D>(id)?,
            place @ UsablePlace3D => Some(Self::Usable(place)),
            place @ HidingPlace3D => Some(Self::Hiding(place)),
            _ => None,
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Usable(place) => slots_of(&place.clone().upcast(), place.bind().stand_distance),
            Self::Hiding(place) => slots_of(&place.clone().upcast(), place.bind().stand_distance),
        }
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
pub(crate) fn slots_of(place: &Gd<Node3D>, stand_distance: f32) -> Vec<Slot> {
    let level = |node: &Node3D| {
        let back = to_core(node.get_global_basis().col_c());
        back.with_y(0.0).normalize_or(Vec3::Z)
    };
    let children = place.get_children();
    let markers = children
        .iter_shared()
        .filter(|child| name_starts_with(child, "slot"));
    let markers = markers.filter_map(|child| child.try_cast::<Marker3D>().ok());
    let mut slots = Vec::from_iter(markers.filter(is_present).map(|marker| Slot {
        position: origin_of(&marker),
        facing: -level(&marker),
    }));
    if slots.is_empty() {
        slots.push(Slot {
            position: origin_of(place) + level(place) * stand_distance,
            facing: -level(place),
        });
    }
    slots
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
