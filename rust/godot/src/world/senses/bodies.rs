//! Which bodies belong to a target, and which to whoever senses it.

use std::iter::once;

use godot::classes::{CharacterBody3D, CsgShape3D, GridMap, PhysicsBody3D, RigidBody3D};
use prowl_world::bulk::Bulk;

use super::SightSensor3D;
use crate::engine::prelude::*;
use crate::tree::agents::agent_of;
use crate::tree::behaviour_tree::runners_driving;

/// Metres outside a body's colliders at which a marker still counts as inside it.
const MARGIN: f32 = 0.3;
/// Metres from its middle to which a fixed thing, such as a camera or a turret, may extend.
/// Anything larger is scenery.
const DEVICE_RADIUS: f32 = 1.5;

fn is_mobile(node: &Gd<Node>) -> bool {
    is::<CharacterBody3D>(node) || is::<RigidBody3D>(node)
}

fn has_tree(node: &Gd<Node>) -> bool {
    !runners_driving(node).is_empty()
}

/// The body that `target` is a part of, as a marker or a camera may be.
pub fn carrier_of(target: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    let node = target.clone().upcast();
    let above = ancestors(&node).find(is::<PhysicsBody3D>)?;
    let body = above.as_a::<Node3D>()?;
    let encloses = |bulk: Bulk| {
        let point = Bulk::point(origin_of(target));
        (is_mobile(&above) || bulk.radius <= DEVICE_RADIUS)
            && bulk.level_gap(&point).max(bulk.upright_gap(&point)) <= MARGIN
    };
    // A body under another one is a passenger, unless that is a character.
    let carries = is::<CharacterBody3D>(&above)
        || (!is::<PhysicsBody3D>(&node) && bulk_of(&body).is_some_and(encloses));
    carries.then_some(body)
}

/// The room that `target` takes up, or else the body that it is a part of.
pub fn bulk_of_target(target: &Gd<Node3D>) -> Option<Bulk> {
    bulk_of(target).or_else(|| bulk_of(&carrier_of(target)?))
}

/// What `sensor` neither sees nor hears, as it is its own: its NPC, or the device that it is in.
/// That is never the level, though the level's tree may be the one that it reports to.
pub fn own_body_of(sensor: &Gd<Node>) -> Gd<Node> {
    let Some(agent) = agent_of(sensor) else {
        return sensor.clone();
    };
    if is_mobile(&agent) || (is::<PhysicsBody3D>(&agent) && has_tree(&agent)) {
        return agent;
    }
    ancestors(sensor)
        .take_while(|above| !above.is_ancestor_of(&agent) && is_device(above))
        .last()
        .unwrap_or_else(|| sensor.clone())
}

/// Whether all that is solid under `root` is one small thing.
fn is_device(root: &Gd<Node>) -> bool {
    let mut first = None;
    family(root).all(|node| {
        match_class! { node,
            _ @ CharacterBody3D => false,
            _ @ GridMap => false,
            solid @ CsgShape3D => !solid.is_using_collision(),
            body @ PhysicsBody3D => bulk_of(&body.upcast()).is_none_or(|bulk| {
                let middle = Bulk::point(*first.get_or_insert(bulk.feet));
                bulk.level_gap(&middle) + 2.0 * bulk.radius <= DEVICE_RADIUS
            }),
            _ => true,
        }
    })
}

/// Whether `collider` is an NPC that moves about, or a part of one.
pub fn is_moving_npc(collider: &Gd<Node>) -> bool {
    let mut bodies = once(collider.clone())
        .chain(ancestors(collider))
        .filter(is_mobile);
    // What is fixed to a vehicle or a raft is scenery, whoever steers that.
    bodies.next().is_some_and(|body| {
        if is::<CharacterBody3D>(&body) {
            has_tree(&body) || component::<SightSensor3D>(&body, Among::Subtree).is_some()
        } else {
            body == *collider && component::<SightSensor3D>(&body, Among::Children).is_some()
        }
    })
}
