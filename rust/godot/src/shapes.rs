//! Measuring a character by its colliders.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CharacterBody3D, CollisionShape3D, CylinderShape3D, SphereShape3D,
};
use godot::prelude::*;

/// The radius and height of each of a body's colliders, in metres, and the height of its middle.
fn colliders(body: &Gd<Node3D>) -> Vec<(f32, f32, f32)> {
    let children = body.get_children();
    let shapes = children
        .iter_shared()
        .filter_map(|child| child.try_cast::<CollisionShape3D>().ok());
    let measured = shapes.filter(|collider| collider.is_inside_tree() && !collider.is_disabled()).filter_map(|collider| {
        let (radius, height) = match_class! { collider.get_shape()?,
            shape @ CapsuleShape3D => (shape.get_radius(), shape.get_height()),
            shape @ CylinderShape3D => (shape.get_radius(), shape.get_height()),
            shape @ SphereShape3D => (shape.get_radius(), shape.get_radius() * 2.0),
            shape @ BoxShape3D => (shape.get_size().x.max(shape.get_size().z) / 2.0, shape.get_size().y),
            _ => return None,
        };
        let transform = collider.get_global_transform();
        let scale = transform.basis.col_b().length();
        Some((radius * scale, height * scale, transform.origin.y))
    });
    measured.collect()
}

/// Metres from a body's axis to its side. A body of no plain shape is taken to be a person.
pub fn body_radius(body: &Gd<Node3D>) -> f32 {
    colliders(body)
        .iter()
        .map(|&(radius, ..)| radius)
        .reduce(f32::max)
        .unwrap_or(0.4)
}

/// The global height of a body's lowest point.
pub fn foot_of(body: &Gd<CharacterBody3D>) -> f32 {
    let lowest = colliders(&body.clone().upcast())
        .iter()
        .map(|(_, height, middle)| middle - height / 2.0)
        .reduce(f32::min);
    lowest.unwrap_or_else(|| body.get_global_position().y)
}
