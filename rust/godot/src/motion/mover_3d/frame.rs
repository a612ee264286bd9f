//! One physics frame of a 3D mover. Signals are emitted only while the mover is unbound.

use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::prelude::*;
use prowl_core::motion::{Goal, Order, Progress, Situation, Stride};

use super::NavigationMover3D;
use crate::budgets::PATHS;
use crate::convert::{to_core, to_godot};
use crate::motion::errand::locate;
use crate::motion::legs::bump_of;
use crate::motion::navigator::Navigator;
use crate::scene::{child_of, node_of};

/// Seconds stalled against another agent after which the two squeeze past each other.
const SQUEEZE_AFTER: f32 = 0.4;
/// Metres from a followed node within which agents keep their distance, or a pack would merge.
const PACK_RADIUS: f32 = 3.0;

pub(super) fn position(body: &Gd<Node3D>) -> Vec3 {
    if body.is_inside_tree() {
        to_core(body.get_global_position())
    } else {
        Vec3::ZERO
    }
}

pub(super) fn run(mut this: Gd<NavigationMover3D>) {
    let delta = this.get_physics_process_delta_time() as f32;
    let mut mover = this.bind_mut();
    mover.clock += f64::from(delta);
    let (order, body) = (mover.errand.order(), mover.body());
    if let Some(advice) = order.and_then(|_| mover.missing_piece()) {
        if !std::mem::replace(&mut mover.has_warned, true) {
            godot_warn!("{} cannot move. {advice}", mover.base().get_path());
        }
        drop(mover);
        return finish(this, false);
    }
    let Some(mut body) = body.filter(|_| delta > 0.0) else {
        return;
    };
    mover.legs.end_squeezes(&body);
    if let Some(seconds) = mover.on_link {
        let is_late = seconds > mover.link_time.max(0.0);
        mover.on_link = (!is_late).then_some(seconds + delta);
        drop(mover);
        if is_late && order.is_some() {
            finish(this, false);
        }
    } else if mover.mode == NavigationMover3D::MODE_SCRIPT {
        mover.turn(&mut body, Vec3::ZERO, delta);
        drop(mover);
        hand_to_script(this, order);
    } else if let Some(order) = order {
        drop(mover);
        follow(this, body, order, delta);
    } else {
        mover.stand(&mut body, delta);
    }
}

pub(super) fn finish(mut this: Gd<NavigationMover3D>, has_arrived: bool) {
    this.bind_mut().end(if has_arrived {
        Progress::Arrived
    } else {
        Progress::Failed
    });
    this.emit_signal(if has_arrived { "arrived" } else { "failed" }, &[]);
}

fn follow(mut this: Gd<NavigationMover3D>, mut body: Gd<Node3D>, order: Order, delta: f32) {
    let Some(goal) = locate(order.goal) else {
        return finish(this, false);
    };
    let known = this
        .bind()
        .navigator
        .as_ref()
        .filter(|known| known.is_usable())
        .cloned();
    let mut navigator = known.unwrap_or_else(|| Navigator::of(&body));
    let mut mover = this.bind_mut();
    mover.navigator = Some(navigator.clone());
    let (serial, position) = (mover.errand.serial, position(&body));
    let wants_path = mover
        .errand
        .wants_path(position, goal, delta, || navigator.map_iteration());
    let is_postponed = wants_path && PATHS.refuses(body.instance_id(), || 1);
    mover.errand.walk.set_postponed(is_postponed);
    if wants_path && !is_postponed {
        drop(mover);
        let (path, mut links) = navigator.plan(&body, goal);
        if !this.has_connections("link_reached") {
            links.clear();
        }
        mover = this.bind_mut();
        if mover.errand.serial != serial || !navigator.is_usable() {
            return;
        }
        mover
            .errand
            .set_path(path, links.iter().map(|link| link.waypoint).collect(), goal);
        mover.links = links;
    }
    let speed = (mover.speed * order.pace).max(0.0);
    let now = Situation {
        position,
        goal,
        contact: mover.bump.map(|bump| to_core(bump.normal)),
        speed,
        delta,
    };
    match mover
        .errand
        .step(now, &body.clone().upcast(), || navigator.has_regions())
    {
        Stride::Go { direction, limit } => {
            if mover.errand.walk.is_dodging()
                && navigator.overhang(position + direction * 0.3) > 0.45
            {
                mover.errand.walk.dodge_back();
            }
            let mut velocity =
                to_godot(direction * mover.gather_speed(&mut body, direction, speed, delta));
            if order.via.is_none() && mover.errand.walk.stalled() < SQUEEZE_AFTER {
                velocity = navigator.avoid(velocity);
            }
            mover.walk(&body, velocity, limit, delta);
            if matches!(order.goal, Goal::Point(_)) || position.distance(goal) > PACK_RADIUS {
                mover.squeeze_if_jammed();
            }
        }
        Stride::Wait => mover.stand(&mut body, delta),
        Stride::Link(index) => {
            let link = mover.links[index];
            let Some(node) = node_of::<Node3D>(link.id) else {
                return;
            };
            mover.on_link = Some(0.0);
            mover.halt();
            drop(mover);
            this.emit_signal("link_reached", vslice![node, link.start, link.end]);
        }
        end @ (Stride::Arrived | Stride::Failed) => {
            drop(mover);
            finish(this, end == Stride::Arrived);
        }
    }
}

