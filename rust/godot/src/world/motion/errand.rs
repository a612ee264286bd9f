//! The order that a mover is carrying out, in 2D or 3D.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3Swizzles;
use prowl_world::bulk::Bulk;
use prowl_world::motion::{
    Clearance, Destination, Goal, Obstacle, Order, Pilot, Pins, Progress, Shove, Situation, Stride,
    Walk,
};
use prowl_world::rooms::{DoorId, RoomId};

use super::avoided::{AvoidedDoors, SavedAvoidance};
use super::shared::{Map, Shared, shared_with};
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::wake;
use crate::world::navmesh::ways::NO_NAVMESH;
use crate::world::rooms::is_bake_pending;

/// Seconds to wait for a navigation region.
const PATIENCE: f32 = 1.0;
/// Seconds to wait for one that is still being baked or synchronised.
const BAKE_PATIENCE: f32 = 10.0;
/// The most seconds that a straight walk pushes against something. It cannot go round.
const STRAIGHT_PATIENCE: f32 = 1.0;
/// Metres from its origin beyond which touching a goal says nothing next time, as of a wall.
const WIDEST: f32 = 2.0;
/// Metres higher or lower from which a goal that was touched may be past a rail or a ledge.
const LEVEL: f32 = 0.3;
/// Metres from a door within which a walk is part of going through it.
const DOORSTEP: f32 = 4.0;
/// The movers in a world from which they take short cuts. Fewer cost too little for that to matter.
const MANY: usize = 32;

pub(super) fn locate(goal: Goal) -> Option<Vec3> {
    match goal {
        Goal::Point(point) => Some(point),
        Goal::Node(id) => global_position(lookup(id)?),
    }
}

/// The order in a script's call of `move_to`.
pub(super) fn order_from(call: Call, target: &Variant, within: f32) -> Option<Order> {
    let within = call.number("within", within, AMOUNT)?;
    let point = target
        .try_to::<Vector3>()
        .map(to_core)
        .or_else(|_| target.try_to::<Vector2>().map(to_metres));
    let node = target
        .try_to()
        .map(|node: Gd<Node>| Goal::Node(id_of(&node)));
    let goal = point.map(Goal::Point).or(node).ok();
    let goal = goal.filter(|&goal| locate(goal).is_some_and(is_position));
    call.require(
        goal.is_some(),
        format_args!("`target` to be a finite position or a node in the scene tree, not {target}"),
    )?;
    goal.map(|goal| Order::new(goal, within))
}

/// What a tree uses on every tick. It is shared, as binding the mover costs a system call.
#[derive(Default)]
pub(crate) struct ErrandStatus {
    pub progress: Cell<Progress>,
    /// Whether the body has left its place or its way to let another by.
    pub is_making_way: Cell<bool>,
    pub pins: RefCell<Pins>,
    /// The tree that sleeps until the order ends.
    pub sleeper: Cell<Option<NodeRef>>,
}

/// All is in metres.
#[derive(Default)]
pub(crate) struct Errand {
    order: Option<Order>,
    pub status: Rc<ErrandStatus>,
    /// Counts orders, so that a path asked for under one is not given to the next.
    pub serial: u64,
    pub(super) pilot: Pilot,
    pub(super) shove: Shove,
    /// A point to turn to, in place of the way that the body is going.
    pub facing: Option<Vec3>,
    /// The world that the body is in, and its id there.
    place: Option<(Map, Rc<RefCell<Shared>>, u64)>,
    /// A goal that the body has run into, and the metres by which it was then beside and above the feet.
    touched: Option<(u64, f32, f32)>,
    /// Seconds spent with no path.
    waited: f32,
    /// The map's iteration and the agent's layers, when last seen.
    map_state: (u32, u32),
    has_warned: bool,
    /// Seconds of game time.
    pub(super) clock: f64,
    pub(super) avoided: AvoidedDoors,
    pub confined_to: Vec<RoomId>,
    /// The doors still to cross and the destination, while the body is making for the first door.
    pub itinerary: Option<(Vec<DoorId>, Vec3)>,
}

