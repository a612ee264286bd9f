//! Between the 2D plane and the core's ground.

use glam::Vec3;
use godot::prelude::*;

/// Sizes a walk's tolerances, which are in metres, for a typical sprite.
pub(super) const PIXELS_PER_METRE: f32 = 32.0;

/// Still in pixels.
pub(crate) fn from_plane(point: Vector2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

pub(super) fn to_plane(point: Vec3) -> Vector2 {
    Vector2::new(point.x, point.z)
}

pub(super) fn to_metres(point: Vector2) -> Vec3 {
    from_plane(point) / PIXELS_PER_METRE
}

pub(super) fn to_pixels(point: Vec3) -> Vector2 {
    to_plane(point * PIXELS_PER_METRE)
}
