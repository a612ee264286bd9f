//! Vectors, rotations and transforms between Godot and the core.

use glam::{Affine3A, Quat, Vec3};
use godot::builtin::{Quaternion, Transform3D, Vector3};

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| to_core(axis).into());
    Affine3A::from_cols(x, y, z, to_core(transform.origin).into())
}

pub fn quat(rotation: Quaternion) -> Quat {
    Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w)
}
