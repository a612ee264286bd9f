//! Moves a `CharacterBody3D`: gravity, steps, and getting past what is loose.

use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{CharacterBody3D, KinematicCollision3D, RigidBody3D};
use prowl_world::motion::Clearance;

use super::bump::{Bump, bump_of, bumps_of, contacts_of, light_things_ahead, slides_of, underfoot};
use super::feelers_3d::Feelers;
use super::floor::FixedFloor;
use super::glide::Glide;
use crate::engine::prelude::*;

/// A body at rest checks its floor once in so many frames.
const RESTING_FRAMES: u8 = 15;
/// Seconds of shoving in vain after which a loose thing is kicked, or if it is heavy, stepped on.
const SHOVING_TIME: f32 = 0.2;
/// Seconds of getting nowhere after which a body kicks what lies ahead, as on the step that it must take.
const HELD_TIME: f32 = 0.5;
/// Seconds of being held by nothing after which a body is moved in spite of the engine.
const FROZEN_TIME: f32 = 0.15;
/// The most metres a second by which a body may mean to fall faster than it does.
const WEDGED_SPEED: f32 = 3.0;
/// Metres by which feet may be under their floor.
const SUNK: f32 = 0.02;

#[derive(Default)]
pub(super) struct Legs {
    /// Whether it is rolling over the edge of a step, which the engine takes for a wall.
    is_on_edge: bool,
    /// Seconds for which something loose has held it up.
    shoving: f32,
    /// Metres a second at which it slips off something that it has come to stand on.
    sliding_off: Vector3,
    /// Whether it touched a small loose thing on the last frame.
    touches_prop: bool,
    /// Metres a second at which the ground carries it.
    ground: Vector3,
    /// Where the body was as it began its last step, while it walks.
    last_start: Option<Vector3>,
    /// Seconds for which it has got nowhere.
    held: f32,
    /// Seconds for which the engine has held it still, with nothing in its way.
    frozen: f32,
    /// The still floor that it rests on, and the frames until it checks again.
    rest: Option<(FixedFloor, u8)>,
    glide: Option<Glide>,
}

impl Legs {
    /// Moves `body` for one frame at a level `velocity`, and tells what stood in its way.
    pub fn walk(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        velocity: Vector3,
        step_height: f32,
        feelers: &mut Feelers,
        delta: f32,
    ) -> Option<Bump> {
        if velocity == Vector3::ZERO && self.keeps_resting(body) {
            return None;
        }
        let glide = self.glide.as_mut().filter(|_| feelers.falls());
        if let Some(start) = glide.and_then(|glide| glide.step(body, velocity, feelers, delta)) {
            self.last_start = Some(start);
            return None;
        }
        self.glide = None;
        let velocity = velocity + std::mem::take(&mut self.sliding_off);
        let is_on_edge = std::mem::take(&mut self.is_on_edge) && velocity != Vector3::ZERO;
        let (mut rise, is_held_up) = (body.get_velocity().y, body.is_on_floor() || is_on_edge);
        let was_supported = feelers.falls() && is_held_up && rise <= 0.0;
        if feelers.falls() && !is_held_up {
            rise += body.get_gravity().y * delta;
        }
        if !self.touches_prop {
            self.ground = body.get_platform_velocity();
        }
        let start = body.get_global_position() + self.ground * delta;
        self.slide(body, velocity + Vector3::UP * rise, delta);
        check_fall(body);
        if was_supported && (velocity == Vector3::ZERO || self.touches_prop) {
            keep_out_of_floor(body, start.y, feelers);
        }
        let perch = self.check_footing(body, velocity == Vector3::ZERO);
        if velocity == Vector3::ZERO {
            self.sliding_off = perch.map_or(Vector3::ZERO, |perch| perch.slip_off(body, delta));
            self.rest = still_floor(body, feelers).filter(|_| perch.is_none());
            self.last_start = None;
            return None;
        }
        self.rest = None;
        let ramp = perch.filter(|perch| perch.is_light() && was_supported);
        let ramp = ramp.filter(|_| body.get_global_position().y > start.y + 0.002);
        if ramp.is_some() {
            body.set_global_position(start);
        }
        let bump = ramp.or_else(|| bump_of(body, velocity));
        let hold = self.hold(start, velocity, bump, delta);
        self.held = hold.map_or(0.0, |_| self.held + delta);
        if self.held > HELD_TIME {
            self.held = 0.0;
            light_things_ahead(velocity, feelers).for_each(|thing| thing.kick(velocity));
        }
        if self.frozen > FROZEN_TIME {
            work_free(body, velocity * delta, feelers);
        }
        let done = (body.get_global_position() - start).dot(velocity)
            / (velocity.length_squared() * delta);
        let loose = bump.and_then(|bump| bump.loose_body());
        let is_light = bump.is_some_and(|bump| bump.is_light());
        self.shoving = if loose.is_some() && (done < 0.5 || is_on_edge && !is_light) {
            self.shoving + delta
        } else {
            (self.shoving - delta).max(0.0)
        };
        match bump {
            Some(bump) if is_light && self.shoving > SHOVING_TIME => {
                self.shoving = 0.0;
                bump.kick(velocity);
            }
            Some(bump) if is_light || !is_on_edge => bump.shove(velocity, delta),
            _ => {}
        }
        let is_step = |bump: Bump| match loose {
            // One that tumbles would throw the body off.
            Some(thing) => {
                self.shoving > SHOVING_TIME && thing.get_angular_velocity().length() < 1.0
            }
            None => {
                lookup::<CharacterBody3D>(bump.collider).is_none()
                    && meets_step(body, velocity, step_height, feelers)
            }
        };
        if was_supported && done < 0.9 && bump.is_some_and(is_step) {
            let motion = velocity * delta * (1.0 - done.max(0.0));
            if step_up(body, motion, step_height, feelers) {
                self.is_on_edge = true;
                body.set_velocity(velocity);
                return hold;
            }
        }
        if was_supported && !body.is_on_floor() {
            self.is_on_edge = step_down(body, step_height, feelers);
        }
        let is_troubled = self.is_on_edge || self.touches_prop || self.shoving > 0.0;
        if feelers.is_among_many && !is_troubled && bump.or(hold).or(perch).is_none() {
            self.glide = Glide::after_slide(body, velocity);
        }
        bump.or(hold)
    }