impl Errand {
    pub fn order(&self) -> Option<Order> {
        self.order
    }

    pub fn avoid(&mut self, door: DoorId) {
        self.avoided.add(door, self.clock);
    }

    pub fn avoided_doors(&self) -> Vec<DoorId> {
        self.avoided.at(self.clock)
    }

    pub fn save_avoided(&self, mover: &Gd<Node>) -> Vec<SavedAvoidance> {
        self.avoided.save(mover, self.clock)
    }

    pub fn load_avoided(&mut self, mover: &Gd<Node>, saved: &[SavedAvoidance]) {
        self.avoided.load(mover, saved, self.clock);
    }

    /// Drops all that holds only where the body was, as it has been taken elsewhere.
    pub(super) fn forget_place(&mut self) {
        self.pilot.forget_place();
        self.status.is_making_way.set(false);
    }

    pub fn start(&mut self, order: Order, stuck_time: f32) {
        // `min` and `max` also replace NaN.
        let patience = stuck_time.max(0.1);
        // A new goal for the same walk keeps its path and its watch for being stuck.
        let goes_on = self
            .order
            .is_some_and(|old| old.via.is_none() && old.within == order.within);
        if let (Some(via), Goal::Point(goal)) = (order.via, order.goal) {
            let points = vec![via, goal];
            self.pilot.set_walk(Some(
                Walk::new(patience.min(STRAIGHT_PATIENCE)).directly(points),
            ));
        } else if !goes_on {
            self.pilot.set_walk(Some(Walk::new(patience)));
            self.waited = 0.0;
        }
        let door = self.itinerary.as_ref().and_then(|(doors, _)| doors.first());
        let ends = door.and_then(|door| locate(Goal::Node(door.0)).zip(locate(order.goal)));
        if ends.is_none_or(|(door, goal)| door.distance(goal) > DOORSTEP) {
            self.itinerary = None;
        }
        self.status.is_making_way.set(self.pilot.is_making_way());
        self.order = Some(order);
        self.status.progress.set(Progress::Moving);
        self.serial += 1;
    }

    pub fn end(&mut self, progress: Progress) {
        self.order = None;
        self.status.progress.set(progress);
        self.pilot.set_walk(None);
        self.serial += 1;
        self.wake_tree();
    }

    fn wake_tree(&mut self) {
        if let Some(tree) = self.status.sleeper.take() {
            wake(tree);
        }
    }

    /// Joins the other movers on `map`, unless the body with this `id` is among them.
    pub(super) fn enter(&mut self, map: impl FnOnce() -> Map, id: u64) {
        if self.place.is_none() {
            self.place = Some((map(), shared_with(id), id));
        }
    }

    /// The mover is leaving the scene.
    pub(super) fn leave(&mut self) {
        if let Some((_, world, id)) = self.place.take() {
            world.borrow_mut().traffic.leave(id);
        }
        self.forget_place();
        self.wake_tree();
    }

    /// Moves all that it keeps with the ground, if the body is on ground that has moved.
    pub(super) fn ride(&mut self, now: &Situation) {
        let Some((map, world, _)) = &self.place else {
            return;
        };
        let mut world = world.borrow_mut();
        let drift = world.drift(*map, now.frame);
        if drift.bears(now.bulk.feet) {
            self.pilot.carry(drift);
            self.status.pins.borrow_mut().carry(drift);
            self.facing = self.facing.map(|point| drift.carry(point));
            if let Some(Order {
                goal: Goal::Point(point),
                is_clear,
                ..
            }) = &mut self.order
            {
                (*point, *is_clear) = (drift.carry(*point), false);
            }
        }
    }

    /// Whether the map may still show the ground where it no longer is.
    pub(super) fn is_map_behind(&self) -> bool {
        self.place
            .as_ref()
            .is_some_and(|(_, world, _)| world.borrow().is_map_behind())
    }

    /// Whether its world has so many movers that they take short cuts.
    pub(super) fn is_among_many(&self) -> bool {
        (self.place.as_ref()).is_some_and(|(_, world, _)| Rc::strong_count(world) >= MANY)
    }

