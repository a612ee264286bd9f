use prowl_tree::prelude::*;

use super::location::{Location, traveller};
use crate::parts::{Body, Building};

node! {
    /// Picks a room that the agent can get to, other than its own unless that is the only one.
    /// It fails when there is none.
    PickRandomRoom: Action, label "Pick a room[ near {near}]", needs [Body, Building] {
        /// The key that gets the room.
        into: KeyOf<NodeRef>,
        /// A node, a room or a position. If it is given, only its room and those around are picked.
        near: Option<Param<Target>>,
        /// How many doors from `near` the room may be.
        doors: i64 => default("1").min(0.0),
    }
}

impl Behaviour for PickRandomRoom {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(location) = Location::require(cx) else {
            return Status::Failure;
        };
        let mut places = location
            .graph
            .reachable(location.here.place, &traveller(cx));
        places.retain(Option::is_some);
        if let Some(near) = &self.near {
            let Some(near) = cx.read(near).and_then(|near| location.stop_of(cx, near)) else {
                return Status::Failure;
            };
            let around = location
                .graph
                .spread(near.place, self.doors as usize, |_, _| true);
            places.retain(|place| around.contains(place));
        }
        if places.len() > 1 {
            places.retain(|&place| place != location.here.place);
        }
        drop(location);
        match places.get((cx.random() * places.len() as f64) as usize) {
            Some(Some(room)) => cx.write(self.into, NodeRef(room.0)),
            _ => Status::Failure,
        }
    }
}
