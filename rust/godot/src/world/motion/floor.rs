//! A floor that a body need not feel for on every frame.

use godot::classes::{AnimatableBody3D, PhysicsBody3D, StaticBody3D};

use crate::engine::prelude::*;

/// A collider that carries nobody along, and where it was found.
pub(super) struct FixedFloor(Gd<Node3D>, Transform3D);

impl FixedFloor {
    /// `None` if `collider` is a conveyor, or of a kind that can start to move.
    pub fn of(collider: u64) -> Option<Self> {
        let floor = present::<Node3D>(collider)?;
        let is_fixed = match floor.as_a::<StaticBody3D>() {
            Some(body) => {
                floor.as_a::<AnimatableBody3D>().is_none()
                    && body.get_constant_linear_velocity() == Vector3::ZERO
                    && body.get_constant_angular_velocity() == Vector3::ZERO
            }
            None => floor.as_a::<PhysicsBody3D>().is_none(),
        };
        let placed = direct(&floor).get_global_transform();
        is_fixed.then_some(Self(floor, placed))
    }

    /// Whether it is still there.
    pub fn is_unmoved(&self) -> bool {
        direct(&self.0).is_inside_tree() && direct(&self.0).get_global_transform() == self.1
    }
}
