use super::bearings::{Doorstep, claim, release, stop, use_door, walk};
use super::open_door::WIDE_ENOUGH;
use crate::host::building::DoorUse;
use crate::motion::{Goal, Order};
use crate::prelude::*;

/// Metres from an entry point that count as being there.
const WITHIN: f32 = 0.15;
/// The share of the way from the threshold to an entry point at which a body is clear of the frame.
const CLEAR: f32 = 0.5;
/// Metres beyond an entry point from which the agent may still start, or go on.
const LEEWAY: f32 = 1.0;

node! {
    /// Walks straight through an open door, from the entry point on this side to the one on the
    /// other, holding it open.
    ///
    /// If the way is blocked it backs out and fails. Put it under `Uninterruptible`, so that the
    /// agent is never left in the frame.
    CrossDoor: Action, label "Cross {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// The share of the mover's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        held: Scratch,
        to_front: Local<bool>,
        is_backing_out: Local<bool>,
        has_ordered: Local<bool>,
    }
}

impl CrossDoor {
    /// Walks to the entry point on one side. Being blocked once clear of the frame is arriving.
    fn walk_to(&self, cx: &mut Tick, door: &Doorstep, front: bool) -> Status {
        let doorway = door.doorway;
        let side = if front { 1.0 } else { -1.0 };
        let entry = doorway.centre + doorway.normal * side * doorway.entry_distance;
        let past = doorway.depth_of(door.position) * side;
        let via = Some(if past < 0.0 { doorway.centre } else { entry });
        let order = Order { via, pace: cx.read(&self.pace).unwrap_or(1.0), ..Order::new(Goal::Point(entry), WITHIN) };
        let is_new = !cx.get(self.has_ordered);
        cx.set(self.has_ordered, true);
        match walk(cx, order, is_new) {
            Status::Failure => (past >= doorway.entry_distance * CLEAR).into(),
            status => status,
        }
    }
}

impl Behaviour for CrossDoor {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.is_backing_out, false);
        cx.set(self.has_ordered, false);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(door) = Doorstep::at(cx, &self.door) else { return Status::Failure };
        let reach = door.doorway.entry_distance + LEEWAY;
        let offset = door.position - door.doorway.centre;
        if offset.with_y(0.0).length() > reach || offset.y.abs() > door.doorway.height {
            return Status::Failure;
        }
        if cx.kept::<NodeRef>(self.held).is_none() {
            if !door.is_usable || door.openness < WIDE_ENOUGH {
                return Status::Failure;
            }
            cx.set(self.to_front, door.doorway.depth_of(door.position) < 0.0);
        }
        claim(cx, self.held, door.id, DoorUse::LetGo);
        if !cx.get(self.has_ordered) {
            use_door(cx, door.id, DoorUse::HoldOpen);
        }
        let (to_front, is_backing_out) = (cx.get(self.to_front), cx.get(self.is_backing_out));
        match self.walk_to(cx, &door, to_front != is_backing_out) {
            Status::Running => Status::Running,
            _ if is_backing_out => Status::Failure,
            Status::Success => {
                use_door(cx, door.id, DoorUse::Crossed);
                Status::Success
            }
            Status::Failure => {
                cx.set(self.is_backing_out, true);
                cx.set(self.has_ordered, false);
                Status::Running
            }
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stop(cx);
        release(cx, self.held, DoorUse::LetGo);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        cx.set(self.has_ordered, false);
    }
}
