use prowl_tree::prelude::*;

use super::location::{Doorstep, use_door};
use crate::parts::{Body, Building, DoorUse};

node! {
    /// Strikes a door. The door emits `banged` for each blow, for the game to make a sound.
    BangOnDoor: Action, label "Bang on {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// How many blows.
        times: i64 => default("3").min(1.0),
        /// The time before each blow.
        interval: f64 => default("0.5").min(0.0).unit("s"),
        started: Local<f64>,
        struck: Local<i64>,
    }
}

impl Behaviour for BangOnDoor {
    fn enter(&self, cx: &mut Tick) {
        let now = cx.now();
        cx.set(self.started, now);
        cx.set(self.struck, 0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let blow = cx.get(self.struck).saturating_add(1);
        let due = cx.get(self.started) + self.interval * blow as f64;
        if !cx.is_due(due) {
            return cx.sleep();
        }
        let Some(door) = Doorstep::at(cx, &self.door) else {
            return Status::Failure;
        };
        use_door(cx, door.id, DoorUse::Bang);
        cx.set(self.struck, blow);
        if blow < self.times {
            Status::Running
        } else {
            Status::Success
        }
    }
}
