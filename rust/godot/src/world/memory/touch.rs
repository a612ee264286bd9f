//! The sense of touch of an NPC that has no eyes, which would bring their own.

use godot::classes::{
    CylinderShape3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D, RectangleShape2D,
};

use crate::engine::prelude::*;
use crate::world::concealment::is_concealed;
use crate::world::factions::hunts;

/// Metres beyond its colliders at which an NPC feels another body.
const REACH: f32 = 0.15;

/// The foes that are up against `npc`.
pub(super) fn foes_touching(npc: &Spatial) -> Option<Vec<Spatial>> {
    let hits = match npc {
        Spatial::Two(npc) => {
            let (bounds, mut space) = (box_of_2d(npc)?, space_2d_of(&npc.get_world_2d()?)?);
            let mut shape = RectangleShape2D::new_gd();
            let half = Vector2::new(bounds.a.length(), bounds.b.length());
            shape.set_size((half + Vector2::ONE * REACH * pixels_per_metre()) * 2.0);
            let mut query = PhysicsShapeQueryParameters2D::new_gd();
            query.set_shape(&shape);
            query.set_transform(Transform2D::from_angle_origin(
                bounds.a.angle(),
                bounds.origin,
            ));
            space.intersect_shape(&query)
        }
        Spatial::Three(npc) => {
            let (bulk, mut space) = (bulk_of(npc)?, space_of(&npc.get_world_3d()?)?);
            let mut shape = CylinderShape3D::new_gd();
            shape.set_radius(bulk.radius + REACH);
            shape.set_height(bulk.height + 2.0 * REACH);
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape(&shape);
            query.set_transform(Transform3D::IDENTITY.translated(to_godot(bulk.at(0.5))));
            space.intersect_shape(&query)
        }
    };
    let bodies = (hits.iter_shared()).filter_map(|hit| Spatial::present(collider_of(hit)?));
    let foes = bodies.filter(|body| !is_concealed(body) && hunts(npc.id(), &body.node()));
    Some(foes.collect())
}
