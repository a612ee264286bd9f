use prowl_tree::prelude::*;

use super::location::Location;
use crate::parts::{Body, Building};

node! {
    /// Whether the agent and a target are in one room, or both outside. So they are if the best way
    /// between their rooms has no door on it, as by open stairs or a ladder.
    /// A level with no `RoomGraph` is all one room.
    InSameRoom: Condition, label "In the same room as {target}", needs [Body] {
        /// A node, a room or a position.
        target: Param<Target>,
    }
}

impl Condition for InSameRoom {
    fn holds(&self, cx: &mut Look) -> bool {
        let Some(target) = cx.read(&self.target) else {
            return false;
        };
        let building = cx.part_unwatched::<dyn Building>();
        if building.is_some_and(|building| building.is_awaited()) {
            return true;
        }
        let is_same = Location::take(cx).is_none_or(|location| {
            location
                .stop_of(cx, target)
                .is_some_and(|stop| location.is_walk(cx, stop))
        });
        if !is_same {
            cx.fail_because(|_| "the target is in another room".to_owned());
        }
        is_same
    }
}
