//! Lines of sight through the physics world.

use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};

use super::bodies::{carrier_of, is_moving_npc};
use crate::engine::prelude::*;

/// How many colliders of the looker, other NPCs and the target one line may newly pass.
const MOST_COLLIDERS: usize = 64;

/// Casts rays on behalf of one agent. Neither it nor another NPC blocks them.
pub struct Rays {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
    own: Gd<Node>,
    /// The colliders that have been found to block no line.
    passed: Vec<Rid>,
}

impl Rays {
    /// Rays that the layers in `mask` block, in the world of `within`, but for what is under `own`.
    pub fn new(within: &Gd<Node3D>, own: Gd<Node>, mask: u32) -> Option<Self> {
        let space = within.get_world_3d()?.get_direct_space_state()?;
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        Some(Self {
            space,
            query,
            own,
            passed: Vec::new(),
        })
    }

    /// Whether nothing but NPCs and `ignored`, or their parts, lies between two points.
    pub fn is_clear(&mut self, from: Vec3, to: Vec3, ignored: &[Gd<Node3D>]) -> bool {
        self.trace(from, to, ignored, false)
    }

    /// As [`Self::is_clear`], but the line ends where it meets `target`. None gets into a hiding place.
    pub fn gets_to(&mut self, from: Vec3, to: Vec3, target: Gd<Node3D>) -> bool {
        !super::is_concealed(&target) && self.trace(from, to, &[target], true)
    }

    fn trace(&mut self, from: Vec3, to: Vec3, targets: &[Gd<Node3D>], stops: bool) -> bool {
        if !(from.is_finite() && to.is_finite()) {
            return false;
        }
        self.query.set_from(to_godot(from));
        self.query.set_to(to_godot(to));
        let mut passed: Array<Rid> = self.passed.iter().copied().collect();
        for _ in 0..MOST_COLLIDERS {
            self.query.set_exclude(&passed);
            let hit = self.space.intersect_ray(&self.query);
            let Some(collider) = hit.get("collider") else {
                return true;
            };
            let Ok(collider) = collider.try_to::<Gd<Node>>() else {
                return false;
            };
            let rid = field_of(&hit, "rid").unwrap_or(Rid::Invalid);
            let owns = |owner: &Gd<Node>| *owner == collider || owner.is_ancestor_of(&collider);
            let is_part = |target: &Gd<Node3D>| {
                owns(&target.clone().upcast())
                    || carrier_of(target).is_some_and(|body| owns(&body.upcast()))
            };
            match targets.iter().any(is_part) {
                true if stops => return true,
                true => {}
                false if owns(&self.own) || is_moving_npc(&collider) => self.passed.push(rid),
                false => return false,
            }
            passed.push(rid);
        }
        false
    }
}
