//! Putting a body into a hiding place, keeping it there, and letting it out.

use godot::classes::{
    CapsuleShape3D, CharacterBody3D, CollisionObject3D, PhysicsDirectSpaceState3D,
    PhysicsShapeQueryParameters3D, RigidBody3D,
};
use prowl_world::bulk::Bulk;
use prowl_world::places::{ways_out, ways_round};
use serde::{Deserialize, Serialize};

use super::walls::{WAIST, is_blocked, is_furniture_of};
use crate::engine::prelude::*;

/// Metres above the floor below which nothing is in a body's way.
const STEP: f32 = 0.3;
/// Metres from a place within which where a body came from is as good a way out as any.
const NEAR: f32 = 3.0;

/// What a body was like before it was held.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Held {
    layer: u32,
    mask: u32,
    was_stepping: bool,
    was_frozen: bool,
    /// Where its feet were, from the origin of the place.
    #[serde(default)]
    came_from: Option<Vec3>,
}

impl Held {
    pub fn of(body: &Gd<Node3D>, place: Vec3) -> Self {
        let solid = body.as_a::<CollisionObject3D>();
        Self {
            layer: solid
                .as_ref()
                .map_or(0, |solid| solid.get_collision_layer()),
            mask: solid.map_or(0, |solid| solid.get_collision_mask()),
            came_from: Some(bulk_or_person(body).feet - place),
            was_stepping: body.is_physics_processing(),
            was_frozen: body
                .as_a::<RigidBody3D>()
                .is_some_and(|rigid| rigid.is_freeze_enabled()),
        }
    }

    /// Makes `body` like that again.
    pub fn restore(self, body: &Gd<Node3D>) {
        if let Some(mut solid) = body.as_a::<CollisionObject3D>() {
            solid.set_collision_layer(self.layer);
            solid.set_collision_mask(self.mask);
        }
        if let Some(mut rigid) = body.as_a::<RigidBody3D>() {
            rigid.set_freeze_enabled(self.was_frozen);
        }
        body.clone().set_physics_process(self.was_stepping);
    }
}

/// Keeps `body` still, with its feet at the origin of `place`, and out of everything's way.
pub(super) fn hold(body: &Gd<Node3D>, place: &Gd<Node3D>) {
    let inert = Held {
        was_frozen: true,
        ..Held::default()
    };
    inert.restore(body);
    if let Some(mut character) = body.as_a::<CharacterBody3D>() {
        character.set_velocity(Vector3::ZERO);
    }
    stand(body, origin_of(place));
}

/// Turns `body` to look out of the front of `place`.
pub(super) fn face_out(body: &Gd<Node3D>, place: &Gd<Node3D>) {
    let level = |way: Vector3| Vector3::new(way.x, 0.0, way.z);
    let (own, out) = (
        -body.get_global_basis().col_c(),
        place.get_global_basis().col_c(),
    );
    let turn = level(own).signed_angle_to(level(out), Vector3::UP);
    if turn.is_finite() {
        body.clone().global_rotate(Vector3::UP, turn);
    }
    body.clone().reset_physics_interpolation();
}

/// Stands `body` on the nearest free floor that no wall parts from `place`, clear of whoever has
/// found it. The last resort is where it came from.
pub(super) fn put_out(
    body: &Gd<Node3D>,
    place: &Gd<Node3D>,
    slot: Vec3,
    held: Held,
    finder: Option<Bulk>,
) {
    let (bulk, inside, mut probe) = (bulk_or_person(body), origin_of(place), Probe::new(body));
    let is_free = |&feet: &Vec3| {
        let there = Bulk { feet, ..bulk };
        finder.is_none_or(|finder| finder.level_gap(&there) > 0.0)
            && probe.as_mut().is_some_and(|probe| {
                probe.fits(&there) && probe.has_floor(feet) && probe.leads(place, slot, feet)
            })
    };
    let entrance = held.came_from.map(|offset| inside + offset);
    let entrance = entrance.filter(|feet| feet.is_finite());
    let free = ways_out(inside, slot)
        .chain(entrance.filter(|feet| feet.distance(inside) <= NEAR))
        .chain(ways_round(inside, slot))
        .find(is_free);
    stand(body, free.or(entrance).unwrap_or(slot));
    body.clone().reset_physics_interpolation();
}

/// Whether no wall parts `body` from `slot`.
pub(super) fn has_way_to(body: &Gd<Node3D>, slot: Vec3) -> bool {
    let line = [bulk_or_person(body).feet, slot].map(|end| end + Vec3::Y * WAIST);
    Probe::new(body).is_none_or(|probe| !probe.hits(line, None))
}

fn stand(body: &Gd<Node3D>, feet: Vec3) {
    let shift = feet - bulk_or_person(body).feet;
    if shift.length() > 1e-4 {
        body.clone().global_translate(to_godot(shift));
    }
}

/// Feels for what a body collides with.
struct Probe {
    body: Gd<Node3D>,
    space: Gd<PhysicsDirectSpaceState3D>,
    mask: u32,
    own: Array<Rid>,
}

impl Probe {
    fn new(body: &Gd<Node3D>) -> Option<Self> {
        let solid = body.as_a::<CollisionObject3D>();
        Some(Self {
            body: body.clone(),
            space: space_of(&body.get_world_3d()?)?,
            mask: solid.as_ref().map_or(1, |solid| solid.get_collision_mask()),
            own: solid.iter().map(|solid| solid.get_rid()).collect(),
        })
    }

    fn fits(&mut self, bulk: &Bulk) -> bool {
        let radius = bulk.radius.max(0.05);
        let height = (bulk.height - STEP).max(2.0 * radius);
        let mut capsule = CapsuleShape3D::new_gd();
        capsule.set_radius(radius);
        capsule.set_height(height);
        let middle = bulk.feet + Vec3::Y * (STEP + height / 2.0);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&capsule);
        query.set_transform(Transform3D::IDENTITY.translated(to_godot(middle)));
        query.set_collision_mask(self.mask);
        query.set_exclude(&self.own);
        self.space
            .intersect_shape_ex(&query)
            .max_results(1)
            .done()
            .is_empty()
    }

    fn has_floor(&self, feet: Vec3) -> bool {
        self.hits([WAIST, -WAIST].map(|rise| feet + Vec3::Y * rise), None)
    }

    /// Whether no wall parts `place` from `to`, in a straight line or by way of `slot`.
    fn leads(&self, place: &Gd<Node3D>, slot: Vec3, to: Vec3) -> bool {
        let is_clear =
            |line: [Vec3; 2]| !self.hits(line.map(|end| end + Vec3::Y * WAIST), Some(place));
        let inside = origin_of(place);
        is_clear([inside, to]) || is_clear([inside, slot]) && is_clear([slot, to])
    }

    /// Whether anything lies on the line, but for characters and the furniture of `place`.
    fn hits(&self, line: [Vec3; 2], place: Option<&Gd<Node3D>>) -> bool {
        is_blocked(&self.body, line, self.mask, |collider| {
            id_of(collider) == id_of(&self.body)
                || place.is_some_and(|place| is_furniture_of(place, collider))
        })
    }
}
