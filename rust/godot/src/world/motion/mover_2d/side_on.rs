//! A body that is seen from the side: it falls, walks and leaps.

use glam::{Vec2, Vec3Swizzles};
use godot::classes::{CharacterBody2D, ProjectSettings};
use prowl_world::motion::{Goal, Stride};
use prowl_world::platforms::{Action, Athlete, Blocker, Course, Motion, Runner, Stance, Target};

use super::{BRAKING, NavigationMover2D};
use crate::engine::prelude::*;
use crate::world::motion::colliders_2d::{SharedAtlas, corners_of, to_flat};
use crate::world::motion::errand::locate;
use crate::world::rig::animator::CharacterAnimator;

/// Seconds for which a measure of the body stands, and an answer about reach.
const MEMORY: f64 = 0.5;
/// The most metres a second at which a body falls.
const FASTEST_FALL: f32 = 60.0;
/// Metres a second of falling from which it shows, unless it ends a jump.
const NOTICEABLE_FALL: f32 = 3.0;
/// Radians by which the engine lets a floor be steeper than `floor_max_angle`.
const FLOOR_SLACK: f32 = 0.01;

/// What is known of the body.
#[derive(Clone)]
pub(super) struct Measures {
    /// On the mover's clock.
    taken_at: f64,
    atlas: SharedAtlas,
    /// From its origin to its feet.
    feet: Vec2,
    pub height: f32,
    /// Metres a second squared.
    gravity: f32,
}

#[derive(Default)]
pub(super) struct SideOn {
    pub runner: Runner,
    pub measures: Option<Measures>,
    blocker: Option<Blocker>,
    /// The side to which it slips off a character that it has come to stand on.
    slip: f32,
    /// The animation of its flight.
    flight: Option<&'static str>,
    /// When, from where, to where and how near reach was asked, and the answer.
    reach: Option<(f64, Vec2, Vec2, f32, bool)>,
}

/// Pixels a second squared, downwards.
pub(super) fn gravity_on(body: &Gd<CharacterBody2D>) -> f32 {
    let own = body.get_gravity();
    // A body has none until its first physics step.
    if own != Vector2::ZERO {
        return own.y;
    }
    let setting = |name| ProjectSettings::singleton().get_setting(name);
    let way = setting("physics/2d/default_gravity_vector").try_to::<Vector2>();
    let strength = setting("physics/2d/default_gravity").try_to_relaxed::<f32>();
    way.map_or(0.0, |way| way.y) * strength.unwrap_or(0.0)
}

impl NavigationMover2D {
    pub(super) fn measures(&mut self, body: &Gd<CharacterBody2D>) -> Measures {
        let taken_at = self.errand.clock;
        let known = self.side_on.measures.as_ref();
        if let Some(known) = known.filter(|known| taken_at - known.taken_at < MEMORY) {
            return known.clone();
        }
        let corners = corners_of(&body.clone().upcast());
        let extreme = |pick| corners.iter().copied().reduce(pick).unwrap_or_default();
        let (least, most) = (
            extreme(Vec2::min as fn(Vec2, Vec2) -> Vec2),
            extreme(Vec2::max),
        );
        let feet = Vec2::new(least.x.midpoint(most.x), most.y);
        let gravity = (gravity_on(body) / pixels_per_metre()).max(1.0);
        let athlete = Athlete {
            // Rounded, so that bodies which are alike have the same.
            shape: corners
                .iter()
                .map(|&at| ((at - feet) * 1024.0).round() / 1024.0)
                .collect(),
            speed: (self.speed / pixels_per_metre()).max(0.01),
            gravity,
            jump_height: self.jump_height,
            drop_height: self.drop_height,
            steepest: (body.get_floor_max_angle() + FLOOR_SLACK)
                .clamp(0.0, 1.4)
                .tan(),
        };
        let measures = Measures {
            taken_at,
            atlas: SharedAtlas::of(&body.clone().upcast(), athlete),
            feet,
            height: most.y - least.y,
            gravity,
        };
        self.side_on.measures.insert(measures).clone()
    }

