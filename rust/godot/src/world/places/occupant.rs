//! Putting a body into a hiding place, keeping it there, and letting it out.

use godot::classes::{
    CapsuleShape2D, CapsuleShape3D, CharacterBody2D, CharacterBody3D, CollisionObject2D,
    CollisionObject3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D, RigidBody2D,
    RigidBody3D,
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
/// The share of a 2D body's size that must be free, so that it may stand on a floor or against a wall.
const SNUG: f32 = 0.9;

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
    /// Of a 2D body, which would be drawn over the place.
    #[serde(default)]
    was_visible: bool,
}

impl Held {
    pub fn of(body: &Spatial, place: Vec3) -> Self {
        let node = body.node();
        let [layer, mask] = layers_of(&node).unwrap_or_default();
        Self {
            layer,
            mask,
            came_from: Some(body.bulk_or_person().feet - place),
            was_stepping: node.is_physics_processing(),
            was_frozen: is_rigid(&node) && node.get("freeze").booleanize(),
            was_visible: matches!(body, Spatial::Two(body) if body.is_visible()),
        }
    }

    /// Makes `body` like that again. In 2D that may run scripts.
    pub fn restore(self, body: &Spatial) {
        let mut node = body.node();
        if layers_of(&node).is_some() {
            node.set("collision_layer", &self.layer.to_variant());
            node.set("collision_mask", &self.mask.to_variant());
        }
        if is_rigid(&node) {
            node.set("freeze", &self.was_frozen.to_variant());
        }
        node.set_physics_process(self.was_stepping);
        if let Spatial::Two(mut body) = body.clone() {
            body.set_visible(self.was_visible);
        }
    }
}

fn is_rigid(node: &Gd<Node>) -> bool {
    is::<RigidBody3D>(node) || is::<RigidBody2D>(node)
}

/// Its collision layer and mask, if it has any.
fn layers_of(node: &Gd<Node>) -> Option<[u32; 2]> {
    match_class! { node.clone(),
        solid @ CollisionObject3D => Some([solid.get_collision_layer(), solid.get_collision_mask()]),
        solid @ CollisionObject2D => Some([solid.get_collision_layer(), solid.get_collision_mask()]),
        _ => None,
    }
}

/// Keeps `body` still, with its feet at the origin of `place`, and out of everything's way.
pub(super) fn hold(body: &Spatial, place: &Spatial) {
    match_class! { body.node(),
        mut character @ CharacterBody3D => character.set_velocity(Vector3::ZERO),
        mut character @ CharacterBody2D => character.set_velocity(Vector2::ZERO),
        _ => {},
    }
    stand(body, place.origin());
    let inert = Held {
        was_frozen: true,
        ..Held::default()
    };
    inert.restore(body);
}

/// Turns a 3D `body` to look out of the front of `place`. A sprite may not bear turning.
pub(super) fn face_out(body: &Spatial, place: &Spatial) {
    if let Spatial::Three(mut body) = body.clone() {
        let own = -to_core(body.get_global_basis().col_c()).with_y(0.0);
        let turn = to_godot(own).signed_angle_to(to_godot(super::front_of(place)), Vector3::UP);
        if turn.is_finite() {
            body.global_rotate(Vector3::UP, turn);
        }
    }
    body.node().reset_physics_interpolation();
}

/// Stands `body` on the nearest free floor that no wall parts from `place`, clear of whoever has
/// found it. The last resort is where it came from.
pub(super) fn put_out(
    body: &Spatial,
    place: &Spatial,
    slot: Vec3,
    held: Held,
    finder: Option<Bulk>,
) {
    let (bulk, inside, probe) = (body.bulk_or_person(), place.origin(), Probe::new(body));
    let is_free = |&feet: &Vec3| {
        let there = Bulk { feet, ..bulk };
        finder.is_none_or(|finder| finder.level_gap(&there) > 0.0)
            && probe.as_ref().is_some_and(|probe| {
                probe.fits(&there) == Some(true)
                    && probe.has_floor(feet)
                    && probe.leads(place, slot, feet)
            })
    };
    let entrance = held.came_from.map(|offset| inside + offset);
    let entrance = entrance.filter(|feet| feet.is_finite());
    let free = ways_out(inside, slot)
        .chain(entrance.filter(|feet| feet.distance(inside) <= NEAR))
        .chain(ways_round(inside, slot))
        .find(is_free);
    stand(body, free.or(entrance).unwrap_or(slot));
    body.node().reset_physics_interpolation();
}

