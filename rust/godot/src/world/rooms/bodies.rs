//! The bodies that are about a door.

use godot::classes::{BoxShape3D, CharacterBody3D, PhysicsShapeQueryParameters3D, RigidBody3D};
use prowl_world::rooms::Doorway;

use super::MOVERS;
use crate::engine::prelude::*;
use crate::engine::state;

/// A world's bodies that have movers and where they were, on one physics frame. Every open door asks
/// on every frame, so they share the answer.
#[derive(Default)]
struct AgentPositions {
    frame: Option<u64>,
    agents: Vec<(u64, Vec3)>,
}

/// The bodies of all the movers in the world of `node`.
pub(super) fn agents_of(node: &Gd<Node>) -> Vec<Gd<Node3D>> {
    let world = world_id(node);
    let movers = node.get_tree().get_nodes_in_group(MOVERS);
    (movers.iter_shared())
        .filter_map(|mover| mover.get_parent().filter(|body| world_id(body) == world))
        .filter_map(|body| body.try_cast().ok())
        .collect()
}

/// The agents whose origins are `within` so many metres of `door`.
pub(super) fn agents_near(door: &Gd<Node3D>, within: f32) -> Vec<Gd<Node3D>> {
    let (node, centre) = (door.clone().upcast(), origin_of(door));
    let world = world_id(&node).map(state::of_world).unwrap_or_default();
    let positions = world.get::<AgentPositions>();
    let frame = physics_frame();
    let mut positions = positions.borrow_mut();
    if positions.frame.replace(frame) != Some(frame) {
        let place = |body: &Gd<Node3D>| (id_of(body), origin_of(body));
        positions.agents = agents_of(&node).iter().map(place).collect();
    }
    (positions.agents.iter())
        .filter(|(_, position)| position.distance(centre) <= within)
        .filter_map(|&(id, _)| present::<Node3D>(id))
        .filter(|body| body.get_world_3d() == door.get_world_3d())
        .collect()
}

/// Whether a character or a loose object is where the shut door would be.
pub(super) fn is_body_in(door: &Gd<Node3D>, doorway: &Doorway) -> bool {
    /// Metres kept clear of the floor and the frame, so that the query meets few fixed things.
    const INSET: f32 = 0.05;
    const THICKNESS: f32 = 0.25;
    let size = Vector3::new(
        doorway.width - 2.0 * INSET,
        doorway.height - 2.0 * INSET,
        THICKNESS,
    );
    let basis = Basis::from_cols(
        to_godot(doorway.across()),
        Vector3::UP,
        to_godot(doorway.normal),
    );
    let middle = to_godot(doorway.centre) + Vector3::UP * doorway.height / 2.0;
    is_body_in_box(door, Transform3D::new(basis, middle), size)
}

/// Whether a character or a loose object that is no part of `door` is in a box.
pub(super) fn is_body_in_box(door: &Gd<Node3D>, placed: Transform3D, size: Vector3) -> bool {
    (bodies_in_box(door, placed, size).iter())
        .any(|body| is_loose(door, body) || is::<CharacterBody3D>(body))
}

/// Whether a loose object lies `within` so many metres of `door`, along each of the world's axes.
pub(super) fn is_loose_object_near(door: &Gd<Node3D>, within: f32) -> bool {
    /// Metres: the box starts above the floor and ends below the next storey.
    const HEIGHTS: (f32, f32) = (0.05, 1.0);
    let middle = door.get_global_position() + Vector3::UP * f32::midpoint(HEIGHTS.0, HEIGHTS.1);
    let size = Vector3::new(2.0 * within, HEIGHTS.1 - HEIGHTS.0, 2.0 * within);
    (bodies_in_box(door, Transform3D::IDENTITY.translated(middle), size).iter())
        .any(|body| is_loose(door, body))
}

fn is_loose(door: &Gd<Node3D>, body: &Gd<Node>) -> bool {
    is::<RigidBody3D>(body) && !door.is_ancestor_of(body)
}

fn bodies_in_box(door: &Gd<Node3D>, placed: Transform3D, size: Vector3) -> Vec<Gd<Node>> {
    let Some(mut space) = door
        .get_world_3d()
        .and_then(|world| world.get_direct_space_state())
    else {
        return Vec::new();
    };
    let mut slab = BoxShape3D::new_gd();
    slab.set_size(size);
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&slab);
    query.set_transform(placed);
    (space.intersect_shape(&query).iter_shared())
        .filter_map(|hit| field_of(&hit, "collider"))
        .collect()
}