    /// Asks about the platforms, given where the body's feet are, or will land.
    pub(crate) fn ask_platforms<R>(
        &mut self,
        question: impl FnOnce(&mut Course, Vec2) -> R,
    ) -> Option<R> {
        let body = self.body().filter(is_present)?.as_a::<CharacterBody2D>()?;
        let measures = self.measures(&body);
        let feet = (self.side_on.runner.landing())
            .unwrap_or_else(|| to_flat(body.get_global_position()) + measures.feet);
        Some(
            measures
                .atlas
                .ask(&body.upcast(), |course| question(course, feet)),
        )
    }

    /// From the body to where it will land, if it is in mid-leap.
    pub(crate) fn rest_of_leap(&self) -> Option<Vector2> {
        let rest = self.side_on.runner.landing()? - self.side_on.measures.as_ref()?.feet;
        Some(to_pixels(on_plane(rest)) - self.body().filter(is_present)?.get_global_position())
    }

    pub(super) fn is_at_side_on(&mut self, goal: Goal, within: f32) -> Option<bool> {
        let (point, runner) = (locate(goal)?.xz(), std::mem::take(&mut self.side_on.runner));
        let is_at = self.ask_platforms(|course, feet| runner.is_at(feet, point, within, course));
        self.side_on.runner = runner;
        is_at
    }

    pub(super) fn can_reach_side_on(&mut self, goal: Goal, within: f32) -> Option<bool> {
        let (point, now, known) = (locate(goal)?.xz(), self.errand.clock, self.side_on.reach);
        self.side_on.reach = self.ask_platforms(|course, feet| {
            let holds = |&(when, from, to, near, _): &(f64, Vec2, Vec2, f32, bool)| {
                now - when < MEMORY
                    && from.distance(feet) < 2.0
                    && to.distance(point) < 0.25
                    && near == within
            };
            let afresh = || {
                (
                    now,
                    feet,
                    point,
                    within,
                    course.can_reach(feet, point, within),
                )
            };
            known.filter(holds).unwrap_or_else(afresh)
        });
        self.side_on.reach.map(|(.., answer)| answer)
    }

    /// One physics frame.
    pub(super) fn run(mut this: Gd<Self>, mut body: Gd<CharacterBody2D>, delta: f32) -> Stride {
        let mut mover = this.bind_mut();
        let stride = mover.stride(&mut body, delta);
        let falling = to_flat(body.get_velocity()).y;
        let flight = match mover.side_on.flight {
            _ if body.is_on_floor() => None,
            _ if falling < 0.0 => Some("jump"),
            None if falling < NOTICEABLE_FALL => None,
            _ => Some("fall"),
        };
        let is_new = std::mem::replace(&mut mover.side_on.flight, flight) != flight;
        drop(mover);
        if let Some(animator) = is_new.then(|| component(&body, Among::Subtree)).flatten() {
            CharacterAnimator::fly(animator, flight);
        }
        stride
    }

