//! Between the 2D plane and the core's ground.

use crate::engine::prelude::*;

/// Sizes a walk's tolerances, which are in metres, for a typical sprite.
pub(super) const PIXELS_PER_METRE: f32 = 32.0;

pub(super) fn to_metres(point: Vector2) -> Vec3 {
    from_plane(point) / PIXELS_PER_METRE
}

pub(super) fn to_pixels(point: Vec3) -> Vector2 {
    to_plane(point * PIXELS_PER_METRE)
}
