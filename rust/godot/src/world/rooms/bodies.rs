//! The bodies that are about a door.

use godot::classes::{
    BoxShape3D, CharacterBody2D, CharacterBody3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D,
    RectangleShape2D, RigidBody2D, RigidBody3D,
};
use prowl_world::bulk::Bulk;
use prowl_world::rooms::Doorway;

use super::MOVERS;
use super::placing::flattened;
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
pub(super) fn agents_of(node: &Gd<Node>) -> Vec<Spatial> {
    let world = world_id(node);
    let movers = node.get_tree().get_nodes_in_group(MOVERS);
    (movers.iter_shared())
        .filter_map(|mover| mover.get_parent().filter(|body| world_id(body) == world))
        .filter_map(|body| Spatial::of(&body))
        .collect()
}

/// The room that an agent takes up. A 2D one is as tall as a person.
pub(super) fn bulk_of_agent(body: &Spatial) -> Bulk {
    let person = Bulk::person(body.origin());
    match body {
        Spatial::Two(_) => (body.bulk()).map_or(person, |bulk| Bulk {
            height: person.height,
            ..bulk
        }),
        Spatial::Three(body) => bulk_or_person(body),
    }
}

/// The agents whose origins are `within` so many metres of `door`.
pub(super) fn agents_near(door: &Spatial, within: f32) -> Vec<Spatial> {
    let (node, centre) = (door.node(), door.origin());
    with_agents(&node, |agents| {
        (agents.iter())
            .filter(|(_, position)| position.distance(centre) <= within)
            .filter_map(|&(id, _)| Spatial::present(id))
            .filter(|body| world_id(&body.node()) == world_id(&node))
            .collect()
    })
}

/// Reads the id and the position of each agent in the world of `node`.
pub(super) fn with_agents<T>(node: &Gd<Node>, read: impl FnOnce(&[(u64, Vec3)]) -> T) -> T {
    let world = world_id(node).map(state::of_world).unwrap_or_default();
    let positions = world.get::<AgentPositions>();
    let frame = physics_frame();
    let mut positions = positions.borrow_mut();
    if positions.frame.replace(frame) != Some(frame) {
        let place = |body: &Spatial| (body.id(), body.origin());
        positions.agents = agents_of(node).iter().map(place).collect();
    }
    read(&positions.agents)
}

/// Whether a character or a loose object is where the shut door would be.
pub(super) fn is_body_in(door: &Spatial, doorway: &Doorway) -> bool {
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
pub(super) fn is_body_in_box(door: &Spatial, placed: Transform3D, size: Vector3) -> bool {
    (bodies_in_box(door, placed, size).iter()).any(|body| {
        is_loose(door, body) || is::<CharacterBody3D>(body) || is::<CharacterBody2D>(body)
    })
}

/// Whether a loose object lies `within` so many metres of `door`, along each of the world's axes.
pub(super) fn is_loose_object_near(door: &Spatial, within: f32) -> bool {
    /// Metres: the box starts above the floor and ends below the next storey.
    const HEIGHTS: (f32, f32) = (0.05, 1.0);
    let middle = to_godot(door.origin()) + Vector3::UP * f32::midpoint(HEIGHTS.0, HEIGHTS.1);
    let size = Vector3::new(2.0 * within, HEIGHTS.1 - HEIGHTS.0, 2.0 * within);
    (bodies_in_box(door, Transform3D::IDENTITY.translated(middle), size).iter())
        .any(|body| is_loose(door, body))
}

fn is_loose(door: &Spatial, body: &Gd<Node>) -> bool {
    (is::<RigidBody3D>(body) || is::<RigidBody2D>(body)) && !door.node().is_ancestor_of(body)
}

fn bodies_in_box(door: &Spatial, placed: Transform3D, size: Vector3) -> Vec<Gd<Node>> {
    let hits = || match door {
        Spatial::Two(door) => {
            let mut slab = RectangleShape2D::new_gd();
            slab.set_size(to_pixels(to_core(size)));
            let mut query = PhysicsShapeQueryParameters2D::new_gd();
            query.set_shape(&slab);
            query.set_transform(flattened(placed));
            Some(
                door.get_world_2d()?
                    .get_direct_space_state()?
                    .intersect_shape(&query),
            )
        }
        Spatial::Three(door) => {
            let mut slab = BoxShape3D::new_gd();
            slab.set_size(size);
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape(&slab);
            query.set_transform(placed);
            Some(
                door.get_world_3d()?
                    .get_direct_space_state()?
                    .intersect_shape(&query),
            )
        }
    };
    (hits().unwrap_or_default().iter_shared())
        .filter_map(|hit| field_of(&hit, "collider"))
        .collect()
}

/// Gives what a line between two ends hits first, but for the bodies that it has passed.
type Caster = Box<dyn FnMut([Vec3; 2], &Array<Rid>) -> Option<VarDictionary>>;

/// `None` while physics cannot answer.
pub(super) fn caster(door: &Spatial) -> Option<Caster> {
    Some(match door {
        Spatial::Two(door) => {
            let mut space = space_2d_of(&door.get_world_2d()?)?;
            Box::new(move |[from, to], passed| {
                let mut ray = PhysicsRayQueryParameters2D::create(to_pixels(from), to_pixels(to))?;
                ray.set_exclude(passed);
                // A door may fill a whole tile.
                ray.set_hit_from_inside(true);
                Some(space.intersect_ray(&ray))
            })
        }
        Spatial::Three(door) => {
            let mut space = space_of(&door.get_world_3d()?)?;
            Box::new(move |[from, to], passed| {
                let mut ray = PhysicsRayQueryParameters3D::create(to_godot(from), to_godot(to))?;
                ray.set_exclude(passed);
                Some(space.intersect_ray(&ray))
            })
        }
    })
}
