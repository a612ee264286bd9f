//! The sense of touch of an NPC that has no eyes, which would bring their own.

use godot::classes::{CylinderShape3D, PhysicsShapeQueryParameters3D};

use crate::engine::prelude::*;
use crate::world::concealment::is_concealed;
use crate::world::factions::hunts;

/// Metres beyond its colliders at which an NPC feels another body.
const REACH: f32 = 0.15;

/// The foes that are up against `npc`.
pub(super) fn foes_touching(npc: &Gd<Node3D>) -> Option<Vec<Gd<Node3D>>> {
    let (bulk, mut space) = (bulk_of(npc)?, space_of(&npc.get_world_3d()?)?);
    let mut shape = CylinderShape3D::new_gd();
    shape.set_radius(bulk.radius + REACH);
    shape.set_height(bulk.height + 2.0 * REACH);
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&shape);
    query.set_transform(Transform3D::IDENTITY.translated(to_godot(bulk.at(0.5))));
    let hits = space.intersect_shape(&query);
    let bodies = hits
        .iter_shared()
        .filter_map(|hit| present::<Node3D>(collider_of(hit)?));
    Some(
        bodies
            .filter(|body| !is_concealed(body) && hunts(id_of(npc), &body.clone().upcast()))
            .collect(),
    )
}
