use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order};
use prowl_world::rooms::Doorway;

use super::location::{Doorstep, Location, claim, release, use_door, walk};
use super::open_door::WIDE_ENOUGH;
use crate::parts::{Body, Building, DoorUse, Senses};
use crate::stopping::stop;

/// Metres from an entry point that count as being there.
const WITHIN: f32 = 0.15;
/// The share of the way from the threshold to an entry point at which a body is clear of the frame.
const CLEAR: f32 = 0.5;
/// The least metres that the agent goes forward while it lines up with the door.
const LINE_UP: f32 = 0.2;
/// Metres beyond an entry point from which the agent may still start, or go on.
const LEEWAY: f32 = 1.0;
/// Metres within which a target in the way is confronted: just inside the usual reach of a blow.
const ARMS_LENGTH: f32 = 1.45;
/// Metres within which the agent is about to walk into a target.
const TOUCHING: f32 = 1.1;
/// Metres beside a jamb from which a target is still in the way.
const SHOULDER: f32 = 0.3;
/// Metres from the threshold within which the agent is never left, as the nearest navmesh may be
/// that of the other room.
const ASTRIDE: f32 = 0.3;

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
        /// A key that is true while a target that the agent sees stands in its way, at arm's length.
        /// Give it to `Uninterruptible` as `unless`, so that an attack can break in.
        confronted: Option<KeyOf<bool>>,
        held: Scratch,
        is_confronted: Local<bool>,
        to_front: Local<bool>,
        is_backing_out: Local<bool>,
        has_ordered: Local<bool>,
    }
}

/// Metres past the threshold from which a body is out of the doorway, on one side.
fn clear_of_frame(door: &Doorstep, front: bool) -> f32 {
    let entry = door
        .doorway
        .depth_of(door.entries[usize::from(!front)])
        .abs();
    (door.doorway.entry_distance * CLEAR).min(entry - WITHIN)
}

impl CrossDoor {
    /// Whether a target in plain sight bars the way, and this is a place to stop and deal with it.
    fn confronts(cx: &mut Tick, door: &Doorstep, to_front: bool) -> bool {
        let doorway = door.doorway;
        let past = |point| doorway.depth_of(point) * if to_front { 1.0 } else { -1.0 };
        let own = past(door.position);
        if own.abs() < ASTRIDE {
            return false;
        }
        let Some(senses) = cx.part::<dyn Senses>() else {
            return false;
        };
        if senses.sees(None) != Ok(true) {
            return false;
        }
        let mut seen = senses.members(None).unwrap_or_default();
        seen.retain(|&target| senses.sees(Some(target)) == Ok(true));
        // Once over the threshold, it gets as far clear of the frame as the target lets it.
        let near = if (0.0..clear_of_frame(door, to_front)).contains(&own) {
            TOUCHING
        } else {
            ARMS_LENGTH
        };
        seen.into_iter()
            .filter_map(|target| cx.host().position_of(target))
            .any(|there| {
                let aside = (there - doorway.centre).dot(doorway.across()).abs();
                past(there) > own
                    && aside <= doorway.width / 2.0 + SHOULDER
                    && there.distance(door.position) <= near
            })
    }

    /// Walks to the entry point on one side. Being blocked once clear of the frame is arriving.
    fn walk_to(&self, cx: &mut Tick, door: &Doorstep, front: bool) -> Status {
        let doorway = door.doorway;
        let side = if front { 1.0 } else { -1.0 };
        let entry = door.entries[usize::from(!front)];
        let past = doorway.depth_of(door.position) * side;
        // It comes on to the door's axis before it is between the jambs.
        let lined_up =
            doorway.centre + doorway.normal * side * (past + LINE_UP).clamp(-Doorway::REACH, 0.0);
        let via = Some(if past < 0.0 { lined_up } else { entry });
        let order = Order {
            via,
            pace: cx.read(&self.pace).unwrap_or(1.0),
            ..Order::new(Goal::Point(entry), WITHIN)
        };
        let is_new = !cx.get(self.has_ordered);
        cx.set(self.has_ordered, true);
        match walk(cx, order, is_new) {
            Status::Failure => (past >= clear_of_frame(door, front)).into(),
            status => status,
        }
    }
}

impl Behaviour for CrossDoor {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.is_backing_out, false);
        cx.set(self.is_confronted, false);
        cx.set(self.has_ordered, false);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(door) = Doorstep::at(cx, &self.door) else {
            return Status::Failure;
        };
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
        let status = self.walk_to(cx, &door, to_front != is_backing_out);
        if let Some(key) = self.confronted {
            let is_confronted = status == Status::Running && Self::confronts(cx, &door, to_front);
            cx.set(self.is_confronted, is_confronted);
            cx.write(key, is_confronted);
        }
        match status {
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
        // Stopping for a target beyond the threshold is still a crossing.
        if cx.get(self.is_confronted)
            && Location::take(cx).is_some()
            && let Some(door) = Doorstep::at(cx, &self.door)
            && (door.doorway.depth_of(door.position) >= 0.0) == cx.get(self.to_front)
        {
            use_door(cx, door.id, DoorUse::Crossed);
        }
        release(cx, self.held, DoorUse::LetGo);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        cx.set(self.has_ordered, false);
    }
}
