//! Which bodies belong to a target, and which to whoever senses it.

use std::iter::once;

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CsgShape3D, GridMap, RigidBody2D, RigidBody3D, TileMapLayer,
};
use prowl_world::bulk::Bulk;

use super::all_eyes_of;
use crate::engine::prelude::*;
use crate::world::station::{Mount, has_tree};

/// Metres outside a body's colliders at which a marker still counts as inside it.
const MARGIN: f32 = 0.3;
/// Metres from its middle to which a fixed thing, such as a camera or a turret, may extend.
/// Anything larger is scenery.
const DEVICE_RADIUS: f32 = 1.5;
/// So is anything of more nodes than this.
const DEVICE_NODES: usize = 128;

fn is_character(node: &Gd<Node>) -> bool {
    is::<CharacterBody3D>(node) || is::<CharacterBody2D>(node)
}

pub(super) fn is_mobile(node: &Gd<Node>) -> bool {
    is_character(node) || is::<RigidBody3D>(node) || is::<RigidBody2D>(node)
}

/// The body that `target` is a part of, as a marker or a camera may be.
pub fn carrier_of<T: Placed>(target: &T) -> Option<T> {
    let target = target.spatial();
    let node = target.node();
    let above = ancestors(&node).find(is_body)?;
    let body = Spatial::of(&above).filter(|body| body.dimension() == target.dimension())?;
    let encloses = |bulk: Bulk| {
        let point = Bulk::point(target.origin());
        (is_mobile(&above) || bulk.radius <= DEVICE_RADIUS)
            && bulk.level_gap(&point).max(bulk.upright_gap(&point)) <= MARGIN
    };
    // A body under another one is a passenger, unless that is a character.
    let carries = is_character(&above) || (!is_body(&node) && body.bulk().is_some_and(encloses));
    T::from_spatial(carries.then_some(body)?)
}

/// The room that `target` takes up, or else the body that it is a part of.
pub fn bulk_of_target(target: &impl Placed) -> Option<Bulk> {
    let target = target.spatial();
    target.bulk().or_else(|| carrier_of(&target)?.bulk())
}

/// What a sensor neither sees nor hears, as it is its own: its NPC, or the device that it is in.
/// That is never the level, though the level's tree may be the one that it reports to.
pub(super) fn own_body_of(sensor: &Mount) -> Gd<Node> {
    let agent = &sensor.npc;
    if is_mobile(agent) || (is_body(agent) && has_tree(agent)) {
        return agent.clone();
    }
    ancestors(&sensor.node)
        .take_while(|above| !above.is_ancestor_of(agent) && is_device(above))
        .last()
        .unwrap_or_else(|| sensor.node.clone())
}

/// Whether all that is solid under `root` is one small thing.
fn is_device(root: &Gd<Node>) -> bool {
    let (mut first, mut nodes) = (None, 1);
    let mut is_small = |bulk: Bulk| {
        let middle = Bulk::point(*first.get_or_insert(bulk.feet));
        bulk.level_gap(&middle) + 2.0 * bulk.radius <= DEVICE_RADIUS
    };
    let mut waiting = std::collections::VecDeque::from([root.clone()]);
    while let Some(node) = waiting.pop_front() {
        nodes += node.get_child_count() as usize;
        let is_scenery = nodes > DEVICE_NODES
            || is_character(&node)
            || is::<GridMap>(&node)
            || is::<TileMapLayer>(&node)
            || (node.as_a::<CsgShape3D>()).is_some_and(|solid| solid.is_using_collision())
            || is_body(&node)
                && !(Spatial::of(&node).and_then(|it| it.bulk())).is_none_or(&mut is_small);
        if is_scenery {
            return false;
        }
        waiting.extend(node.get_children().iter_shared());
    }
    true
}

/// Whether `collider` is an NPC that moves about, or a part of one.
pub fn is_moving_npc(collider: &Gd<Node>) -> bool {
    let line = || once(collider.clone()).chain(ancestors(collider));
    // Most colliders are walls, and casts cost more than this does.
    if !line().any(|node| has_tree(&node) || !all_eyes_of(id_of(&node)).is_empty()) {
        return false;
    }
    // What is fixed to a vehicle or a raft is scenery, whoever steers that.
    line().find(is_mobile).is_some_and(|body| {
        let eyes = all_eyes_of(id_of(&body));
        if is_character(&body) {
            return has_tree(&body) || !eyes.is_empty();
        }
        let mut holders = eyes.iter().filter_map(|it| it.node()?.node().get_parent());
        body == *collider && holders.any(|holder| holder == body)
    })
}
