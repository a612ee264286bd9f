use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order, is_near};
use prowl_world::places::Slot;

use super::{ARMS_LENGTH, act_on, info_of};
use crate::parts::{Body, PlaceInfo, PlaceUse, Places};
use crate::presentation;
use crate::stopping::{stand_still, stop};
use crate::travel::walk;

node! {
    /// Steps on to the slot that a `ReservePlace` above it holds, turns the way that the slot faces,
    /// and uses the place, with its animation. To use a hiding place is to look inside, and to drag
    /// out whoever is there.
    ///
    /// It opens no doors on the way: `use_place.bt.ron` does all of it.
    UsePlace: Action, label "Use {place}", needs [Body, Places] {
        /// The place that has been reserved.
        place: Param<NodeRef>,
        /// How long the use takes. Left out, it is the place's own `use_time`.
        seconds: Option<Param<f64>> => min(0.0).unit("s"),
        in_use: Scratch,
        animation: Scratch,
        is_walking: Local<bool>,
        has_arrived: Local<bool>,
        // When it began to turn, and then to use the place.
        since: Local<f64>,
        ends_at: Local<f64>,
    }
}

/// Metres by which it may miss the slot.
const PRECISION: f32 = 0.1;
/// Seconds after which it makes do with the way that it faces.
const LONGEST_TURN: f64 = 3.0;
/// Metres ahead of it at which it looks, to face the way that the slot does.
const AHEAD: f32 = 10.0;

impl UsePlace {
    /// Succeeds once it stands on `slot`, and faces the right way.
    fn line_up(&self, cx: &mut Tick, slot: Slot) -> Status {
        let Some(here) = cx.part::<dyn Body>().map(|body| body.position()) else {
            return cx.lacks::<dyn Body>();
        };
        if !cx.get(self.has_arrived) {
            let order = Order::new(Goal::Point(slot.position), PRECISION);
            let status = walk(cx, order, !cx.get(self.is_walking));
            cx.set(self.is_walking, status == Status::Running);
            let is_near_enough =
                status == Status::Failure && is_near(here, slot.position, ARMS_LENGTH);
            if status != Status::Success && !is_near_enough {
                return status;
            }
            stop(cx);
            let now = cx.now();
            cx.set(self.has_arrived, true);
            cx.set(self.since, now);
        }
        let body = cx.part::<dyn Body>();
        let has_turned = body.is_some_and(|body| body.face(body.position() + slot.facing * AHEAD));
        let deadline = cx.get(self.since) + LONGEST_TURN;
        match has_turned || cx.is_due(deadline) {
            true => Status::Success,
            false => Status::Running,
        }
    }

    fn begin(&self, cx: &mut Tick, place: NodeRef, info: PlaceInfo) {
        cx.keep(self.in_use, place);
        cx.keep(
            self.animation,
            info.animation.map(Value::from).unwrap_or_default(),
        );
        let clip = presentation::play(cx, self.animation, 1.0, 0.0, None).seconds;
        let own = if info.seconds > 0.0 {
            info.seconds
        } else {
            clip
        };
        let seconds = self.seconds.as_ref().and_then(|seconds| cx.read(seconds));
        let now = cx.now();
        cx.set(self.since, now);
        cx.set(self.ends_at, now + seconds.unwrap_or(own));
        act_on(cx, place, PlaceUse::Begin);
    }
}

impl Behaviour for UsePlace {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.is_walking, false);
        cx.set(self.has_arrived, false);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.kept::<NodeRef>(self.in_use).is_none() {
            let found = cx
                .read(&self.place)
                .and_then(|place| Some((place, info_of(cx, place)?)));
            let Some((place, info)) = found else {
                return Status::Failure;
            };
            let Some(&slot) = info.own_slot.and_then(|slot| info.slots.get(slot)) else {
                return cx.fault("the agent has no slot there; put this under a `ReservePlace` of the same place");
            };
            match self.line_up(cx, slot) {
                Status::Success => self.begin(cx, place, info),
                status => return status,
            }
        }
        cx.sleep_until(cx.get(self.ends_at))
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        stand_still(cx);
        if let Some(place) = cx.kept(self.in_use) {
            cx.keep(self.in_use, Value::Unset);
            presentation::stop(cx, self.animation);
            let is_done = reason == Exit::Success;
            act_on(
                cx,
                place,
                if is_done {
                    PlaceUse::Finish
                } else {
                    PlaceUse::BreakOff
                },
            );
        }
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        cx.set(self.is_walking, false);
        if let Some(place) = cx.kept(self.in_use) {
            let elapsed = cx.now() - cx.get(self.since);
            presentation::play(cx, self.animation, 1.0, elapsed, None);
            act_on(cx, place, PlaceUse::Begin);
        }
    }
}