    /// Slides at `velocity`. The engine takes whatever the body touches for a platform, so a box that
    /// flies off would take the body along. While it touches one, it keeps the ground's velocity instead.
    fn slide(&mut self, body: &mut Gd<CharacterBody3D>, velocity: Vector3, delta: f32) {
        body.set_velocity(velocity);
        if !self.touches_prop {
            body.move_and_slide();
            return;
        }
        if self.ground != Vector3::ZERO {
            body.move_and_collide(self.ground * delta);
        }
        let layers = (
            body.get_platform_floor_layers(),
            body.get_platform_wall_layers(),
        );
        body.set_platform_floor_layers(0);
        body.set_platform_wall_layers(0);
        body.move_and_slide();
        body.set_platform_floor_layers(layers.0);
        body.set_platform_wall_layers(layers.1);
    }

    /// Notes what the body has come to touch, and gives what it must not stand on, if it does.
    fn check_footing(&mut self, body: &mut Gd<CharacterBody3D>, is_still: bool) -> Option<Bump> {
        let mut touched: Vec<Bump> = slides_of(body).collect();
        let is_prop = |bump: &Bump| bump.prop().is_some();
        let is_doubtful = is_still || self.touches_prop || touched.iter().any(is_prop);
        if body.is_on_floor() && (is_doubtful || body.get_platform_velocity() != Vector3::ZERO) {
            touched.extend(underfoot(body));
        }
        self.touches_prop = touched.iter().any(is_prop);
        let flattest = body.get_floor_max_angle().cos();
        (touched.into_iter()).find(|bump| bump.normal.y >= flattest && bump.is_no_floor())
    }

    /// What holds a body that began this step at `start`, if its last got it nowhere. The engine can
    /// hold a body still with no `bump` to show for it, or push it back off a step.
    fn hold(
        &mut self,
        start: Vector3,
        velocity: Vector3,
        bump: Option<Bump>,
        delta: f32,
    ) -> Option<Bump> {
        let least = 0.1 * velocity.length_squared() * delta;
        let last = self.last_start.replace(start);
        let is_held = last.is_some_and(|last| (start - last).dot(velocity) < least);
        let is_frozen = is_held && bump.is_none();
        self.frozen = if is_frozen { self.frozen + delta } else { 0.0 };
        is_held.then(|| {
            bump.unwrap_or(Bump {
                point: start,
                normal: -velocity.normalized(),
                collider: 0,
            })
        })
    }

