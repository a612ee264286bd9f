//! The order that a mover is carrying out, in 2D or 3D.

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use prowl_core::blackboard::NodeRef;
use prowl_core::motion::{Goal, Order, Progress, Situation, Stride, Walk, is_near};

use crate::checks::{AMOUNT, Call, is_position};
use crate::convert::to_core;
use crate::scene::{id_of, node_of};

/// Seconds between looks at whether the navmesh has changed.
const MAP_CHECK_INTERVAL: f32 = 0.25;
/// Seconds to wait for a navigation region that is still being baked or synchronised.
const BAKE_PATIENCE: f32 = 10.0;
/// The most seconds that a straight walk pushes against something. It cannot go round.
const STRAIGHT_PATIENCE: f32 = 1.0;

/// Where a node is. A 2D node is at (x, 0, y).
pub(crate) fn position_of(node: Gd<Node>) -> Option<Vec3> {
    match_class! { node,
        node @ Node3D => node.is_inside_tree().then(|| to_core(node.get_global_position())),
        node @ Node2D => node.is_inside_tree().then(|| from_plane(node.get_global_position())),
        _ => None,
    }
}

pub(crate) fn from_plane(point: Vector2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

pub(super) fn locate(goal: Goal) -> Option<Vec3> {
    match goal {
        Goal::Point(point) => Some(point),
        Goal::Node(id) => position_of(node_of(id)?),
    }
}

/// The order in a script's call of `move_to`.
pub(super) fn order_from(call: Call, target: &Variant, within: f32) -> Option<Order> {
    let within = call.number("within", within, AMOUNT)?;
    let point = target
        .try_to::<Vector3>()
        .map(to_core)
        .or_else(|_| target.try_to::<Vector2>().map(from_plane));
    let goal = point.map(Goal::Point).or_else(|_| {
        target
            .try_to::<Gd<Node>>()
            .map(|node| Goal::Node(id_of(&node)))
    });
    let goal = goal
        .ok()
        .filter(|&goal| locate(goal).is_some_and(is_position));
    call.require(
        goal.is_some(),
        format_args!("`target` to be a finite position or a node in the scene tree, not {target}"),
    )?;
    goal.map(|goal| Order::new(goal, within))
}

/// Points given to and taken from an errand are in the scene's units. Its walk is in metres.
pub(crate) struct Errand {
    /// Scene units in a metre.
    scale: f32,
    order: Option<Order>,
    progress: Progress,
    /// Counts orders, so that a path asked for under one is not given to the next.
    pub serial: u64,
    pub walk: Walk,
    /// The tree that sleeps until the order ends.
    pub sleeper: Option<NodeRef>,
    /// A point to turn to, in place of the way that the body is going.
    pub facing: Option<Vec3>,
    /// A goal that the body has run into, and how far off its origin was then.
    touched: Option<(u64, f32)>,
    /// Seconds spent with no path.
    waited: f32,
    /// Seconds since the navmesh was looked at.
    since_map_check: f32,
    map_iteration: u32,
    has_warned: bool,
}

impl Errand {
    pub fn new(scale: f32) -> Self {
        Self {
            scale,
            order: None,
            progress: Progress::Idle,
            serial: 0,
            walk: Walk::default(),
            sleeper: None,
            facing: None,
            touched: None,
            waited: 0.0,
            since_map_check: 0.0,
            map_iteration: 0,
            has_warned: false,
        }
    }

    pub fn order(&self) -> Option<Order> {
        self.order
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn start(&mut self, order: Order, stuck_time: f32) {
        let within = order.within / self.scale;
        // `min` and `max` also replace NaN.
        let patience = stuck_time.max(0.1);
        // A new goal for the same walk keeps its path and its watch for being stuck.
        let goes_on = self.order.is_some_and(|old| {
            Order {
                goal: order.goal,
                pace: order.pace,
                ..old
            } == order
        });
        if let (Some(via), Goal::Point(goal)) = (order.via, order.goal) {
            let points = vec![via / self.scale, goal / self.scale];
            self.walk = Walk::new(within, patience.min(STRAIGHT_PATIENCE)).directly(points);
        } else if !goes_on {
            (self.walk, self.waited) = (Walk::new(within, patience), 0.0);
        }
        (self.order, self.progress) = (Some(order), Progress::Moving);
        self.serial += 1;
    }

    pub fn end(&mut self, progress: Progress) {
        (self.order, self.progress) = (None, progress);
        self.serial += 1;
        self.wake_tree();
    }

    pub fn wake_tree(&mut self) {
        if let Some(tree) = self.sleeper.take() {
            (crate::upcalls::trees().wake)(tree);
        }
    }

    /// Whether to ask for a path. `map_iteration` is read a few times a second.
    pub fn wants_path(
        &mut self,
        position: Vec3,
        goal: Vec3,
        delta: f32,
        map_iteration: impl FnOnce() -> u32,
    ) -> bool {
        self.since_map_check += delta;
        if self.since_map_check >= MAP_CHECK_INTERVAL || self.waited > 0.0 {
            let iteration = map_iteration();
            if std::mem::replace(&mut self.map_iteration, iteration) != iteration {
                self.walk.forget_path();
            }
            self.since_map_check = 0.0;
        }
        goal.is_finite()
            && self
                .walk
                .wants_path(position / self.scale, goal / self.scale)
    }

    pub fn set_path(&mut self, mut points: Vec<Vec3>, links: Vec<Vec3>, goal: Vec3) {
        points.iter_mut().for_each(|point| *point /= self.scale);
        self.walk.set_path(points, links, goal / self.scale);
    }

    /// Decides a frame. `has_regions` is asked only after a while with no path.
    pub fn step(
        &mut self,
        now: Situation,
        agent: &Gd<Node>,
        has_regions: impl FnOnce() -> bool,
    ) -> Stride {
        if self
            .order
            .is_some_and(|order| self.is_touching(now.position, order.goal, now.goal))
        {
            return Stride::Arrived;
        }
        let (position, goal, speed) = (
            now.position / self.scale,
            now.goal / self.scale,
            now.speed / self.scale,
        );
        let stride = self.walk.step(Situation {
            position,
            goal,
            speed,
            ..now
        });
        self.waited = match stride {
            Stride::Wait if self.walk.is_postponed() => self.waited,
            Stride::Wait => self.waited + now.delta,
            _ => 0.0,
        };
        match stride {
            Stride::Go { direction, limit } => Stride::Go {
                direction,
                limit: limit * self.scale,
            },
            Stride::Wait if self.waited > BAKE_PATIENCE || self.waited > 1.0 && !has_regions() => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    godot_warn!(
                        "{} cannot walk, as there is no navmesh. Add a navigation region to the level and bake it.",
                        agent.get_name()
                    );
                }
                Stride::Failed
            }
            other => other,
        }
    }

    /// Notes that the body has run into `collider`. If that is its goal, it can get no nearer.
    pub fn bump(&mut self, collider: u64, position: Vec3) {
        let goal = Goal::Node(collider);
        if self.order.is_some_and(|order| order.goal == goal) {
            self.touched = locate(goal).map(|at| {
                (
                    collider,
                    at.xz().distance(position.xz()) + 0.05 * self.scale,
                )
            });
        }
    }

    /// Whether a body at `position` has reached `goal`, which is `at`.
    pub fn is_at(&self, position: Vec3, goal: Goal, at: Vec3, within: f32) -> bool {
        is_near(position / self.scale, at / self.scale, within / self.scale)
            || self.is_touching(position, goal, at)
    }

    fn is_touching(&self, position: Vec3, goal: Goal, at: Vec3) -> bool {
        // A wall or a long table can be touched far from its origin, which says nothing next time.
        let widest = 2.0 * self.scale;
        self.touched.is_some_and(|(id, gap)| {
            goal == Goal::Node(id) && gap < widest && is_near(position, at, gap)
        })
    }
}
