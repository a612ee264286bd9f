//! The `NavigationMover2D` class.

mod heading;
mod side_on;
mod top_down;
mod view;

use godot::classes::CharacterBody2D;
use prowl_world::motion::{Collision, Goal, Order, Progress, Shove, Stride};

use self::heading::Heading;
use self::side_on::SideOn;
use self::view::Viewpoint;
use super::avoided::AvoidedDoors;
use super::errand::{Errand, order_from};
use super::feelers_2d::Feelers;
use super::mover::{dimension_mistake, report_dimension};
use super::navigator_2d::Navigator;
use crate::engine::prelude::*;
use crate::world::rooms::MOVERS;

/// Metres a second.
const USUAL_SPEED: f32 = 3.75;
/// Metres a second squared at which a knockback wears off.
const BRAKING: f32 = 20.0;

/// Walks its parent to where a tree or a script sends it, seen from above or from the side.
///
/// Put it under a [CharacterBody2D]. From above, it finds paths with the body's [NavigationAgent2D], and
/// adds one if there is none. From the side it needs no navigation: it applies gravity, and walks,
/// jumps and drops between the level's colliders. A body with no mover gets one when its tree first moves it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NavigationMover2D {
    /// How the level is seen.
    #[export(enum = (Auto, TopDown, SideOn))]
    #[var(set)]
    view: i32,
    /// How fast the body walks. The default is 3.75 m/s at the project's scale.
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "px/s"))]
    #[var(set)]
    #[init(val = USUAL_SPEED * pixels_per_metre())]
    speed: f32,
    /// From the side: the highest ledge that it jumps onto. At 0 it never jumps.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.5)]
    jump_height: f32,
    /// From the side: the farthest that it drops on purpose.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 10.0)]
    drop_height: f32,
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
    /// The way that the body is going, to turn to.
    way: Vector2,
    viewpoint: Viewpoint,
    side_on: SideOn,
    heading: Option<Heading>,
    /// Whether `facing` has been set, and the body has yet to be turned to it.
    has_new_facing: bool,
    base: Base<Node>,
}