    /// Has the body check its floor on the next frame, as it has been put somewhere else.
    pub fn wake(&mut self) {
        (self.rest, self.glide, self.is_on_edge) = (None, None, false);
    }

    /// Whether something holds the body up.
    pub fn is_supported(&self, body: &Gd<CharacterBody3D>) -> bool {
        direct(body).is_on_floor() || self.is_on_edge
    }

    fn keeps_resting(&mut self, body: &Gd<CharacterBody3D>) -> bool {
        let Some((floor, frames)) = &mut self.rest else {
            return false;
        };
        *frames = frames.saturating_sub(1);
        *frames > 0 && direct(body).get_velocity() == Vector3::ZERO && floor.is_unmoved()
    }
}

/// The engine frees a body from what is thrown into it by the shortest way, which may be into the floor.
fn keep_out_of_floor(body: &mut Gd<CharacterBody3D>, former_height: f32, feelers: &Feelers) {
    let position = body.get_global_position();
    let drop = former_height - position.y;
    if drop > SUNK {
        let feet = feelers.bulk.feet + to_core(body.get_position_delta());
        let floor = feelers.floor_under(feet.with_y(feet.y + drop), drop - SUNK);
        if let Some(floor) = floor {
            body.set_global_position(position + Vector3::UP * drop.min(floor.y - feet.y));
        }
    }
}

/// Keeps a body that is wedged off the floor from gathering speed, which would drive it into the floor once it is free.
fn check_fall(body: &mut Gd<CharacterBody3D>) {
    let mut velocity = body.get_velocity();
    if velocity.y < -WEDGED_SPEED && body.get_slide_collision_count() > 0 {
        let fallen = body.get_real_velocity().y.min(0.0);
        velocity.y = velocity.y.max(fallen - WEDGED_SPEED);
        body.set_velocity(velocity);
    }
}

/// The floor under a body that stands, unless that is of a kind that can start to move.
fn still_floor(body: &Gd<CharacterBody3D>, feelers: &Feelers) -> Option<(FixedFloor, u8)> {
    let is_still = body.is_on_floor() && body.get_platform_velocity() == Vector3::ZERO;
    let floor = FixedFloor::of(is_still.then(|| feelers.collider_underfoot())??)?;
    Some((floor, RESTING_FRAMES))
}

/// Puts the body `motion` farther on, if it is free to go there but for something loose that is wedged into it.
fn work_free(body: &mut Gd<CharacterBody3D>, motion: Vector3, feelers: &mut Feelers) {
    let (feet, knee) = (feelers.bulk.feet + to_core(motion), feelers.knee_height());
    let is_locked =
        body.get_axis_lock(BodyAxis::LINEAR_X) || body.get_axis_lock(BodyAxis::LINEAR_Z);
    let floor = feelers.floor(feet).filter(|_| !is_locked);
    if floor.is_some_and(|floor| feelers.clears_walls(floor, knee))
        && feelers.character_at(feet).is_none()
    {
        let position = body.get_global_position() + motion;
        body.set_global_position(position);
    }
}

/// Whether there is a low top behind anything that the body touches, or just ahead. A few rays
/// spare it the sweeps of a step wherever it only rubs a wall.
fn meets_step(
    body: &Gd<CharacterBody3D>,
    velocity: Vector3,
    step_height: f32,
    feelers: &Feelers,
) -> bool {
    let feet = feelers.bulk.feet;
    let ahead = feet + to_core(velocity).normalize_or_zero() * (feelers.bulk.radius + 0.1);
    let behind = bumps_of(body, velocity).map(|bump| to_core(bump.point - bump.normal * 0.03));
    behind.chain([ahead]).any(|point| {
        let highest = point.with_y(feet.y + step_height + 0.03);
        let top = feelers.floor_under(highest, step_height + 0.03);
        top.is_some_and(|top| top.y > feet.y + 0.005 && top.y < highest.y)
    })
}

