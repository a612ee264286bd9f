//! Turning a frame's stride into the body's motion.

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use prowl_world::motion::{Destination, Shove, Situation};

use super::NavigationMover3D;
use super::frame::position;
use crate::engine::prelude::*;
use crate::world::motion::bump::bump_of;
use crate::world::motion::feelers_3d::Feelers;

impl NavigationMover3D {
    /// Radians to the left by which the body must turn to face along `direction`.
    pub(super) fn angle_to(&self, body: &Gd<Node3D>, direction: Vec3) -> f32 {
        if !is_present(body)
            || !(1e-4..f32::INFINITY).contains(&direction.with_y(0.0).length_squared())
        {
            return 0.0;
        }
        let front = to_core(direct(body).get_global_transform().basis.col_c())
            * if self.use_model_front { 1.0 } else { -1.0 };
        front
            .cross(direction)
            .y
            .atan2(front.with_y(0.0).dot(direction))
    }

    /// Turns for one frame, and returns the radians that are left between its front and `heading`.
    pub(super) fn turn(&self, body: &mut Gd<Node3D>, heading: Vec3, delta: f32) -> f32 {
        let most = self.turn_speed.max(0.0).to_radians() * delta;
        let angle = self.angle_to(
            body,
            self.errand
                .facing
                .map_or(heading, |point| point - position(body)),
        );
        let turn = angle.clamp(-most, most);
        if turn.abs() > 1e-4 {
            direct(body).global_rotate(Vector3::UP, turn.into());
        }
        if most == 0.0 || self.errand.facing.is_some() {
            0.0
        } else {
            angle - turn
        }
    }

    /// Walks along `direction`, by at most `limit` metres.
    pub(super) fn walk(
        &mut self,
        body: &mut Gd<Node3D>,
        (direction, limit): (Vec3, f32),
        now: &Situation,
        goal: Option<&Destination>,
        feelers: &mut Feelers,
    ) {
        let most = limit / now.delta;
        // A body that faces the wrong way goes slowly until it has turned.
        let share = (self.turn(body, direction, now.delta).cos() + 0.6).clamp(0.3, 1.0);
        self.momentum = (self.momentum + self.braking(now.delta))
            .min(now.speed * share)
            .min(most);
        let wanted = direction * self.momentum;
        let safe = self
            .navigator
            .as_ref()
            .and_then(|navigator| navigator.avoid(wanted));
        let velocity = self.errand.pilot.heed_avoidance(wanted, safe, now, feelers);
        let velocity = feelers.past_doors(velocity, now.delta);
        self.desired_velocity = to_godot(velocity);
        let velocity = match self.root_motion_speed() {
            Some(speed) => velocity.normalize_or_zero() * speed.min(most),
            None => velocity,
        };
        self.drive(body, velocity, feelers, now.delta);
        if let Some((bump, goal)) = self.bump.zip(goal)
            && goal.body.is_some_and(|(id, _)| id == bump.collider)
            && !feelers.is_fenced_off(bump.collider, goal.ground.with_y(bump.point.y))
        {
            self.errand.bump(bump.collider, now.bulk.feet, goal);
        }
    }

    /// With nowhere to go, the body still falls, turns when asked, and slows from a shove.
    pub(super) fn stand(&mut self, body: &mut Gd<Node3D>, feelers: &mut Feelers, delta: f32) {
        self.momentum = (self.momentum - self.braking(delta)).max(0.0);
        self.want_no_velocity();
        if self.errand.facing.is_some() {
            self.turn(body, Vec3::ZERO, delta);
        }
        self.drive(body, Vec3::ZERO, feelers, delta);
    }

    /// Stops the body, unless the game has just shoved it.
    pub(super) fn halt(&mut self) {
        self.want_no_velocity();
        if let Some(mut body) = self.driven_body() {
            let found = to_core(body.get_velocity());
            self.errand.shove.notice(found);
            body.set_velocity(to_godot(self.errand.shove.halt().with_y(found.y)));
        }
    }

    /// Takes the body's `velocity`, which a load has restored, for its own stride and not for a shove.
    pub(crate) fn take_as_own(&mut self, velocity: Vec3) {
        self.errand.shove = Shove::default();
        self.errand.shove.leave(velocity);
        self.momentum = velocity.with_y(0.0).length();
    }

    fn want_no_velocity(&mut self) {
        if std::mem::take(&mut self.desired_velocity) != Vector3::ZERO
            && let Some(navigator) = &self.navigator
        {
            navigator.avoid(Vec3::ZERO);
        }
    }

    /// Metres a second that the body gains or loses in a frame.
    fn braking(&self, delta: f32) -> f32 {
        self.acceleration.max(0.1) * delta
    }

    fn drive(&mut self, body: &Gd<Node3D>, walking: Vec3, feelers: &mut Feelers, delta: f32) {
        let Some(mut body) = self.driven_body() else {
            let body = body.as_a();
            self.bump = body.and_then(|body| bump_of(&body, to_godot(walking)));
            return;
        };
        if self.fall.is_hanging {
            return;
        }
        let mut velocity = self.errand.shove.blend(walking, self.braking(delta));
        if velocity != walking {
            velocity = feelers.past_doors(velocity, delta);
        }
        self.bump = self.legs.walk(
            &mut body,
            to_godot(velocity),
            self.step_height,
            feelers,
            delta,
        );
        self.errand
            .shove
            .leave(to_core(direct(&body).get_velocity()));
    }

    /// Metres a second that the animation covers.
    fn root_motion_speed(&self) -> Option<f32> {
        let source = self
            .root_motion_source
            .as_ref()
            .filter(|_| self.mode == Self::MODE_ROOT_MOTION)?;
        let delta = match source.get_callback_mode_process() {
            AnimationCallbackModeProcess::IDLE => source.get_process_delta_time(),
            _ => source.get_physics_process_delta_time(),
        };
        let track = source.get_root_motion_track();
        let root = source
            .get_node_or_null(&source.get_root_node())
            .filter(|_| !track.is_empty());
        let animated = root.and_then(|root| {
            root.try_get_node_as::<Node3D>(&track.get_concatenated_names().to_string())
        });
        let basis = animated.map_or(Basis::IDENTITY, |node| node.get_global_basis());
        Some(
            to_core(basis * source.get_root_motion_position())
                .with_y(0.0)
                .length()
                / (delta as f32).max(1e-4),
        )
    }
}
