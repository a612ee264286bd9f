//! What a `CharacterBody3D` touches, and what it does to that if it is loose.

use godot::classes::{CharacterBody3D, KinematicCollision3D, RigidBody3D};
use godot::prelude::*;
use prowl_world::motion::Shove;

use super::feelers_3d::Feelers;
use super::floor_ray::is_small;
use crate::engine::convert::{to_core, to_godot};
use crate::engine::scene::lookup;
use crate::engine::shapes::bulk_of;

/// Kilograms up to which a prop is too unsteady to tread on.
const LIGHT: f32 = 40.0;
/// Metres of height up to which a prop is walked over, as a mat is.
const FLAT: f32 = 0.1;
/// Metres a second, on every other frame.
const SLIPPING_SPEED: f32 = 4.0;

/// What a body ran into.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub point: Vector3,
    pub normal: Vector3,
    pub collider: u64,
}

impl Bump {
    /// What it is, if a shove can move it.
    pub fn loose_body(&self) -> Option<Gd<RigidBody3D>> {
        lookup::<RigidBody3D>(self.collider).filter(|body| !body.is_freeze_enabled())
    }

    /// The same, unless it is large enough to ride on.
    pub fn prop(&self) -> Option<Gd<RigidBody3D>> {
        self.loose_body().filter(|_| is_small(self.collider))
    }

    /// Whether it is a prop that is kicked out of the way, and never trodden on.
    pub fn is_light(&self) -> bool {
        let light = self.prop().filter(|prop| prop.get_mass() <= LIGHT);
        light.is_some_and(|prop| bulk_of(&prop.upcast()).is_some_and(|bulk| bulk.height > FLAT))
    }

    /// Whether it is a light prop, or a character that is not as wide as a vehicle.
    pub fn is_no_floor(&self) -> bool {
        self.is_light()
            || lookup::<CharacterBody3D>(self.collider).is_some() && is_small(self.collider)
    }

    /// Pushes it for a frame, if it is loose, as a body does that walks at `velocity`.
    pub fn shove(&self, velocity: Vector3, delta: f32) {
        let Some(mut thing) = self.loose_body() else {
            return;
        };
        let push = (to_core(velocity), to_core(self.normal));
        let state = (to_core(thing.get_linear_velocity()), thing.get_mass());
        // Just off the floor, which it would otherwise catch on.
        let has_room = |motion| has_room(thing.clone(), 0.03, motion);
        let impulse = Shove::impulse(push, state, delta, has_room);
        thing.apply_central_impulse(to_godot(impulse));
    }

    /// Kicks it over whatever it has caught on.
    pub fn kick(&self, velocity: Vector3) {
        let Some(mut thing) = self.loose_body() else {
            return;
        };
        let has_room = |lift, motion| has_room(thing.clone(), lift, motion);
        if let Some((lift, flight)) = Shove::kick(to_core(velocity), to_core(self.normal), has_room)
        {
            // No impulse would lift it, against the friction of what it is pressed to.
            thing.move_and_collide(Vector3::UP * lift);
            thing.set_linear_velocity(to_godot(flight));
        }
    }

    /// The velocity that takes `body` off it. A prop goes the other way.
    pub fn slip_off(&self, body: &Gd<CharacterBody3D>, delta: f32) -> Vector3 {
        let under =
            lookup::<Node3D>(self.collider).map_or(self.point, |it| it.get_global_position());
        let away = to_core(body.get_global_position() - under).with_y(0.0);
        let velocity = to_godot(away.normalize_or(glam::Vec3::X) * SLIPPING_SPEED);
        self.shove(-velocity, delta);
        velocity
    }
}

/// Whether `thing` is free to make a move, once it is lifted by so many metres.
fn has_room(mut thing: Gd<RigidBody3D>, lift: f32, motion: glam::Vec3) -> bool {
    let lifted = thing.get_global_transform().translated(Vector3::UP * lift);
    !thing.test_move(lifted, to_godot(motion))
}

/// The light props that a body would touch, half its width farther along `velocity`.
pub(super) fn light_things_ahead(
    velocity: Vector3,
    feelers: &mut Feelers,
) -> impl Iterator<Item = Bump> {
    let feet = feelers.bulk.feet;
    let ahead = feet + to_core(velocity).normalize_or_zero() * feelers.bulk.radius;
    let things = feelers
        .colliders_at(ahead, 0.0)
        .into_iter()
        .filter_map(move |collider| {
            let point = lookup::<Node3D>(collider)?.get_global_position();
            Some(Bump {
                point,
                normal: to_godot(feet) - point,
                collider,
            })
        });
    things.filter(Bump::is_light)
}

pub(super) fn contacts_of(collision: Gd<KinematicCollision3D>) -> impl Iterator<Item = Bump> {
    (0..collision.get_collision_count()).map(move |index| Bump {
        point: collision.get_position_ex().collision_index(index).done(),
        normal: collision.get_normal_ex().collision_index(index).done(),
        collider: collision.get_collider_id_ex().collision_index(index).done(),
    })
}

/// What the body touched in its last slide.
pub(super) fn slides_of(body: &Gd<CharacterBody3D>) -> impl Iterator<Item = Bump> {
    let slides =
        (0..body.get_slide_collision_count()).filter_map(|index| body.get_slide_collision(index));
    slides.flat_map(contacts_of)
}

/// What the body stands on, which its slide does not tell when it has snapped down to that.
pub(super) fn underfoot(body: &mut Gd<CharacterBody3D>) -> impl Iterator<Item = Bump> + use<> {
    let (placed, collision) = (body.get_global_transform(), KinematicCollision3D::new_gd());
    let sweep = body
        .test_move_ex(placed, Vector3::DOWN * 0.05)
        .collision(&collision);
    let hits = sweep.recovery_as_collision(true).max_collisions(4).done();
    hits.then_some(collision).into_iter().flat_map(contacts_of)
}

/// What opposed `velocity` in the body's last slide, floors apart.
pub(super) fn bumps_of(
    body: &Gd<CharacterBody3D>,
    velocity: Vector3,
) -> impl Iterator<Item = Bump> {
    let flattest = body.get_floor_max_angle().cos();
    let contacts = (!body.is_on_floor_only()).then(|| slides_of(body));
    (contacts.into_iter().flatten())
        .filter(move |bump| bump.normal.y < flattest && bump.normal.dot(velocity) < 0.0)
}

/// What most opposed it.
pub(super) fn bump_of(body: &Gd<CharacterBody3D>, velocity: Vector3) -> Option<Bump> {
    bumps_of(body, velocity)
        .min_by(|a, b| a.normal.dot(velocity).total_cmp(&b.normal.dot(velocity)))
}
