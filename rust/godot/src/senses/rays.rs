//! Lines of sight through the physics world.

use glam::Vec3;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use crate::convert::to_godot;

/// How many of the looker's and the target's own colliders one line may pass.
const MOST_OWN_COLLIDERS: usize = 8;

/// Casts rays on behalf of one agent, whose own colliders never block them.
pub struct Rays {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
    agent: Gd<Node>,
}

impl Rays {
    /// Rays that the layers in `mask` block, in the world of `within`.
    pub fn new(within: &Gd<Node3D>, agent: Gd<Node>, mask: u32) -> Option<Self> {
        let space = within.get_world_3d()?.get_direct_space_state()?;
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        Some(Self {
            space,
            query,
            agent,
        })
    }

    /// Whether nothing but the agent and `ignored`, or their parts, lies between two points.
    pub fn is_clear(&mut self, from: Vec3, to: Vec3, ignored: &[Gd<Node3D>]) -> bool {
        if !(from.is_finite() && to.is_finite()) {
            return false;
        }
        self.query.set_from(to_godot(from));
        self.query.set_to(to_godot(to));
        let mut passed = Array::new();
        for _ in 0..MOST_OWN_COLLIDERS {
            self.query.set_exclude(&passed);
            let hit = self.space.intersect_ray(&self.query);
            let Some(collider) = hit.get("collider") else {
                return true;
            };
            let Ok(collider) = collider.try_to::<Gd<Node>>() else {
                return false;
            };
            let owns = |owner: &Gd<Node>| *owner == collider || owner.is_ancestor_of(&collider);
            // A target may be a marker or a camera inside its own body.
            let carries = |target: &Gd<Node3D>| {
                collider.is_ancestor_of(target) && collider.is_class("CharacterBody3D")
            };
            if !owns(&self.agent)
                && !ignored
                    .iter()
                    .any(|node| owns(&node.clone().upcast()) || carries(node))
            {
                return false;
            }
            passed.push(
                hit.get("rid")
                    .and_then(|rid| rid.try_to().ok())
                    .unwrap_or(Rid::Invalid),
            );
        }
        false
    }
}
