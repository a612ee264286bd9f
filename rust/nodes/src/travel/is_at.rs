use prowl_tree::prelude::*;

use super::location::{Location, goal_of};
use crate::parts::Body;

node! {
    /// Whether the agent is near a target, with no wall or door between their rooms.
    /// For a room, whether the agent is in it.
    IsAt: Condition, label "Is at {target}", needs [Body] {
        /// A node, a room or a position.
        target: Param<Target>,
        /// How near is near enough, seen from above.
        within: Param<f32> => default("0.5").min(0.0).unit("m"),
    }
}

impl Condition for IsAt {
    fn holds(&self, cx: &mut Look) -> bool {
        let (Some(target), Some(within)) = (cx.read(&self.target), cx.read(&self.within)) else {
            return false;
        };
        if let Some(location) = Location::take(cx) {
            if let Some(room) = location.as_room(target) {
                return location.here.place == Some(room);
            }
            if !location
                .stop_of(cx, target)
                .is_some_and(|stop| location.is_walk(cx, stop))
            {
                return false;
            }
        }
        let Some(position) = cx.position_of(target) else {
            return false;
        };
        match cx.part::<dyn Body>() {
            Some(body) => body.is_at(goal_of(target), position, within),
            None => {
                cx.lacks::<dyn Body>();
                false
            }
        }
    }
}
