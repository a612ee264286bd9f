//! The walls round a place, as against its own furniture.

use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CollisionObject3D, CsgShape3D, PhysicsRayQueryParameters3D,
    RigidBody3D,
};

use super::slots_of;
use crate::engine::prelude::*;

/// Metres above the floor at which a wall between two points is felt for.
pub(super) const WAIST: f32 = 1.0;
/// Metres above the floor that a counter does not reach.
const HEAD: f32 = 1.6;
/// Metres behind a place from which a wall is felt for, as an alarm's origin is on the wall's face.
const BEHIND: f32 = 0.04;
/// The most metres that a piece of furniture measures across.
const FURNITURE: f32 = 3.0;
/// How many colliders one line may pass.
const MOST_PASSED: usize = 32;

/// Whether anything on the layers of `mask` lies on the line, but for characters and what `is_passed`.
pub(super) fn is_blocked(
    near: &Gd<Node3D>,
    [from, to]: [Vec3; 2],
    mask: u32,
    is_passed: impl Fn(&Gd<Node>) -> bool,
) -> bool {
    let find = || {
        (from != to && from.is_finite() && to.is_finite()).then_some(())?;
        let mut space = space_of(&near.get_world_3d()?)?;
        let mut query = PhysicsRayQueryParameters3D::create(to_godot(from), to_godot(to))?;
        query.set_collision_mask(mask);
        let mut passed = Array::new();
        while passed.len() < MOST_PASSED {
            let hit = space.intersect_ray(&query);
            passed.push(field_of::<Rid>(&hit, "rid")?);
            let collider = field_of::<Gd<Node>>(&hit, "collider");
            if !collider.is_some_and(|it| is::<CharacterBody3D>(&it) || is_passed(&it)) {
                break;
            }
            query.set_exclude(&passed);
        }
        Some(())
    };
    find().is_some()
}

/// Whether `collider` is under `place`, or is a small thing that stands round its origin.
pub(super) fn is_furniture_of(place: &Gd<Node3D>, collider: &Gd<Node>) -> bool {
    let surrounds = || {
        let solid = collider.as_a::<Node3D>().filter(is_present)?;
        let bounds = local_bounds(&solid)?;
        let size = bounds.size * solid.get_global_basis().get_scale().abs();
        let mut origin = solid.to_local(place.get_global_position());
        origin.y = bounds.center().y;
        Some(size.x.max(size.z) <= FURNITURE && bounds.grow(-BEHIND).abs().contains_point(origin))
    };
    place.is_ancestor_of(collider) || surrounds() == Some(true)
}

fn local_bounds(solid: &Gd<Node3D>) -> Option<Aabb> {
    let Some(body) = solid.as_a::<CollisionObject3D>() else {
        return Some(solid.as_a::<CsgShape3D>()?.get_aabb());
    };
    let owners = body.clone().get_shape_owners();
    let owners = owners.as_slice().iter().map(|owner| owner.cast_unsigned());
    owners
        .filter(|&owner| body.shape_owner_get_shape_count(owner) > 0)
        .filter_map(|owner| {
            let placed = body.shape_owner_get_transform(owner);
            bounds_of(body.shape_owner_get_shape(owner, 0)?, placed)
        })
        .reduce(Aabb::merge)
}

/// What to do about it, if a slot of `place` is in or behind a wall.
pub(super) fn slot_mistake(place: &Gd<Node3D>, stand_distance: f32) -> Option<String> {
    let origin = is_present(place).then(|| origin_of(place))?;
    let is_no_wall = |it: &Gd<Node>| {
        is::<RigidBody3D>(it) || is::<AnimatableBody3D>(it) || is_furniture_of(place, it)
    };
    let is_walled_off = |slot: Vec3| {
        let from = origin.with_y(slot.y);
        let from = from + (from - slot).normalize_or_zero() * BEHIND;
        [WAIST, HEAD].into_iter().all(|height| {
            let line = [from, slot].map(|end| end + Vec3::Y * height);
            is_blocked(place, line, u32::MAX, is_no_wall)
        })
    };
    let advice = "A slot is in or behind a wall, where no NPC can use it. Turn the place so that its \
                  +Z points out from the wall, or move the slot.";
    let slots = slots_of(place, stand_distance);
    (slots.iter().any(|slot| is_walled_off(slot.position))).then(|| advice.to_owned())
}
