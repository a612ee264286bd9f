//! The `NavigationMover2D` class.

mod heading;

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, RigidBody2D};
use prowl_world::motion::{
    Collision, Destination, Goal, Order, Progress, Shove, Situation, Stride,
};

use self::heading::Heading;
use super::avoided::AvoidedDoors;
use super::errand::{Errand, order_from};
use super::feelers_2d::Feelers;
use super::mover::{dimension_mistake, report_dimension};
use super::navigator_2d::Navigator;
use super::routes::past_doors;
use super::shared::Map;
use crate::engine::prelude::*;
use crate::world::rooms::MOVERS;

/// Metres a second squared at which a knockback wears off.
const BRAKING: f32 = 20.0;

/// Walks its parent, seen from above, to where a tree or a script sends it.
///
/// Put it under a [CharacterBody2D]. It finds paths with the body's [NavigationAgent2D], and adds
/// one if there is none. A body with no mover gets one when its tree first moves it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NavigationMover2D {
    /// How fast the body walks.
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "px/s"))]
    #[var(set)]
    #[init(val = 120.0)]
    speed: f32,
    /// How it shows the way that the body faces. Sight follows the facing in every mode.
    #[export(enum = (Auto, Flip, Clips, Turn, Unseen))]
    #[var(set)]
    facing_mode: i32,
    /// The global direction that the body faces.
    #[export]
    #[var(get, set)]
    #[init(val = Vector2::RIGHT)]
    facing: Vector2,
    /// How fast the facing turns, or 0 for 540°/s. Above 0, [constant FACING_AUTO] turns the body itself.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
    #[var(set)]
    turn_speed: f32,
    /// How long it may make no headway before the move fails.
    #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    stuck_time: f32,
    /// Whether your controller moves the body, by [method get_desired_velocity].
    #[export]
    velocity_only: bool,
    pub(crate) errand: Errand,
    navigator: Option<Navigator>,
    /// What the body last ran into.
    contact: Option<Collision>,
    desired_velocity: Vector2,
    heading: Option<Heading>,
    /// Whether `facing` has been set, and the body has yet to be turned to it.
    has_new_facing: bool,
    base: Base<Node>,
}

number_setters!(NavigationMover2D {
    speed: f32,
    facing_mode: i32 in 0.0..=4.0,
    turn_speed: f32,
    stuck_time: f32,
});

