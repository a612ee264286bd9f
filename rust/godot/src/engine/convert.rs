//! Vectors, rotations and transforms between Godot and the core.

use glam::{Affine3A, Quat, Vec3};
use godot::builtin::{Quaternion, Transform3D, Vector2, Vector3};

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// A 2D point, laid on the ground. It is still in pixels.
pub fn from_plane(point: Vector2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

pub fn to_plane(point: Vec3) -> Vector2 {
    Vector2::new(point.x, point.z)
}

/// The seed for a node's `random_seed`, where 0 follows Godot's global `seed`.
pub fn seed_from(setting: i64) -> u64 {
    match setting {
        0 => godot::global::randi().cast_unsigned(),
        seed => seed.cast_unsigned(),
    }
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| to_core(axis).into());
    Affine3A::from_cols(x, y, z, to_core(transform.origin).into())
}

pub fn quat(rotation: Quaternion) -> Quat {
    Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn to_transform(affine: Affine3A) -> Transform3D {
    let [x, y, z, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}
