//! The `NavigationMover3D` class. What it does on each frame is in [`frame`].

mod driving;
mod fall;
mod frame;
mod links;
mod measures;

use std::rc::Rc;

use godot::classes::{AnimationMixer, CharacterBody3D};
use prowl_world::motion::{Manner, Order, Progress};

use self::fall::Fall;
use self::measures::Measures;
use super::avoided::AvoidedDoors;
use super::bump::Bump;
use super::errand::{Errand, order_from};
use super::legs::Legs;
use super::mover::{dimension_mistake, report_dimension};
use super::navigator_3d::Navigator;
use crate::engine::prelude::*;
use crate::world::facing::{Facing, facing_of};
use crate::world::rooms::MOVERS;

/// Walks its parent to where a tree or a script sends it.
///
/// Put it under a [CharacterBody3D]. It finds paths with the body's [NavigationAgent3D], and adds
/// one if there is none. It goes round what is in the way, gives way to other movers, jumps and
/// climbs links, and gives up when the target is unreachable or the body is stuck. A body with no mover gets one when its tree first moves it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NavigationMover3D {
    /// Who moves the body.
    #[export(enum = (Drive, VelocityOnly, RootMotion, Script))]
    #[var(set)]
    mode: i32,
    /// How fast the body walks.
    #[export(range = (0.1, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 3.5)]
    speed: f32,
    /// How quickly it gathers speed, and recovers from a knockback.
    #[export(range = (0.1, 100.0, 0.1, or_greater, suffix = "m/s²"))]
    #[var(set)]
    #[init(val = 20.0)]
    acceleration: f32,
    /// How fast it turns. At 0 the mover never turns it.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
    #[var(set)]
    #[init(val = 540.0)]
    turn_speed: f32,
    /// Whether the body's front is +Z, as an imported model's is, and not -Z.
    #[export]
    #[var(set)]
    use_model_front: bool,
    /// The highest step that it climbs. Godot's default bake joins floors that are up to about the default apart.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.45)]
    step_height: f32,
    /// How long it may make no headway before the move fails.
    #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    stuck_time: f32,
    /// How long the game may take over a link before the move fails.
    #[export(range = (0.1, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 10.0)]
    link_time: f32,
    /// The [AnimationTree] or [AnimationPlayer] whose root motion sets the speed in [constant MODE_ROOT_MOTION].
    #[export]
    #[var(get, set = assign_root_motion_source)]
    root_motion_source: Option<Gd<AnimationMixer>>,
    /// Its parent's id, if that is a 3D node.
    parent: Option<u64>,
    is_under_character: bool,
    pub(crate) errand: Errand,
    navigator: Option<Navigator>,
    legs: Legs,
    fall: Fall,
    measures: Measures,
    /// Where a leap put the body's feet on the last frame.
    leapt_to: Option<Vec3>,
    /// The leap whose animation is playing.
    shown_leap: Option<Manner>,
    /// Seconds for which the game has had the body on a link.
    on_link: Option<f32>,
    /// The serial number of the order that a script was last asked to carry out.
    requested: Option<u64>,
    bump: Option<Bump>,
    has_warned: bool,
    pub(crate) has_warned_of_height: bool,
    desired_velocity: Vector3,
    /// Metres a second. It outlives an order by a moment, so that the next one starts in stride.
    momentum: f32,
    /// Its body's, while it is in the scene tree.
    facing: Option<Rc<Facing>>,
    base: Base<Node>,
}

number_setters!(NavigationMover3D {
    mode: i32 in 0.0..=3.0,
    speed: f32,
    acceleration: f32,
    turn_speed: f32,
    step_height: f32,
    stuck_time: f32,
    link_time: f32,
});

node_setters!(NavigationMover3D {
    root_motion_source: AnimationMixer
});