number_setters!(NavigationMover2D {
    speed: f32,
    view: i32 in 0.0..=2.0,
    jump_height: f32 in 0.0..=1000.0,
    drop_height: f32,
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
            NodeNotification::EXIT_TREE => {
                self.errand.leave();
                self.side_on = SideOn::default();
                self.viewpoint = Viewpoint::known(self.viewpoint.is_side_on);
            }
            NodeNotification::UNPARENTED => {
                self.navigator = None;
                self.heading.take().inspect(Heading::leave);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => step_unbound(self, Self::advance),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mistake = dimension_mistake(&self.to_gd().upcast(), Dimension::Two);
        let mistake = mistake.or_else(|| self.missing_piece().map(String::from));
        mistake.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl NavigationMover2D {
    /// From the side if the level has no navigation, and the body is Grounded and has a floor to stand on.
    #[constant]
    const VIEW_AUTO: i32 = 0;
    /// From above. With no navigation, paths are found among the colliders.
    #[constant]
    const VIEW_TOP_DOWN: i32 = 1;
    /// From the side, with gravity.
    #[constant]
    const VIEW_SIDE_ON: i32 = 2;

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

    /// The velocity that the body should have now. From the side, that includes its jumps and its fall.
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
        mover.side_on.runner = Default::default();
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
    pub(crate) fn is_at(&mut self, goal: Goal, within: f32) -> bool {
        if self.is_side_on() {
            return self.is_at_side_on(goal, within) == Some(true);
        }
        self.body().filter(is_present).is_some_and(|body| {
            let feelers = Feelers::new(&body);
            feelers
                .destination(goal, within)
                .is_some_and(|goal| self.errand.is_at(&feelers.bulk, &goal))
        })
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub(crate) fn can_reach(mut this: Gd<Self>, goal: Goal, within: f32) -> bool {
        if this.bind_mut().is_side_on() {
            return this.bind_mut().can_reach_side_on(goal, within) == Some(true);
        }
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

    /// What is left of the present way over platforms.
    pub(super) fn leaps_ahead(&self) -> Vec<Vec3> {
        self.side_on
            .runner
            .waypoints_ahead()
            .into_iter()
            .map(on_plane)
            .collect()
    }

    /// The direction to save, unless the body's own transform tells it.
    pub(crate) fn saved_facing(&self) -> Option<Vector2> {
        let shown = || self.heading.as_ref()?.facing.direction.get();
        self.has_new_facing.then_some(self.facing).or_else(shown)
    }

    /// Takes what a load has restored. The body's `velocity` is its own stride, and no shove.
    pub(crate) fn restore(
        mut this: Gd<Self>,
        facing: Option<Vector2>,
        is_side_on: bool,
        velocity: Vec3,
    ) {
        let mut mover = this.bind_mut();
        if is_side_on && !mover.viewpoint.is_side_on {
            mover.viewpoint = Viewpoint::known(true);
        }
        let velocity = if mover.is_side_on() {
            velocity.with_z(0.0)
        } else {
            velocity
        };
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

    /// What keeps it even from turning the body, or from being the view that is asked for.
    fn missing_piece(&self) -> Option<&'static str> {
        match self.body() {
            None => Some("Put the NavigationMover2D directly under the body that it moves."),
            Some(body)
                if self.view == Self::VIEW_SIDE_ON && body.as_a::<CharacterBody2D>().is_none() =>
            {
                Some(
                    "Only a CharacterBody2D can be moved from the side. Put the mover directly under one.",
                )
            }
            Some(_) => None,
        }
    }

    fn end(&mut self, progress: Progress) {
        if progress == Progress::Failed {
            let bumped = self.contact.map(|contact| contact.collider);
            self.errand
                .avoided
                .blame(self.errand.pilot.blocker().or(bumped));
        }
        self.errand.end(progress);
        self.side_on.runner.stop();
        // From the side, it goes on falling.
        let kept = if self.viewpoint.is_side_on {
            Vector2::DOWN
        } else {
            Vector2::ZERO
        };
        let falling = self.desired_velocity * kept;
        self.want(Vec3::ZERO);
        (self.way, self.desired_velocity) = (Vector2::ZERO, falling);
        if let Some(mut body) = self.driven_body() {
            let found = body.get_velocity();
            self.errand.shove.notice(to_metres(found - found * kept));
            body.set_velocity(to_pixels(self.errand.shove.halt()) + found * kept);
        }
    }

    /// Notes the velocity that the body should have, and gives what the engine's avoidance allows.
    fn want(&mut self, velocity: Vec3) -> Option<Vec3> {
        self.desired_velocity = to_pixels(velocity);
        self.navigator.as_ref()?.avoid(velocity)
    }

    fn advance(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        this.bind_mut().keep_view();
        Self::turn(this.clone(), delta);
        if !is_present(&this) {
            return;
        }
        let mut mover = this.bind_mut();
        mover.errand.clock += f64::from(delta);
        let (order, body) = (mover.errand.order(), mover.body());
        let is_able =
            mover.driven_body().is_some() || mover.velocity_only && mover.missing_piece().is_none();
        let body = body.filter(|_| is_able);
        let (is_side_on, is_settling) = (mover.viewpoint.is_side_on, mover.viewpoint.is_settling());
        drop(mover);
        let stride = match body {
            _ if delta <= 0.0 => return,
            Some(_) if is_settling => return,
            Some(body) => match body.as_a().filter(|_| is_side_on) {
                Some(body) => Self::run(this.clone(), body, delta),
                None => Self::follow(this.clone(), body, delta),
            },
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
        if !is_present(&this) {
            return;
        }
        this.bind_mut().end(progress);
        this.emit_signal(signal, &[]);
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
            (false, None) => (mover.way, delta),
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