    /// Whether to ask for a path, given the map's iteration and the agent's layers.
    pub(super) fn wants_path(&mut self, position: Vec3, goal: Vec3, map_state: (u32, u32)) -> bool {
        if std::mem::replace(&mut self.map_state, map_state) != map_state {
            self.pilot
                .walk_mut()
                .into_iter()
                .for_each(Walk::outdate_path);
        }
        if !goal.is_finite() || !self.pilot.wants_path(position, goal) {
            return false;
        }
        let is_clear = self
            .order
            .as_mut()
            .is_some_and(|order| std::mem::take(&mut order.is_clear));
        if is_clear {
            self.pilot
                .set_path(vec![position, goal].into(), position, goal);
        }
        !is_clear
    }

    /// Tells the others where the body is, on a frame when the game moves it.
    pub(super) fn coast(&mut self, now: &Situation) {
        if let Some((_, world, _)) = &self.place {
            self.pilot.coast(now, &mut world.borrow_mut().traffic);
        }
    }

    /// Decides a frame.
    pub(super) fn step(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        obstacles: &[Obstacle],
        level: &mut dyn Clearance,
    ) -> Stride {
        let Some((_, world, _)) = &self.place else {
            return Stride::Stand;
        };
        let stride = self
            .pilot
            .step(now, goal, obstacles, &mut world.borrow_mut().traffic, level);
        self.status.is_making_way.set(self.pilot.is_making_way());
        self.waited = match stride {
            Stride::Wait if self.pilot.walk().is_some_and(Walk::is_postponed) => self.waited,
            Stride::Wait => self.waited + now.delta,
            _ => 0.0,
        };
        match stride {
            Stride::Go { .. } if goal.is_some_and(|goal| self.is_touching(&now.bulk, goal)) => {
                Stride::Arrived
            }
            stride => stride,
        }
    }

    /// Whether to give up waiting for a path, which is said once. `lack` tells why there can be none.
    pub(super) fn gives_up(
        &mut self,
        agent: &Gd<Node>,
        lack: impl FnOnce() -> Option<&'static str>,
    ) -> bool {
        if self.waited > 0.0 && is_bake_pending(agent) {
            self.waited = 0.0;
        }
        let is_late = self.waited > BAKE_PATIENCE;
        let cause = (self.waited > PATIENCE)
            .then(lack)
            .flatten()
            .or(is_late.then_some(NO_NAVMESH));
        if let Some(cause) = cause
            && !std::mem::replace(&mut self.has_warned, true)
        {
            godot_warn!("{} cannot walk, as {cause}.", agent.get_name());
        }
        cause.is_some()
    }

    /// Notes that the body has run into `collider`. If that is its goal, it can get no nearer.
    pub(super) fn bump(&mut self, collider: u64, feet: Vec3, goal: &Destination) {
        if goal.body.is_some_and(|(id, _)| id == collider) {
            let within = goal.ground.xz().distance(feet.xz()) + 0.05;
            self.touched = Some((collider, within, goal.ground.y - feet.y));
        }
    }

    /// Whether a walk to `goal` would have arrived already.
    pub(super) fn is_at(&self, bulk: &Bulk, goal: &Destination) -> bool {
        goal.is_reached_by(bulk) || self.is_touching(bulk, goal) || self.pilot.has_settled_for(goal)
    }

    /// False if [`Self::is_at`] would be, whatever the height of the floor under `goal`.
    pub(super) fn may_be_at(&self, feet: Vec3, goal: Vec3, within: f32) -> bool {
        let touching = self.touched.map_or(0.0, |(_, within, _)| within);
        self.pilot.has_settled() || feet.xz().distance(goal.xz()) < within.max(touching) + 0.1
    }

    fn is_touching(&self, bulk: &Bulk, goal: &Destination) -> bool {
        self.touched
            .zip(goal.body)
            .is_some_and(|((touched, within, rise), (id, _))| {
                touched == id
                    && within < WIDEST
                    && (goal.ground.y - bulk.feet.y - rise).abs() < LEVEL
                    && Destination { within, ..*goal }.is_reached_by(bulk)
            })
    }
}
