use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order};
use prowl_world::rooms::{DoorId, Traveller, Turn};

use super::location::{Doorstep, Location, claim, release, use_door, walk};
use crate::parts::{Body, Building, DoorUse, Ground, OnMesh};
use crate::stopping::stop;

/// Metres from the entry point at which the first to wait stands.
const QUEUE_DISTANCE: f32 = 2.0;
/// Metres farther off for each who is ahead.
const SPACING: f32 = 0.9;
/// Metres from the entry point within which someone who is held up by the queue joins it.
const LONGEST_QUEUE: f32 = 10.0;
/// Metres by which someone who waits may miss their place.
const SLACK: f32 = 0.5;
/// Radians from straight back at which there may be room to stand aside, the best first.
const ASIDE: [f32; 7] = [1.1, 1.57, -1.1, -1.57, 0.55, -0.55, 0.0];
/// Metres from the entry point within which someone who waits is in the way.
const IN_THE_WAY: f32 = 1.2;
/// Metres from the entry point beyond which someone who is making way loses their turn.
const DRIVEN_OFF: f32 = QUEUE_DISTANCE + SPACING + SLACK;
/// Metres above or below the entry point at which someone may wait.
const STEPS: f32 = 1.0;

node! {
    /// Walks up to a door, waits until those who came first have gone through, then runs its child.
    ///
    /// An agent who must back far away to let others by gives up its turn, and queues again.
    /// If it fails, the agent's routes avoid the door for a while.
    TakeTurn: Decorator, label "Take a turn at {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// How long the queue may stand still before it fails.
        timeout: f64 => default("30.0").min(0.0).unit("s"),
        /// What to do with the door.
        child: Child,
        queued_at: Scratch,
        deadline: Local<f64>,
        is_walking: Local<bool>,
    }
}

impl TakeTurn {
    fn walk_to(&self, cx: &mut Tick, point: Vec3, within: f32) -> Status {
        let is_new = !cx.get(self.is_walking);
        let status = walk(cx, Order::new(Goal::Point(point), within), is_new);
        cx.set(self.is_walking, status == Status::Running);
        status
    }

    fn stand(&self, cx: &mut Tick) {
        if cx.get(self.is_walking) {
            cx.set(self.is_walking, false);
            stop(cx);
        }
    }

    /// Whether others have driven the agent so far back that the door would stand idle for it.
    fn is_driven_off(&self, cx: &mut Tick) -> bool {
        cx.part::<dyn Body>()
            .is_some_and(|body| body.is_making_way())
            && Doorstep::at(cx, &self.door)
                .is_some_and(|door| door.position.distance(door.entry) > DRIVEN_OFF)
    }

    /// Succeeds at the back of the queue.
    fn walk_up(&self, cx: &mut Tick, door: &Doorstep) -> Status {
        let status = self.walk_to(cx, door.entry, QUEUE_DISTANCE);
        let is_near = door.position.distance(door.entry) < LONGEST_QUEUE;
        let has_queue = |cx: &mut Tick| {
            cx.part::<dyn Building>()
                .is_some_and(|building| building.queue_length(door.id) > 0)
        };
        if status == Status::Failure && is_near && has_queue(cx) {
            Status::Success
        } else {
            status
        }
    }

    /// Succeeds once it is the agent's turn.
    fn queue(&self, cx: &mut Tick, door: &Doorstep) -> Status {
        let is_new = cx.kept::<NodeRef>(self.queued_at).is_none();
        if is_new {
            match self.walk_up(cx, door) {
                Status::Success => {}
                status => return status,
            }
        }
        claim(cx, self.queued_at, door.id, DoorUse::LeaveQueue);
        let turn = ask_turn(cx, door);
        if turn.ahead == 0 {
            self.stand(cx);
            return Status::Success;
        }
        if is_new || turn.has_moved {
            let deadline = cx.now() + self.timeout;
            cx.set(self.deadline, deadline);
        }
        let place = (QUEUE_DISTANCE + SPACING * (turn.ahead - 1) as f32).min(LONGEST_QUEUE);
        let distance = door.position.distance(door.entry);
        if cx.get(self.is_walking) || turn.has_moved && distance > place + SLACK {
            self.walk_to(cx, door.entry, place);
        } else if is_in_the_way(door)
            && let Some(aside) = stand_aside(cx, door, turn.ahead)
        {
            self.walk_to(cx, aside, SLACK);
        }
        let deadline = cx.get(self.deadline);
        if cx.is_due(deadline) {
            Status::Failure
        } else {
            Status::Running
        }
    }
}

/// Whether the agent stands where others use the door.
fn is_in_the_way(door: &Doorstep) -> bool {
    let threshold = door.doorway.centre;
    door.position
        .distance(door.entry)
        .min(door.position.distance(threshold))
        < IN_THE_WAY
}

/// Somewhere to wait on this side of the door. In a narrow hall, that is along it.
fn stand_aside(cx: &mut Tick, door: &Doorstep, ahead: usize) -> Option<Vec3> {
    let graph = Location::take(cx)?.graph;
    let (back, across) = (door.doorway.side_of(door.entry), door.doorway.across());
    let nearer_side = across * across.dot(door.position - door.entry).signum();
    let on_mesh = cx.part::<dyn Ground>().and_then(|ground| ground.footing());
    // Not past the edge of a balcony, which a ladder or a jump would reach.
    let is_on_this_floor = |&point: &Vec3| {
        on_mesh.as_ref().is_none_or(|OnMesh { mesh, spot }| {
            let nearest = mesh.nearest_reachable(*spot, point, STEPS);
            nearest.is_some_and(|nearest| (nearest.position - point).with_y(0.0).length() < 0.1)
        })
    };
    let body = cx.part::<dyn Body>()?;
    let distances = [
        QUEUE_DISTANCE + SPACING * ((ahead - 1) % 2) as f32,
        IN_THE_WAY + SLACK,
    ];
    let spots = distances.into_iter().flat_map(|distance| {
        ASIDE.map(|angle| door.entry + (back * angle.cos() + nearer_side * angle.sin()) * distance)
    });
    let (from, anyone) = (graph.stop_at(door.entry), Traveller::default());
    spots
        .filter(is_on_this_floor)
        .filter(|&spot| graph.is_walk(from, graph.stop_at(spot), &anyone))
        .find(|&spot| body.can_reach(Goal::Point(spot), spot, 0.0))
}

fn ask_turn(cx: &mut Tick, door: &Doorstep) -> Turn {
    cx.part::<dyn Building>()
        .map(|building| building.ask_turn(door.id))
        .unwrap_or_default()
}

impl Behaviour for TakeTurn {
    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.is_running(self.child) && self.is_driven_off(cx) {
            cx.abort(self.child);
            release(cx, self.queued_at, DoorUse::LeaveQueue);
        }
        let turn = match cx.is_running(self.child) {
            true => Status::Success,
            false => {
                Doorstep::at(cx, &self.door).map_or(Status::Failure, |door| self.queue(cx, &door))
            }
        };
        let status = if turn == Status::Success {
            cx.run(self.child)
        } else {
            turn
        };
        if status == Status::Failure
            && let Some(door) = cx.read(&self.door)
        {
            use_door(cx, DoorId(door.0), DoorUse::Avoid);
        }
        status
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        self.stand(cx);
        release(cx, self.queued_at, DoorUse::LeaveQueue);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        cx.set(self.is_walking, false);
        // Whoever had the door takes it again before those who waited tick.
        if cx.is_running(self.child)
            && let Some(door) = Doorstep::at(cx, &self.door)
        {
            ask_turn(cx, &door);
        }
    }
}