    fn stride(&mut self, body: &mut Gd<CharacterBody2D>, delta: f32) -> Stride {
        let (measures, order) = (self.measures(body), self.errand.order());
        if !self.velocity_only {
            self.errand
                .shove
                .notice(to_metres(body.get_velocity()).with_z(0.0));
        }
        let now = Stance {
            feet: to_flat(body.get_global_position()) + measures.feet,
            is_grounded: body.is_on_floor(),
            speed: (self.speed * order.map_or(1.0, |order| order.pace)).max(0.0)
                / pixels_per_metre(),
            blocker: self.side_on.blocker,
            is_shoved: self.errand.shove.is_strong(),
            delta,
        };
        let target = order.and_then(|order| {
            Some(Target {
                point: locate(order.goal)?.xz(),
                within: order.within,
                patience: self.stuck_time.max(0.1),
            })
        });
        let runner = &mut self.side_on.runner;
        let step = |course: &mut Course| runner.step(&now, target.as_ref(), course);
        let (motion, stride) = match measures.atlas.ask(&body.clone().upcast(), step) {
            _ if order.is_some() && target.is_none() => (Motion::default(), Stride::Failed),
            Action::Go(motion) => (motion, Stride::Stand),
            Action::Arrived => (Motion::default(), Stride::Arrived),
            Action::Failed => (Motion::default(), Stride::Failed),
        };
        // The last inch of a walk, which may be backwards, does not turn it round.
        let ahead = self
            .side_on
            .runner
            .landing()
            .map(|landing| landing.x - now.feet.x);
        let ahead = ahead.map_or(motion.across, |ahead| ahead * now.speed * 4.0);
        self.way = Vector2::RIGHT
            * if ahead.abs() > 0.9 * now.speed {
                ahead
            } else {
                0.0
            };
        self.drive(body, motion, (&now, measures.gravity));
        self.feel(body, order.map(|order| order.goal));
        stride
    }

    fn drive(
        &mut self,
        body: &mut Gd<CharacterBody2D>,
        motion: Motion,
        (now, gravity): (&Stance, f32),
    ) {
        let (scale, pull) = (pixels_per_metre(), gravity * now.delta);
        let falling = match motion.launch {
            // Its speed in the middle of the frame, which keeps it on the arc.
            Some(launch) => pull / 2.0 - launch,
            // Its weight would hold a slow body back on a slope.
            None if now.is_grounded && motion.sinking.is_none() && body.get_velocity().y == 0.0 => {
                0.0
            }
            None => (body.get_velocity().y / scale + pull).min(FASTEST_FALL),
        };
        let walking = if motion.across == 0.0 {
            self.side_on.slip * now.speed / 2.0
        } else {
            motion.across
        };
        self.desired_velocity = Vector2::new(walking, falling) * scale;
        if let Some(seconds) = motion.sinking {
            // Past the margin within which the engine would put it back on top, whatever that is.
            body.global_translate(Vector2::DOWN * (1.0 + 60.0 * seconds));
        }
        if self.velocity_only {
            return;
        }
        let across = self
            .errand
            .shove
            .blend(Vec3::X * walking, BRAKING * now.delta)
            .x;
        body.set_velocity(Vector2::new(across, falling) * scale);
        // By default a body toils up slopes, and bounces down them.
        let (snap, is_even) = (
            body.get_floor_snap_length(),
            body.is_floor_constant_speed_enabled(),
        );
        body.set_floor_constant_speed_enabled(true);
        body.set_floor_snap_length(snap.max(1.0 + 1.5 * across.abs() * scale * now.delta));
        body.move_and_slide();
        body.set_floor_snap_length(snap);
        body.set_floor_constant_speed_enabled(is_even);
        self.errand
            .shove
            .leave(to_metres(body.get_velocity()).with_z(0.0));
    }

    /// Notes whom the body has run into.
    fn feel(&mut self, body: &mut Gd<CharacterBody2D>, goal: Option<Goal>) {
        (self.side_on.blocker, self.side_on.slip) = (None, 0.0);
        for index in 0..body.get_slide_collision_count() {
            let Some(collision) = body.get_slide_collision(index) else {
                continue;
            };
            let (id, normal) = (collision.get_collider_id(), collision.get_normal());
            let other = present::<CharacterBody2D>(id);
            if goal == Some(Goal::Node(id)) && normal.x.abs() > 0.7 {
                self.side_on.blocker = Some(Blocker::Goal);
            } else if let Some(other) = other.as_ref().filter(|_| normal.y < -0.7) {
                let aside = body.get_global_position().x - other.get_global_position().x;
                self.side_on.slip = aside.signum();
            } else if other.is_some() {
                self.side_on.blocker.get_or_insert(Blocker::Character);
            }
        }
    }
}
