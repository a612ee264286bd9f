//! Moves a `CharacterBody3D`: gravity, steps, and squeezing past other agents.

use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, KinematicCollision3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::scene::{id_of, node_of};
use crate::shapes::bulk_or_person;

/// Metres ahead at which a step's top is felt for.
const TREAD: f32 = 0.25;
/// Seconds for which a body on a step's edge counts as being on the ground.
const CLIMB_TIME: f32 = 0.3;
/// A body at rest checks its footing once in so many frames.
const RESTING_FRAMES: u8 = 15;

/// What a body ran into.
#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub normal: Vector3,
    pub collider: u64,
}

/// Another agent's body that this one is passing through.
struct Squeeze {
    other: u64,
    bodies: [Rid; 2],
    /// Metres apart at which they are solid to each other again.
    clearance: f32,
}

#[derive(Default)]
pub(super) struct Legs {
    /// Seconds left of a climb onto a step.
    climbing: f32,
    frames_at_rest: u8,
    squeezes: Vec<Squeeze>,
}

impl Legs {
    /// Moves `body` for one frame at a level `velocity`, and tells what stood in its way.
    pub fn walk(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        velocity: Vector3,
        step_height: f32,
        delta: f32,
    ) -> Option<Bump> {
        let was_grounded = body.is_on_floor() || self.climbing > 0.0;
        self.climbing -= delta;
        if velocity == Vector3::ZERO && self.can_rest(body) {
            return None;
        }
        let mut rise = body.get_velocity().y;
        if !body.is_on_floor()
            && body.get_motion_mode() == MotionMode::GROUNDED
            && !body.get_shape_owners().is_empty()
        {
            rise += body.get_gravity().y * delta;
        }
        body.set_velocity(velocity + Vector3::UP * rise);
        body.move_and_slide();
        if velocity == Vector3::ZERO {
            return None;
        }
        let bump = bump_of(body, velocity);
        if was_grounded && step_height > 0.0 {
            if bump.is_some_and(|bump| !moves_about(bump.collider))
                && step_up(body, velocity, step_height)
            {
                self.climbing = CLIMB_TIME;
                return None;
            }
            if self.climbing <= 0.0 && rise <= 0.0 && !body.is_on_floor() {
                step_down(body, step_height);
            }
        }
        bump
    }

    /// Lets two agents' bodies through each other until they are apart. Nothing else is sure to
    /// end a jam in a passage too narrow for both.
    pub fn squeeze_past(&mut self, body: &Gd<CharacterBody3D>, other: &Gd<CharacterBody3D>) {
        let bodies = [body.get_rid(), other.get_rid()];
        let mut server = PhysicsServer3D::singleton();
        server.body_add_collision_exception(bodies[0], bodies[1]);
        server.body_add_collision_exception(bodies[1], bodies[0]);
        let clearance = bulk_or_person(&body.clone().upcast()).radius
            + bulk_or_person(&other.clone().upcast()).radius
            + 0.2;
        self.squeezes.push(Squeeze {
            other: id_of(other),
            bodies,
            clearance,
        });
    }

    /// Makes the body solid again to those that it has got clear of.
    pub fn end_squeezes(&mut self, body: &Gd<Node3D>) {
        self.squeezes.retain(|squeeze| {
            let other = node_of::<Node3D>(squeeze.other).filter(|other| other.is_inside_tree());
            let goes_on = other.is_some_and(|other| {
                other
                    .get_global_position()
                    .distance_to(body.get_global_position())
                    < squeeze.clearance
            });
            if !goes_on {
                squeeze.end();
            }
            goes_on
        });
    }

    /// Has the body check its footing on the next frame, as it has been put somewhere else.
    pub fn wake(&mut self) {
        self.frames_at_rest = RESTING_FRAMES - 1;
    }