fn hand_to_script(mut this: Gd<NavigationMover3D>, order: Option<Order>) {
    let mut mover = this.bind_mut();
    let (current, speed) = (order.map(|_| mover.errand.serial), mover.speed);
    let previous = std::mem::replace(&mut mover.requested, current);
    drop(mover);
    let Some(order) = order else {
        if previous.is_some() {
            this.emit_signal("move_cancelled", &[]);
        }
        return;
    };
    if !this.has_connections("move_requested") {
        godot_warn!(
            "{} is in the Script mode. Connect a script to its move_requested signal.",
            this.get_path()
        );
        return finish(this, false);
    }
    let target = match order.goal {
        Goal::Point(point) => Some(to_godot(point).to_variant()),
        Goal::Node(id) => node_of::<Node>(id).map(|node| node.to_variant()),
    };
    match target {
        None => finish(this, false),
        Some(_) if previous == current => {}
        Some(target) => {
            this.emit_signal(
                "move_requested",
                vslice![
                    target,
                    order.within,
                    speed * order.pace,
                    order.via.is_some()
                ],
            );
        }
    }
}

impl NavigationMover3D {
    /// Radians to the left by which the body must turn to face along `direction`.
    pub(super) fn angle_to(&self, body: &Gd<Node3D>, direction: Vec3) -> f32 {
        if !body.is_inside_tree()
            || !(1e-4..f32::INFINITY).contains(&direction.with_y(0.0).length_squared())
        {
            return 0.0;
        }
        let front = to_core(body.get_global_basis().col_c())
            * if self.use_model_front { 1.0 } else { -1.0 };
        front
            .cross(direction)
            .y
            .atan2(front.with_y(0.0).dot(direction))
    }

    /// Turns for one frame, and returns the radians that are left between its front and `heading`.
    fn turn(&self, body: &mut Gd<Node3D>, heading: Vec3, delta: f32) -> f32 {
        let most = self.turn_speed.max(0.0).to_radians() * delta;
        let angle = self.angle_to(
            body,
            self.errand
                .facing
                .map_or(heading, |point| point - position(body)),
        );
        let turn = angle.clamp(-most, most);
        if turn.abs() > 1e-4 {
            body.global_rotate(Vector3::UP, turn);
        }
        if most == 0.0 || self.errand.facing.is_some() {
            0.0
        } else {
            angle - turn
        }
    }

    /// The speed for this frame. A body that faces the wrong way goes slowly until it has turned.
    fn gather_speed(
        &mut self,
        body: &mut Gd<Node3D>,
        direction: Vec3,
        speed: f32,
        delta: f32,
    ) -> f32 {
        let share = (self.turn(body, direction, delta).cos() + 0.6).clamp(0.3, 1.0);
        self.momentum = (self.momentum + self.acceleration.max(0.1) * delta).min(speed * share);
        self.momentum
    }

    fn walk(&mut self, body: &Gd<Node3D>, velocity: Vector3, limit: f32, delta: f32) {
        self.desired_velocity = velocity.limit_length(Some(limit / delta));
        self.bump = match self.driven_body() {
            Some(mut body) => {
                let velocity = match self.root_motion_speed() {
                    Some(speed) => velocity.normalized_or_zero() * speed.min(limit / delta),
                    None => self.desired_velocity,
                };
                self.legs.walk(&mut body, velocity, self.step_height, delta)
            }
            None => body
                .clone()
                .try_cast()
                .ok()
                .and_then(|body| bump_of(&body, velocity)),
        };
        if let Some(bump) = self.bump {
            self.errand.bump(bump.collider, position(body));
        }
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

    fn squeeze_if_jammed(&mut self) {
        let jam = self
            .bump
            .filter(|_| self.errand.walk.stalled() > SQUEEZE_AFTER);
        let other = jam.and_then(|bump| node_of::<CharacterBody3D>(bump.collider));
        let other = other.filter(|other| child_of::<Self>(&other.clone().upcast()).is_some());
        if let Some((other, body)) = other.zip(self.body().and_then(|body| body.try_cast().ok())) {
            self.legs.squeeze_past(&body, &other);
        }
    }

    /// With nowhere to go, the body still falls, turns when asked, and slows from a shove.
    fn stand(&mut self, body: &mut Gd<Node3D>, delta: f32) {
        let braking = self.acceleration.max(0.1) * delta;
        self.momentum = (self.momentum - braking).max(0.0);
        self.desired_velocity = Vector3::ZERO;
        if self.errand.facing.is_some() {
            self.turn(body, Vec3::ZERO, delta);
        }
        if let Some(mut body) = self.driven_body() {
            let shove = (body.get_velocity() * Vector3::new(1.0, 0.0, 1.0))
                .move_toward(Vector3::ZERO, braking);
            self.legs.walk(&mut body, shove, 0.0, delta);
        }
    }
}
