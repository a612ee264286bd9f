use super::bearings::{Doorstep, claim, release, stop, use_door, walk};
use crate::host::building::DoorUse;
use crate::motion::{Goal, Order};
use crate::prelude::*;
use crate::rooms::DoorId;

/// Metres from the entry point at which agents queue.
const QUEUE_DISTANCE: f32 = 2.0;
/// Metres from the entry point within which someone who waits is in the way.
const IN_THE_WAY: f32 = 1.2;

node! {
    /// Walks up to a door, waits until those who came first have gone through, then runs its child.
    ///
    /// If it fails, the agent's routes avoid the door for a while.
    TakeTurn: Decorator, label "Take a turn at {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// How long it may wait in the queue before it fails.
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

    /// Succeeds once it is the agent's turn.
    fn queue(&self, cx: &mut Tick, door: &Doorstep) -> Status {
        if cx.kept::<NodeRef>(self.queued_at).is_none() {
            match self.walk_to(cx, door.entry, QUEUE_DISTANCE) {
                Status::Success => {}
                status => return status,
            }
            let deadline = cx.now() + self.timeout;
            cx.set(self.deadline, deadline);
        }
        claim(cx, self.queued_at, door.id, DoorUse::LeaveQueue);
        if ask_turn(cx, door) {
            self.stand(cx);
            return Status::Success;
        }
        let offset = (door.position - door.entry).with_y(0.0);
        if cx.get(self.is_walking) || offset.length() < IN_THE_WAY {
            let aside = door.doorway.across() * door.doorway.across().dot(offset).signum();
            let back = door.doorway.side_of(door.entry) * 0.5;
            self.walk_to(cx, door.entry + (aside + back).normalize() * QUEUE_DISTANCE, 0.5);
        }
        let deadline = cx.get(self.deadline);
        if cx.is_due(deadline) { Status::Failure } else { Status::Running }
    }
}

fn ask_turn(cx: &mut Tick, door: &Doorstep) -> bool {
    cx.host().building().is_none_or(|building| building.ask_turn(door.id))
}

impl Behaviour for TakeTurn {
    fn tick(&self, cx: &mut Tick) -> Status {
        let turn = match cx.is_running(self.child) {
            true => Status::Success,
            false => Doorstep::at(cx, &self.door).map_or(Status::Failure, |door| self.queue(cx, &door)),
        };
        let status = if turn == Status::Success { cx.run(self.child) } else { turn };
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
