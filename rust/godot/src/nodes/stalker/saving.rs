//! Saving a stalker with all his parts.

use glam::{Affine3A, Vec3, Vec3A};
use godot::classes::ClassDb;
use godot::global::Error;
use godot::prelude::*;
use prowl_world::rooms::RoomId;
use serde::{Deserialize, Serialize};

use super::{Command, Stalker3D};
use crate::engine::checks::Call;
use crate::engine::convert::{affine, to_core, to_godot};
use crate::engine::saving::{Format, id_at, path_to};
use crate::engine::scene::{descendants, is, is_present};
use crate::tree::behaviour_tree::BehaviourTree;

const FORMAT: Format = Format {
    tag: b"PSTK",
    version: 1,
};

#[derive(Serialize, Deserialize)]
struct Saved {
    pose: Affine3A,
    velocity: Vec3,
    order: Command,
    /// The paths of the rooms that he is confined to.
    confines: Vec<String>,
    /// Each part's path, and its own saved state.
    parts: Vec<(String, Vec<u8>)>,
}

pub(super) fn save(stalker: &Gd<Stalker3D>) -> PackedByteArray {
    if Call::in_scene(stalker, "save_state").is_none() {
        return PackedByteArray::new();
    }
    let node = stalker.clone().upcast::<Node>();
    let confines = Stalker3D::mover(stalker).map(|mover| mover.bind().confined_to.clone());
    // In mid-leap he is saved where he will land, or he would load over the gap.
    let onward = Stalker3D::mover(stalker).and_then(|mover| mover.bind().rest_of_leap());
    let mut pose = affine(stalker.get_global_transform());
    pose.translation += Vec3A::from(onward.unwrap_or_default());
    let mut saved = Saved {
        pose,
        velocity: to_core(stalker.get_velocity()),
        order: stalker.bind().order,
        confines: confines
            .iter()
            .flatten()
            .filter_map(|room| path_to(&node, room.0))
            .collect(),
        parts: Vec::new(),
    };
    for (path, mut part) in parts_of(&node) {
        let state =
            is_present(&part).then(|| part.call("save_state", &[]).try_to::<PackedByteArray>());
        saved.parts.extend(
            state
                .and_then(Result::ok)
                .map(|state| (path, state.to_vec())),
        );
    }
    FORMAT.save(&saved)
}

pub(super) fn load(mut stalker: Gd<Stalker3D>, bytes: &PackedByteArray) -> Error {
    if Call::in_scene(&stalker, "load_state").is_none() {
        return Error::ERR_UNCONFIGURED;
    }
    let node = stalker.clone().upcast::<Node>();
    FORMAT.load(&node, bytes, |saved: Saved| {
        if !saved.pose.is_finite() || !saved.velocity.is_finite() {
            return Error::ERR_INVALID_DATA;
        }
        Stalker3D::give(stalker.clone(), saved.order);
        if !is_present(&stalker) {
            return Error::ERR_UNAVAILABLE;
        }
        let rooms = saved
            .confines
            .iter()
            .filter_map(|path| id_at(&node, path))
            .map(RoomId);
        Stalker3D::set_confines(&stalker, rooms.collect());
        let [x, y, z, origin] = saved.pose.to_cols_array_2d().map(Vec3::from).map(to_godot);
        stalker.set_global_basis(Basis::from_cols(x, y, z));
        Stalker3D::place(&stalker, origin);
        stalker.set_velocity(to_godot(saved.velocity));
        if let Some(mut mover) = Stalker3D::mover(&stalker) {
            mover.bind_mut().take_as_own(saved.velocity);
        }
        load_parts(&node, &saved.parts)
    })
}

fn load_parts(stalker: &Gd<Node>, states: &[(String, Vec<u8>)]) -> Error {
    let mut outcome = Error::OK;
    for (path, mut part) in parts_of(stalker) {
        let state = states.iter().find(|(saved_path, _)| *saved_path == path);
        if let Some((_, state)) = state.filter(|_| is_present(&part)) {
            let result = part.call(
                "load_state",
                vslice![PackedByteArray::from(state.as_slice())],
            );
            if result.try_to::<Error>().ok() != Some(Error::OK) {
                outcome = Error::ERR_INVALID_DATA;
            }
        }
    }
    outcome
}

/// The Prowl nodes under `stalker` that have a state. Trees come last, as they act on the others'.
fn parts_of(stalker: &Gd<Node>) -> Vec<(String, Gd<Node>)> {
    let has_state = |node: &Gd<Node>| {
        ClassDb::singleton().class_has_method(&StringName::from(&node.get_class()), "load_state")
    };
    let mut parts: Vec<_> = descendants(stalker).filter(has_state).collect();
    parts.sort_by_key(is::<BehaviourTree>);
    parts
        .into_iter()
        .map(|part| (stalker.get_path_to(&part).to_string(), part))
        .collect()
}
