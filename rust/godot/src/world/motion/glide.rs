//! Walking on open, level floor without `move_and_slide`, most of whose cost is its contact with that floor.
//!
//! On each frame the body is swept a little above the floor, where it touches nothing, and every few frames a
//! ray finds the floor ahead. Anything else is left to a slide.

use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{CharacterBody3D, KinematicCollision3D};

use super::feelers_3d::Feelers;
use super::floor::FixedFloor;
use crate::engine::prelude::*;

/// Metres by which the sweep clears the floor, besides the body's margin.
const LIFT: f32 = 0.01;
/// The most frames between two rays.
const FRAMES_TO_A_RAY: f32 = 6.0;
/// The upward part of the normal of a floor that is level.
const LEVEL: f32 = 0.9999;
/// The share by which the velocity may change. Only a slide sets the body's `get_real_velocity`.
const VEER: f32 = 0.1;

/// It lasts from one slide to the next.
pub(super) struct Glide {
    /// That of the slide, in metres a second.
    velocity: Vector3,
    /// The body's `safe_margin`, in metres.
    margin: f32,
    /// Where it left the body.
    position: Vector3,
    /// The floor that the last ray found, and the frames for which the body stays short of there.
    floor: Option<(FixedFloor, u8)>,
}

/// What all sweeps write their result to.
struct Swept(Gd<KinematicCollision3D>);

impl Default for Swept {
    fn default() -> Self {
        Self(KinematicCollision3D::new_gd())
    }
}

impl Glide {
    /// For a body that has just slid at a level `velocity`, if nothing but a still, level floor touched it.
    pub fn after_slide(body: &Gd<CharacterBody3D>, velocity: Vector3) -> Option<Self> {
        let is_free = body.is_on_floor_only()
            && body.get_floor_normal().y > LEVEL
            && body.get_platform_velocity() == Vector3::ZERO
            && !body.get_axis_lock(BodyAxis::LINEAR_X)
            && !body.get_axis_lock(BodyAxis::LINEAR_Z)
            && is_like(body.get_real_velocity(), velocity, VEER / 2.0);
        is_free.then(|| Self {
            velocity,
            margin: body.get_safe_margin(),
            position: direct(body).get_global_transform().origin,
            floor: None,
        })
    }

    /// Moves `body` for one frame, and gives where it was. `None` if it must slide.
    pub fn step(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        velocity: Vector3,
        feelers: &Feelers,
        delta: f32,
    ) -> Option<Vector3> {
        let (placed, motion) = (direct(body).get_global_transform(), velocity * delta);
        let is_left_alone = placed.origin == self.position && direct(body).get_velocity().y == 0.0;
        let goes_on = is_left_alone
            && is_like(velocity, self.velocity, VEER)
            && self.has_floor(to_core(motion), feelers)
            && self.is_clear(body, placed, motion);
        goes_on.then(|| {
            self.position += motion;
            direct(body).set_velocity(velocity);
            direct(body).set_global_position(self.position);
            // Under a parent that is turned or scaled, it does not come back the same.
            self.position = direct(body).get_global_transform().origin;
            placed.origin
        })
    }

    fn has_floor(&mut self, motion: Vec3, feelers: &Feelers) -> bool {
        if let Some((floor, frames @ 1..)) = &mut self.floor {
            *frames -= 1;
            return floor.is_unmoved();
        }
        // No gap that is wider than the body's radius lies between two rays.
        let frames = (feelers.bulk.radius / motion.length()).min(FRAMES_TO_A_RAY) as u8;
        let ahead = feelers.bulk.feet + motion * f32::from(frames);
        let (above, below) = (LIFT / 2.0, self.margin + LIFT);
        let hit = feelers.cast(ahead + Vec3::Y * 0.1, ahead - Vec3::Y * 0.1, false);
        let floor = hit
            .filter(|hit| {
                hit.normal.y > LEVEL && (-below..above).contains(&(hit.point.y - ahead.y))
            })
            .and_then(|hit| FixedFloor::of(hit.collider));
        self.floor = floor.zip(frames.checked_sub(1));
        self.floor.is_some()
    }

    fn is_clear(&self, body: &mut Gd<CharacterBody3D>, from: Transform3D, motion: Vector3) -> bool {
        let swept = global::<Swept>();
        let swept = &swept.borrow().0;
        let lifted = from.translated(Vector3::UP * (self.margin + LIFT));
        let sweep = body.test_move_ex(lifted, motion).collision(swept);
        // What has come to overlap the body from behind is no hit, but adds to its travel.
        !sweep.safe_margin(self.margin).done()
            && direct(swept).get_travel().distance_squared_to(motion) < 1e-8
    }
}

fn is_like(velocity: Vector3, other: Vector3, share: f32) -> bool {
    velocity.distance_squared_to(other) <= (other * share).length_squared()
}