/// Whether no wall parts `body` from `slot`.
pub(super) fn has_way_to(body: &Spatial, slot: Vec3) -> bool {
    let line = [body.bulk_or_person().feet, slot].map(|end| end + Vec3::Y * WAIST);
    Probe::new(body).is_none_or(|probe| !probe.hits(line, None))
}

fn stand(body: &Spatial, feet: Vec3) {
    let shift = feet - body.bulk_or_person().feet;
    match body.clone() {
        _ if shift.length() <= 1e-4 => {}
        Spatial::Two(mut body) => body.global_translate(to_pixels(shift)),
        Spatial::Three(mut body) => body.global_translate(to_godot(shift)),
    }
}

/// Feels for what a body collides with.
struct Probe<'a> {
    body: &'a Spatial,
    mask: u32,
}

impl<'a> Probe<'a> {
    fn new(body: &'a Spatial) -> Option<Self> {
        let mask = layers_of(&body.node()).map_or(1, |[_, mask]| mask);
        body.can_be_probed().then_some(Self { body, mask })
    }

    fn fits(&self, bulk: &Bulk) -> Option<bool> {
        let (node, radius) = (self.body.node(), bulk.radius.max(0.05));
        let own =
            layers_of(&node).and_then(|_| node.clone().call("get_rid", &[]).try_to::<Rid>().ok());
        let own = Array::from_iter(own);
        let hits = match self.body {
            Spatial::Two(body) => {
                let mut capsule = CapsuleShape2D::new_gd();
                let sides = box_of_2d(body).map(|it| [it.a.length(), it.b.length()]);
                let [across, along] = sides
                    .unwrap_or([radius * pixels_per_metre(); 2])
                    .map(|half| half * SNUG);
                capsule.set_radius(across.max(0.5));
                capsule.set_height(2.0 * along.max(across).max(0.5));
                let mut query = PhysicsShapeQueryParameters2D::new_gd();
                query.set_shape(&capsule);
                query.set_transform(Transform2D::from_angle_origin(
                    body.get_global_rotation(),
                    to_pixels(bulk.feet),
                ));
                query.set_collision_mask(self.mask);
                query.set_exclude(&own);
                space_2d_of(&body.get_world_2d()?)?
                    .intersect_shape_ex(&query)
                    .max_results(1)
                    .done()
            }
            Spatial::Three(body) => {
                let height = (bulk.height - STEP).max(2.0 * radius);
                let mut capsule = CapsuleShape3D::new_gd();
                capsule.set_radius(radius);
                capsule.set_height(height);
                let middle = bulk.feet + Vec3::Y * (STEP + height / 2.0);
                let mut query = PhysicsShapeQueryParameters3D::new_gd();
                query.set_shape(&capsule);
                query.set_transform(Transform3D::IDENTITY.translated(to_godot(middle)));
                query.set_collision_mask(self.mask);
                query.set_exclude(&own);
                space_of(&body.get_world_3d()?)?
                    .intersect_shape_ex(&query)
                    .max_results(1)
                    .done()
            }
        };
        Some(hits.is_empty())
    }

    fn has_floor(&self, feet: Vec3) -> bool {
        self.body.dimension() == Dimension::Two
            || self.hits([WAIST, -WAIST].map(|rise| feet + Vec3::Y * rise), None)
    }

    /// Whether no wall parts `place` from `to`, in a straight line or by way of `slot`.
    fn leads(&self, place: &Spatial, slot: Vec3, to: Vec3) -> bool {
        let is_clear =
            |line: [Vec3; 2]| !self.hits(line.map(|end| end + Vec3::Y * WAIST), Some(place));
        let inside = place.origin();
        is_clear([inside, to]) || is_clear([inside, slot]) && is_clear([slot, to])
    }

    /// Whether anything lies on the line, but for characters and the furniture of `place`.
    fn hits(&self, line: [Vec3; 2], place: Option<&Spatial>) -> bool {
        is_blocked(self.body, line, self.mask, |collider| {
            id_of(collider) == self.body.id()
                || place.is_some_and(|place| is_furniture_of(place, collider))
        })
    }
}
