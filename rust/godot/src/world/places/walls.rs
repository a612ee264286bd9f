//! The walls round a place, as against its own furniture.

use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, CharacterBody2D, CharacterBody3D, CollisionObject3D,
    CsgShape3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, RigidBody2D, RigidBody3D,
};

use super::slots_of;
use crate::engine::prelude::*;

/// Metres above the floor at which a wall between two points is felt for.
pub(super) const WAIST: f32 = 1.0;
/// Metres above the floor that a counter does not reach.
const HEAD: f32 = 1.6;
/// Metres to either side of the line to a slot at which a 2D wall is felt for.
const ASIDE: f32 = 0.1;
/// Metres behind a place from which a wall is felt for, as an alarm's origin is on the wall's face.
const BEHIND: f32 = 0.04;
/// The most metres that a piece of furniture measures across.
const FURNITURE: f32 = 3.0;
/// How many colliders one line may pass.
const MOST_PASSED: usize = 32;

/// Whether anything on the layers of `mask` lies on the line, but for characters and what `is_passed`.
pub(super) fn is_blocked(
    near: &Spatial,
    [from, to]: [Vec3; 2],
    mask: u32,
    is_passed: impl Fn(&Gd<Node>) -> bool,
) -> bool {
    let find = || {
        (from != to && from.is_finite() && to.is_finite()).then_some(())?;
        let mut passed = Array::new();
        while passed.len() < MOST_PASSED {
            let hit = cast(near, [from, to], mask, &passed)?;
            passed.push(field_of::<Rid>(&hit, "rid")?);
            let is_character =
                |it: &Gd<Node>| is::<CharacterBody3D>(it) || is::<CharacterBody2D>(it);
            let collider = field_of::<Gd<Node>>(&hit, "collider");
            if !collider.is_some_and(|it| is_character(&it) || is_passed(&it)) {
                break;
            }
        }
        Some(())
    };
    find().is_some()
}

fn cast(
    near: &Spatial,
    [from, to]: [Vec3; 2],
    mask: u32,
    passed: &Array<Rid>,
) -> Option<VarDictionary> {
    Some(match near {
        Spatial::Two(near) => {
            let query = PhysicsRayQueryParameters2D::create_ex(to_pixels(from), to_pixels(to));
            let query = query.collision_mask(mask).exclude(passed).done()?;
            space_2d_of(&near.get_world_2d()?)?.intersect_ray(&query)
        }
        Spatial::Three(near) => {
            let query = PhysicsRayQueryParameters3D::create_ex(to_godot(from), to_godot(to));
            let query = query.collision_mask(mask).exclude(passed).done()?;
            space_of(&near.get_world_3d()?)?.intersect_ray(&query)
        }
    })
}

/// Whether `collider` is under `place`, or is a small thing that stands round its origin.
pub(super) fn is_furniture_of(place: &Spatial, collider: &Gd<Node>) -> bool {
    let surrounds = || match Spatial::of(collider).filter(Spatial::is_present)? {
        Spatial::Two(solid) => {
            let bounds = box_of_2d(&solid).filter(|it| it.determinant().is_normal())?;
            let halves = Vector2::new(bounds.a.length(), bounds.b.length()) / pixels_per_metre();
            let origin = (bounds.affine_inverse() * to_pixels(place.origin())).abs() * halves;
            let depth = halves - origin;
            Some(2.0 * halves.x.max(halves.y) <= FURNITURE && depth.x.min(depth.y) >= BEHIND)
        }
        Spatial::Three(solid) => {
            let bounds = local_bounds(&solid)?;
            let size = bounds.size * solid.get_global_basis().get_scale().abs();
            let mut origin = solid.to_local(to_godot(place.origin()));
            origin.y = bounds.center().y;
            Some(
                size.x.max(size.z) <= FURNITURE
                    && bounds.grow(-BEHIND).abs().contains_point(origin),
            )
        }
    };
    place.node().is_ancestor_of(collider) || surrounds() == Some(true)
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
pub(super) fn slot_mistake(place: &Spatial, stand_distance: f32) -> Option<String> {
    let origin = place.is_present().then(|| place.origin())?;
    let is_no_wall = |it: &Gd<Node>| {
        let moves = is::<RigidBody3D>(it)
            || is::<AnimatableBody3D>(it)
            || is::<RigidBody2D>(it)
            || is::<AnimatableBody2D>(it);
        moves || is_furniture_of(place, it)
    };
    let is_walled_off = |slot: Vec3| {
        let from = origin.with_y(slot.y);
        let back = (from - slot).normalize_or_zero();
        let offsets = match place {
            // In a side-on game, one of these may run through the floor.
            Spatial::Two(_) => [ASIDE, -ASIDE].map(|aside| back.cross(Vec3::Y) * aside),
            Spatial::Three(_) => [WAIST, HEAD].map(|height| Vec3::Y * height),
        };
        offsets.into_iter().all(|offset| {
            let line = [from + back * BEHIND, slot].map(|end| end + offset);
            is_blocked(place, line, u32::MAX, is_no_wall)
        })
    };
    let front = if place.dimension() == Dimension::Two {
        "+X"
    } else {
        "+Z"
    };
    let slots = slots_of(place, stand_distance);
    (slots.iter().any(|slot| is_walled_off(slot.position))).then(|| {
        format!(
            "A slot is in or behind a wall, where no NPC can use it. Turn the place so that its {front} \
             points out from the wall, or move the slot."
        )
    })
}
