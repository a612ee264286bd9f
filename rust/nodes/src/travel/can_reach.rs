use prowl_tree::prelude::*;

use super::location::{Location, goal_of, traveller};
use crate::parts::Body;

node! {
    /// Whether the agent could get to a target: by doors that it may use, or over the navmesh
    /// if there is no door on the way.
    CanReach: Condition, label "Can reach {target}", needs [Body] {
        /// A node, a room or a position.
        target: Param<Target>,
        /// How near it must be able to get.
        within: Param<f32> => default("1.0").min(0.0).unit("m"),
    }
}

impl Condition for CanReach {
    fn holds(&self, cx: &mut Look) -> bool {
        let (Some(target), Some(within)) = (cx.read(&self.target), cx.read(&self.within)) else {
            return false;
        };
        if let Some(location) = Location::take(cx) {
            let Some(there) = location.stop_of(cx, target) else {
                return false;
            };
            if there.place != location.here.place || location.as_room(target).is_some() {
                let route = location.graph.route(location.here, there, &traveller(cx));
                if route.as_ref().is_none_or(|doors| !doors.is_empty())
                    || location.as_room(target).is_some()
                {
                    return route.is_some();
                }
            }
        }
        let Some(position) = cx.position_of(target) else {
            return false;
        };
        match cx.part::<dyn Body>() {
            Some(body) => body.can_reach(goal_of(target), position, within),
            None => {
                cx.lacks::<dyn Body>();
                false
            }
        }
    }
}