#[godot_api]
impl INode for NavigationMover3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.base_mut().add_to_group(MOVERS);
                self.facing = self.body().map(|body| facing_of(id_of(&body)));
                self.set_use_model_front(self.use_model_front);
                self.base_mut()
                    .set_physics_process_internal(!is_editor_hint());
            }
            NodeNotification::EXIT_TREE => {
                if let Some(facing) = self.facing.take() {
                    facing.has_model_front.set(false);
                }
                self.errand.leave();
                self.legs.wake();
                self.fall.forget();
                self.measures = Measures::default();
            }
            NodeNotification::READY => report_dimension(&self.to_gd().upcast(), Dimension::Three),
            NodeNotification::PARENTED => {
                let parent = self.base().get_parent();
                self.is_under_character = parent.as_ref().is_some_and(is::<CharacterBody3D>);
                self.parent = parent.filter(is::<Node3D>).as_ref().map(id_of);
            }
            NodeNotification::UNPARENTED => (self.parent, self.navigator) = (None, None),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => frame::run(self),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mistake = dimension_mistake(&self.to_gd().upcast(), Dimension::Three);
        let mistake = mistake.or_else(|| self.missing_piece().map(String::from));
        mistake.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl NavigationMover3D {
    /// The mover moves the body, with gravity, and turns it.
    #[constant]
    const MODE_DRIVE: i32 = 0;
    /// Your controller moves the body, by [method get_desired_velocity].
    #[constant]
    const MODE_VELOCITY_ONLY: i32 = 1;
    /// The mover steers the body, at the speed of the root motion in [member root_motion_source].
    #[constant]
    const MODE_ROOT_MOTION: i32 = 2;
    /// Your script does all the moving. It hears [signal move_requested] and calls [method finish_move].
    #[constant]
    const MODE_SCRIPT: i32 = 3;

    /// The body has reached its target.
    #[signal]
    fn arrived();
    /// The target is unreachable or gone, or the body is stuck.
    #[signal]
    fn failed();
    /// The body stands at a link. If anything is connected to this, the mover lets go of the body
    /// until [method finish_link]; otherwise it walks, jumps, drops or climbs, as the link's shape suggests.
    #[signal]
    fn link_reached(link: Gd<Node3D>, start: Vector3, end: Vector3);
    /// In [constant MODE_SCRIPT]: take the body to [param target], a position or a node. [param straight]
    /// is true for the walk through a doorway, which needs no path.
    #[signal]
    fn move_requested(target: Variant, within: f32, speed: f32, straight: bool);
    /// In [constant MODE_SCRIPT]: the move is no longer wanted.
    #[signal]
    fn move_cancelled();

    /// Walks until it is [param within] so many metres of [param target], or touches it. The target is a
    /// global position, or a node to follow.
    #[func]
    fn move_to(&mut self, target: Variant, #[opt(default = 0.5)] within: f32) {
        let call = Call::on(&self.to_gd(), "move_to");
        if let Some(order) = call.and_then(|call| order_from(call, &target, within)) {
            self.start(order);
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

    /// The level velocity that the body should have now.
    #[func]
    fn get_desired_velocity(&self) -> Vector3 {
        self.desired_velocity
    }

    /// Puts the body at a global position, and calls off the move.
    #[func(gd_self)]
    pub(crate) fn teleport(mut this: Gd<Self>, position: Vector3) {
        let body = Call::in_scene(&this, "teleport").and_then(|call| {
            let body = this.bind().body();
            call.position("position", position)?;
            call.require(body.is_some(), "the mover to be directly under a Node3D")?;
            body
        });
        let Some(mut body) = body else { return };
        let mut mover = this.bind_mut();
        mover.stop();
        mover.legs.wake();
        mover.fall.forget();
        mover.errand.forget_place();
        mover.errand.avoided = AvoidedDoors::default();
        (mover.on_link, mover.momentum) = (None, 0.0);
        drop(mover);
        body.set_global_position(position);
        body.reset_physics_interpolation();
    }

    /// Sets [member use_model_front].
    #[func]
    fn set_use_model_front(&mut self, is_used: bool) {
        self.use_model_front = is_used;
        if let Some(facing) = &self.facing {
            facing.has_model_front.set(is_used);
        }
    }

    /// Gets [member root_motion_source].
    #[func]
    fn get_root_motion_source(&self) -> Option<Gd<AnimationMixer>> {
        living(&self.root_motion_source)
    }

    /// Hands the body back after [signal link_reached].
    #[func]
    fn finish_link(&mut self) {
        self.on_link = None;
        self.legs.wake();
        self.errand.forget_place();
    }

    /// In [constant MODE_SCRIPT]: reports how the requested move ended.
    #[func(gd_self)]
    fn finish_move(mut this: Gd<Self>, has_arrived: bool) {
        let mut mover = this.bind_mut();
        // An answer to a move that has since been called off is dropped.
        if mover.requested == Some(mover.errand.serial) {
            mover.requested = None;
            drop(mover);
            frame::finish(this, has_arrived);
        }
    }
}

impl NavigationMover3D {
    fn assign_root_motion_source(&mut self, node: Option<Gd<AnimationMixer>>) {
        self.root_motion_source = node;
    }

    /// The share of its speed at which a body with no order steps aside.
    const PACE_ASIDE: f32 = 0.7;

    pub(crate) fn start(&mut self, order: Order) {
        self.bump = self.bump.filter(|_| self.is_moving());
        self.errand.start(order, self.stuck_time);
    }

    /// Turns the body towards `point`, and tells whether it now faces it as well as it ever will.
    pub(crate) fn face(&mut self, point: Vec3) -> bool {
        self.errand.facing = Some(point);
        let turns = self.turn_speed > 0.0;
        self.body()
            .filter(|_| turns)
            .is_none_or(|body| self.angle_to(&body, point - frame::position(&body)).abs() < 0.2)
    }

    pub(crate) fn is_on_link(&self) -> bool {
        self.on_link.is_some() || self.errand.pilot.landing().is_some()
    }

    fn body(&self) -> Option<Gd<Node3D>> {
        lookup(self.parent?)
    }

    /// The body, if it is this node that moves it.
    fn driven_body(&self) -> Option<Gd<CharacterBody3D>> {
        let drives = !matches!(self.mode, Self::MODE_VELOCITY_ONLY | Self::MODE_SCRIPT);
        lookup(self.parent.filter(|_| drives)?)
    }

    fn end(&mut self, progress: Progress) {
        if progress == Progress::Failed {
            let bumped = self.bump.map(|bump| bump.collider);
            self.errand
                .avoided
                .blame(self.errand.pilot.blocker().or(bumped));
        }
        self.errand.end(progress);
        self.halt();
    }

    fn missing_piece(&self) -> Option<&'static str> {
        match self.mode {
            _ if self.parent.is_none() => {
                Some("Put the NavigationMover3D directly under the body that it moves.")
            }
            Self::MODE_VELOCITY_ONLY | Self::MODE_SCRIPT => None,
            _ if !self.is_under_character => Some(
                "Only a CharacterBody3D can be driven. Move any other node yourself, in the Velocity Only mode.",
            ),
            Self::MODE_ROOT_MOTION if self.get_root_motion_source().is_none() => {
                Some("Set Root Motion Source to the body's AnimationTree or AnimationPlayer.")
            }
            _ => None,
        }
    }
}