/// How far the body would get from `from` along `motion`, and what it would hit.
fn sweep(
    body: &mut Gd<CharacterBody3D>,
    from: Transform3D,
    motion: Vector3,
) -> (Vector3, Option<Gd<KinematicCollision3D>>) {
    let collision = KinematicCollision3D::new_gd();
    match body.test_move_ex(from, motion).collision(&collision).done() {
        true => (collision.get_travel(), Some(collision)),
        false => (motion, None),
    }
}

/// Makes the rest of a frame's `motion` over a step: up, on and down. Tells whether there was one.
fn step_up(
    body: &mut Gd<CharacterBody3D>,
    motion: Vector3,
    step_height: f32,
    feelers: &mut Feelers,
) -> bool {
    let start = body.get_global_transform();
    let (lift, _) = sweep(body, start, Vector3::UP * step_height);
    let (mut reach, wall) = sweep(body, start.translated(lift), motion);
    // On stairs between walls, the body rubs one as it climbs.
    if let Some(wall) = wall {
        let normal = (wall.get_normal() * Vector3::new(1.0, 0.0, 1.0)).normalized_or_zero();
        let rest = motion - reach;
        reach += sweep(
            body,
            start.translated(lift + reach),
            rest - normal * rest.dot(normal),
        )
        .0;
    }
    if reach.dot(motion) < 0.2 * motion.length_squared() {
        return false;
    }
    let (fall, Some(landing)) = sweep(body, start.translated(lift + reach), Vector3::DOWN * lift.y)
    else {
        return false;
    };
    let shift = lift + reach + fall;
    // A round foot can perch on an edge that is higher than the foot itself.
    let floor = feelers
        .floor_under(feelers.bulk.feet, step_height)
        .unwrap_or(feelers.bulk.feet);
    let (edge, most) = (to_core(landing.get_position()), step_height + 0.02);
    // On short treads it meets the second riser while its middle is still short of the first.
    let tread = edge.midpoint(feelers.bulk.feet).with_y(edge.y);
    let is_low = edge.y - floor.y <= most || feelers.floor_under(tread, most).is_some();
    let is_level = landing.get_normal().y >= body.get_floor_max_angle().cos();
    let is_firm = !contacts_of(landing.clone()).any(|bump| bump.is_light());
    if shift.y < 0.001 || !is_low || !is_firm || !(is_level || is_edge(&landing, feelers)) {
        return false;
    }
    body.set_global_position(start.origin + shift);
    true
}

/// Keeps the body on the stairs as it walks down them. Tells whether there was a step.
fn step_down(body: &mut Gd<CharacterBody3D>, step_height: f32, feelers: &mut Feelers) -> bool {
    let start = body.get_global_transform();
    let (fall, landing) = sweep(body, start, Vector3::DOWN * step_height);
    let is_level = |landing: &Gd<KinematicCollision3D>| {
        landing.get_normal().y >= body.get_floor_max_angle().cos()
    };
    if !landing.is_some_and(|landing| is_level(&landing) || is_edge(&landing, feelers)) {
        return false;
    }
    // A sweep that starts inside something loose can be thrown clear through the floor.
    let lowest = feelers.floor_under(
        feelers.bulk.feet + to_core(body.get_position_delta()),
        step_height + 0.5,
    );
    let feet = feelers.bulk.feet.y + body.get_position_delta().y + fall.y;
    if lowest.is_some_and(|floor| feet < floor.y - 0.05) {
        return false;
    }
    body.set_global_position(start.origin + fall);
    body.apply_floor_snap();
    true
}

/// Whether the body would rest on the edge of a floor, and not on a slope too steep or a head.
fn is_edge(landing: &Gd<KinematicCollision3D>, feelers: &mut Feelers) -> bool {
    let point = to_core(landing.get_position());
    let outward = to_core(landing.get_normal()).with_y(0.0);
    let is_loose = lookup::<RigidBody3D>(landing.get_collider_id()).is_some();
    // From only just above, so that the next step or a shelf is not taken for it.
    let behind = point - outward.normalize_or_zero() * 0.03 - glam::Vec3::Y * 0.4;
    is_loose
        || feelers
            .floor(behind)
            .is_some_and(|top| (top.y - point.y).abs() < 0.06)
}