#[godot_api]
impl INode for NavigationMover2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.base_mut().add_to_group(MOVERS);
                self.base_mut()
                    .set_physics_process_internal(!is_editor_hint());
            }
            NodeNotification::READY => report_dimension(&self.to_gd().upcast(), Dimension::Two),
            NodeNotification::EXIT_TREE => self.errand.leave(),
            NodeNotification::UNPARENTED => {
                self.navigator = None;
                self.heading.take().inspect(Heading::leave);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => step_unbound(self, Self::advance),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mistake = dimension_mistake(&self.to_gd().upcast(), Dimension::Two).or_else(|| {
            let is_loose = self.body().is_none();
            is_loose
                .then(|| "Put the NavigationMover2D directly under the body that it moves.".into())
        });
        mistake.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl NavigationMover2D {
    /// The first that suits the body of: turning if [member turn_speed] is set, clips, flipping and turning.
    #[constant]
    const FACING_AUTO: i32 = 0;
    /// Its sprites are mirrored while it faces left. As they stand in the scene, they face right.
    #[constant]
    const FACING_FLIP: i32 = 1;
    /// Clips such as `walk_left` are played, or an [AnimationTree]'s blend spaces are pointed.
    #[constant]
    const FACING_CLIPS: i32 = 2;
    /// The body is rotated, so that its +X is the front.
    #[constant]
    const FACING_TURN: i32 = 3;
    /// Nothing that shows is changed. Your script may read [member facing].
    #[constant]
    const FACING_UNSEEN: i32 = 4;

    /// The body has reached its target.
    #[signal]
    fn arrived();
    /// The target is unreachable or gone, or the body is stuck.
    #[signal]
    fn failed();

    /// Walks until it is [param within] so many pixels of [param target], or touches it. The target is a
    /// global position, or a node to follow.
    #[func]
    fn move_to(&mut self, target: Variant, #[opt(default = 4.0)] within: f32) {
        let call = Call::on(&self.to_gd(), "move_to");
        if let Some(order) = call.and_then(|call| order_from(call, &target, within)) {
            let within = order.within / pixels_per_metre();
            self.start(Order { within, ..order });
        }
    }

    /// Calls off the move, and stops the body.
    #[func]
    pub(crate) fn stop(&mut self) {
        self.end(Progress::Idle);
    }

    /// Whether a move is under way.
    #[func]
    fn is_moving(&self) -> bool {
        self.errand.order().is_some()
    }

    /// The velocity that the body should have now.
    #[func]
    fn get_desired_velocity(&self) -> Vector2 {
        self.desired_velocity
    }

    /// Puts the body at a global position, and calls off the move.
    #[func(gd_self)]
    pub(crate) fn teleport(mut this: Gd<Self>, position: Vector2) {
        let body = Call::in_scene(&this, "teleport").and_then(|call| {
            let body = this.bind().body();
            let need = format_args!("`position` to be finite, not {position}");
            call.require(is_position(from_plane(position)), need)?;
            call.require(body.is_some(), "the mover to be directly under a Node2D")?;
            body
        });
        let Some(mut body) = body else { return };
        let mut mover = this.bind_mut();
        mover.stop();
        mover.errand.forget_place();
        mover.errand.avoided = AvoidedDoors::default();
        drop(mover);
        body.set_global_position(position);
        body.reset_physics_interpolation();
    }

    /// Gets [member facing].
    #[func]
    fn get_facing(&self) -> Vector2 {
        let is_live = !self.has_new_facing && !is_editor_hint() && is_main_thread();
        match (
            is_live.then(|| self.body()).flatten().filter(is_present),
            &self.heading,
        ) {
            (Some(body), Some(heading)) => heading.front(&body),
            _ => self.facing,
        }
    }

    /// Sets [member facing]. The body is turned to it on the next physics frame, all the way.
    #[func]
    fn set_facing(&mut self, direction: Vector2) {
        let is_valid = is_position(from_plane(direction)) && direction.try_normalized().is_some();
        let rule = format_args!("a direction, not {direction}");
        if accepts(&self.to_gd(), "facing", is_valid, rule) {
            (self.facing, self.has_new_facing) = (direction, true);
        }
    }
}

impl NavigationMover2D {
    pub(crate) fn start(&mut self, order: Order) {
        self.errand.start(order, self.stuck_time);
    }

    /// Whether a walk to `goal` would have arrived already.
    pub(crate) fn is_at(&self, goal: Goal, within: f32) -> bool {
        self.body().filter(is_present).is_some_and(|body| {
            let feelers = Feelers::new(&body);
            feelers
                .destination(goal, within)
                .is_some_and(|goal| self.errand.is_at(&feelers.bulk, &goal))
        })
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub(crate) fn can_reach(mut this: Gd<Self>, goal: Goal, within: f32) -> bool {
        let Some(body) = this.bind().body().filter(is_present) else {
            return false;
        };
        let (navigator, mut feelers) = (Self::navigator(&mut this, &body), Feelers::new(&body));
        feelers.destination(goal, within).is_some_and(|goal| {
            feelers.sought = goal.body.map(|(id, _)| id);
            navigator.can_reach(&goal, &mut feelers)
        })
    }

    /// Turns the body towards `point`, and tells whether it now faces it as well as it ever will.
    pub(crate) fn face(&mut self, point: Vec3) -> bool {
        self.errand.facing = Some(point);
        self.body().filter(is_present).is_none_or(|body| {
            let heading = self.heading.get_or_insert_with(|| Heading::of(&body));
            heading.is_asked = true;
            heading.faces(&body, way_to(&body, point))
        })
    }

    /// The direction to save, unless the body's own transform tells it.
    pub(crate) fn saved_facing(&self) -> Option<Vector2> {
        let shown = || self.heading.as_ref()?.facing.direction.get();
        self.has_new_facing.then_some(self.facing).or_else(shown)
    }

    /// Takes what a load has restored. The body's `velocity` is its own stride, and no shove.
    pub(crate) fn restore(mut this: Gd<Self>, facing: Option<Vector2>, velocity: Vec3) {
        let mut mover = this.bind_mut();
        mover.errand.shove = Shove::default();
        mover.errand.shove.leave(velocity);
        mover.heading.iter_mut().for_each(Heading::forget);
        (mover.facing, mover.has_new_facing) = (facing.unwrap_or(Vector2::RIGHT), facing.is_some());
        drop(mover);
        Self::turn(this, 0.0);
    }

    fn body(&self) -> Option<Gd<Node2D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn driven_body(&self) -> Option<Gd<CharacterBody2D>> {
        self.body().filter(|_| !self.velocity_only)?.as_a()
    }

    fn end(&mut self, progress: Progress) {
        if progress == Progress::Failed {
            let bumped = self.contact.map(|contact| contact.collider);
            self.errand
                .avoided
                .blame(self.errand.pilot.blocker().or(bumped));
        }
        self.errand.end(progress);
        self.want(Vec3::ZERO);
        if let Some(mut body) = self.driven_body() {
            self.errand.shove.notice(to_metres(body.get_velocity()));
            body.set_velocity(to_pixels(self.errand.shove.halt()));
        }
    }

    /// Notes the velocity that the body should have, and gives what the engine's avoidance allows.
    fn want(&mut self, velocity: Vec3) -> Option<Vec3> {
        self.desired_velocity = to_pixels(velocity);
        self.navigator.as_ref()?.avoid(velocity)
    }

    fn navigator(this: &mut Gd<Self>, body: &Gd<Node2D>) -> Navigator {
        let known = this.bind_mut().navigator.take();
        let navigator = Navigator::of(body, known);
        this.bind_mut().navigator = Some(navigator.clone());
        navigator
    }

    fn advance(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        Self::turn(this.clone(), delta);
        if !is_present(&this) {
            return;
        }
        let mut mover = this.bind_mut();
        mover.errand.clock += f64::from(delta);
        let (order, body) = (mover.errand.order(), mover.body());
        let body = body.filter(|_| mover.velocity_only || mover.driven_body().is_some());
        drop(mover);
        let stride = match body {
            _ if delta <= 0.0 => return,
            Some(body) => Self::follow(this.clone(), body, delta),
            None if order.is_none() => return,
            None => {
                godot_warn!(
                    "{} cannot move. Put it directly under a CharacterBody2D.",
                    this.get_path()
                );
                Stride::Failed
            }
        };
        let (progress, signal) = match stride {
            Stride::Arrived => (Progress::Arrived, "arrived"),
            Stride::Failed => (Progress::Failed, "failed"),
            _ => return,
        };
        this.bind_mut().end(progress);
        this.emit_signal(signal, &[]);
    }

    fn follow(mut this: Gd<Self>, body: Gd<Node2D>, delta: f32) -> Stride {
        let mut feelers = Feelers::new(&body);
        let now = this.bind_mut().situation(&body, &feelers, delta);
        let order = this.bind().errand.order();
        let is_idle = this.bind().errand.pilot.is_idle();
        let goal = order.and_then(|order| feelers.destination(order.goal, order.within));
        if order.is_some() && goal.is_none() {
            return Stride::Failed;
        }
        let mut navigator = (!is_idle).then(|| Self::navigator(&mut this, &body));
        feelers.sought = goal.and_then(|goal| goal.body).map(|(id, _)| id);
        feelers.confined_to = this.bind().errand.confined_to.clone();
        feelers.map = navigator.as_ref().and_then(Navigator::map);
        if let Some((navigator, goal)) = navigator.as_mut().zip(goal)
            && this
                .bind_mut()
                .errand
                .wants_path(now.bulk.feet, goal.ground, navigator.map_state())
        {
            let serial = this.bind().errand.serial;
            let way = navigator.plan(&goal, &mut feelers);
            if !is_present(&this) || this.bind().errand.serial != serial || !navigator.is_usable() {
                return Stride::Stand;
            }
            this.bind_mut()
                .errand
                .pilot
                .set_path(way, now.bulk.feet, goal.ground);
        }
        let obstacles = navigator
            .as_ref()
            .map_or_else(Vec::new, |navigator| navigator.obstacles(&body, &now.bulk));
        let mut mover = this.bind_mut();
        let stride = mover
            .errand
            .step(&now, goal.as_ref(), &obstacles, &mut feelers);
        let wanted = match stride {
            Stride::Go { direction, limit } => direction * now.speed.min(limit / delta),
            Stride::Wait
                if mover
                    .errand
                    .gives_up(&body.upcast(), || navigator?.lack_of_navmesh()) =>
            {
                return Stride::Failed;
            }
            _ => Vec3::ZERO,
        };
        let safe = mover.want(wanted).filter(|_| wanted != Vec3::ZERO);
        let velocity = mover
            .errand
            .pilot
            .heed_avoidance(wanted, safe, &now, &mut feelers);
        let velocity = past_doors(&feelers.body(), &now.bulk, velocity, delta);
        mover.walk(velocity, &now, goal.as_ref());
        stride
    }

    fn situation(&mut self, body: &Gd<Node2D>, feelers: &Feelers, delta: f32) -> Situation {
        self.errand.enter(|| Map::Flat, id_of(body));
        if let Some(driven) = self.driven_body() {
            self.errand.shove.notice(to_metres(driven.get_velocity()));
        }
        Situation {
            id: id_of(body),
            frame: physics_frame(),
            bulk: feelers.bulk,
            layers: feelers.layers.0,
            mask: feelers.layers.1,
            contact: self.contact,
            speed: (self.speed * self.errand.order().map_or(1.0, |order| order.pace)).max(0.0)
                / pixels_per_metre(),
            is_shoved: self.errand.shove.is_strong(),
            can_make_way: true,
            is_busy: self.errand.facing.is_some(),
            delta,
        }
    }

    fn walk(&mut self, walking: Vec3, now: &Situation, goal: Option<&Destination>) {
        (self.desired_velocity, self.contact) = (to_pixels(walking), None);
        if let Some(mut body) = self.driven_body() {
            let velocity = self.errand.shove.blend(walking, BRAKING * now.delta);
            body.set_velocity(to_pixels(velocity));
            if velocity != Vec3::ZERO {
                slide_from_above(&mut body);
            }
            self.errand.shove.leave(to_metres(body.get_velocity()));
        }
        let body = self.body().and_then(|body| body.as_a::<CharacterBody2D>());
        let Some(collision) = body
            .filter(|_| walking != Vec3::ZERO)
            .and_then(|body| body.get_last_slide_collision())
        else {
            return;
        };
        let collider = collision.get_collider_id();
        let loose = lookup::<RigidBody2D>(collider).filter(|thing| !thing.is_freeze_enabled());
        self.contact = Some(Collision {
            collider,
            is_loose: loose.is_some(),
        });
        if let Some(mut thing) = loose {
            let normal = from_plane(collision.get_normal());
            let state = (to_metres(thing.get_linear_velocity()), thing.get_mass());
            let placed = thing.get_global_transform();
            let has_room = |motion| !thing.test_move(placed, to_pixels(motion));
            let impulse = Shove::impulse((walking, normal), state, now.delta, has_room);
            thing
                .apply_central_impulse_ex()
                .impulse(to_pixels(impulse))
                .done();
        }
        if let Some(goal) = goal {
            self.errand.bump(collider, now.bulk.feet, goal);
        }
    }

    fn turn(mut this: Gd<Self>, delta: f32) {
        let mut mover = this.bind_mut();
        let Some(mut body) = mover.body().filter(is_present) else {
            return;
        };
        let mut heading = mover.heading.take().unwrap_or_else(|| Heading::of(&body));
        let (way, delta) = match (
            std::mem::take(&mut mover.has_new_facing),
            mover.errand.facing,
        ) {
            (true, _) => (mover.facing, f32::INFINITY),
            (false, Some(point)) => (way_to(&body, point), delta),
            (false, None) => (mover.desired_velocity, delta),
        };
        let settings = (mover.facing_mode, mover.turn_speed);
        drop(mover);
        heading.turn(&mut body, way, settings, delta);
        if this.is_instance_valid() {
            this.bind_mut().heading = Some(heading);
        }
    }
}

fn way_to(body: &Gd<Node2D>, point: Vec3) -> Vector2 {
    global_position(body.clone().upcast()).map_or(Vector2::ZERO, |here| to_pixels(point - here))
}

/// Godot's default mode is for a side view, where a wall below is a floor, and one beside stops all sliding.
fn slide_from_above(body: &mut Gd<CharacterBody2D>) {
    let mode = body.get_motion_mode();
    body.set_motion_mode(MotionMode::FLOATING);
    body.move_and_slide();
    body.set_motion_mode(mode);
}