    /// Makes the body solid to everyone again, as it leaves the scene.
    pub fn leave(&mut self) {
        self.squeezes.drain(..).for_each(|squeeze| squeeze.end());
    }

    fn can_rest(&mut self, body: &Gd<CharacterBody3D>) -> bool {
        self.frames_at_rest = (self.frames_at_rest + 1) % RESTING_FRAMES;
        self.frames_at_rest != 0
            && body.is_on_floor()
            && body.get_velocity() == Vector3::ZERO
            && body.get_platform_velocity() == Vector3::ZERO
    }
}

impl Squeeze {
    fn end(&self) {
        let mut server = PhysicsServer3D::singleton();
        server.body_remove_collision_exception(self.bodies[0], self.bodies[1]);
        if node_of::<Node>(self.other).is_some() {
            server.body_remove_collision_exception(self.bodies[1], self.bodies[0]);
        }
    }
}

/// What most opposed `velocity` in the body's last slide, floors apart.
pub(super) fn bump_of(body: &Gd<CharacterBody3D>, velocity: Vector3) -> Option<Bump> {
    if body.is_on_floor_only() {
        return None;
    }
    let flattest = body.get_floor_max_angle().cos();
    let slides =
        (0..body.get_slide_collision_count()).filter_map(|index| body.get_slide_collision(index));
    let bumps = slides.flat_map(|slide| {
        (0..slide.get_collision_count()).map(move |index| Bump {
            normal: slide.get_normal_ex().collision_index(index).done(),
            collider: slide.get_collider_id_ex().collision_index(index).done(),
        })
    });
    let opposing = bumps.filter(|bump| bump.normal.y < flattest && bump.normal.dot(velocity) < 0.0);
    opposing.min_by(|a, b| a.normal.dot(velocity).total_cmp(&b.normal.dot(velocity)))
}

fn moves_about(collider: u64) -> bool {
    node_of::<CharacterBody3D>(collider).is_some() || node_of::<RigidBody3D>(collider).is_some()
}

fn sweep(
    body: &mut Gd<CharacterBody3D>,
    from: Transform3D,
    motion: Vector3,
) -> Option<Gd<KinematicCollision3D>> {
    let collision = KinematicCollision3D::new_gd();
    body.test_move_ex(from, motion)
        .collision(&collision)
        .done()
        .then_some(collision)
}

/// Lifts the body to the level of a step just ahead, if there is one.
fn step_up(body: &mut Gd<CharacterBody3D>, velocity: Vector3, step_height: f32) -> bool {
    let (start, up) = (body.get_global_transform(), Vector3::UP * step_height);
    let lift = sweep(body, start, up).map_or(up, |ceiling| ceiling.get_travel());
    let ahead = velocity.normalized_or_zero() * TREAD;
    let reach = sweep(body, start.translated(lift), ahead).map_or(ahead, |wall| wall.get_travel());
    if reach.length() < TREAD / 2.0 {
        return false;
    }
    let Some(landing) = sweep(body, start.translated(lift + reach), -lift) else {
        return false;
    };
    let rise = lift.y + landing.get_travel().y;
    // A round foot can perch on an edge that is higher than the foot itself.
    let is_low = landing.get_position().y - bulk_or_person(&body.clone().upcast()).feet.y
        <= step_height + 0.02;
    if rise < 0.01 || !is_low || landing.get_normal().y < body.get_floor_max_angle().cos() {
        return false;
    }
    body.set_global_position(start.origin + Vector3::UP * rise);
    // Rising, however slowly, keeps the body from snapping back to the floor.
    body.set_velocity(velocity + Vector3::UP * 0.3);
    true
}

/// Keeps the body on the stairs as it walks down them.
fn step_down(body: &mut Gd<CharacterBody3D>, step_height: f32) {
    let snap = body.get_floor_snap_length();
    body.set_floor_snap_length(step_height.max(snap));
    body.apply_floor_snap();
    body.set_floor_snap_length(snap);
}
