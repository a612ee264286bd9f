//! The one ray with which all bodies feel for the level, as it costs more to make than to cast.

use godot::classes::{
    CharacterBody3D, CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    RigidBody3D,
};

use crate::engine::prelude::*;

/// The most characters and loose things that one ray passes on its way to the floor.
const MOST_PASSED: usize = 4;

pub(super) struct Hit {
    pub point: Vec3,
    /// Zero if the ray started inside.
    pub normal: Vec3,
    pub collider: u64,
}

pub(super) struct FloorRay {
    query: Gd<PhysicsRayQueryParameters3D>,
    /// The body that the query leaves out, if it leaves out nothing else.
    caster: Option<u64>,
    /// The keys of a hit.
    collider_id: Variant,
    position: Variant,
    normal: Variant,
}

impl Default for FloorRay {
    fn default() -> Self {
        Self {
            query: PhysicsRayQueryParameters3D::new_gd(),
            caster: None,
            collider_id: "collider_id".to_variant(),
            position: "position".to_variant(),
            normal: "normal".to_variant(),
        }
    }
}

pub(super) fn moves_about(collider: u64) -> bool {
    lookup::<CharacterBody3D>(collider).is_some() || lookup::<RigidBody3D>(collider).is_some()
}

/// A raft is a floor, and a crate or a head is not.
pub(super) fn is_small(collider: u64) -> bool {
    let bulk = lookup(collider).and_then(|body| bulk_of(&body));
    bulk.is_none_or(|bulk| bulk.radius < 1.0)
}

impl FloorRay {
    /// The first firm thing on a line, on the layers in `mask`, but for the body `caster`.
    pub fn cast(
        &mut self,
        mut space: Gd<PhysicsDirectSpaceState3D>,
        (caster, mask): (u64, u32),
        (from, to): (Vec3, Vec3),
        hits_from_inside: bool,
    ) -> Option<Hit> {
        direct(&self.query).set_from(to_godot(from));
        direct(&self.query).set_to(to_godot(to));
        direct(&self.query).set_collision_mask(mask.into());
        direct(&self.query).set_hit_from_inside(hits_from_inside);
        if self.caster.replace(caster) != Some(caster) {
            let own = lookup::<CollisionObject3D>(caster).map(|own| own.get_rid());
            self.query.set_exclude(&Array::from(own.as_slice()));
        }
        for _ in 0..MOST_PASSED {
            let hit = space.intersect_ray(&self.query);
            let collider = hit.get_or_nil(&self.collider_id).try_to::<i64>();
            let collider = collider.ok()?.cast_unsigned();
            if !(moves_about(collider) && is_small(collider)) {
                let vector = |key| hit.get_or_nil(key).try_to().ok().map(to_core);
                return Some(Hit {
                    point: vector(&self.position)?,
                    normal: vector(&self.normal)?,
                    collider,
                });
            }
            let mut passed = self.query.get_exclude();
            passed.push(field_of::<Rid>(&hit, "rid")?);
            self.query.set_exclude(&passed);
            self.caster = None;
        }
        None
    }
}
