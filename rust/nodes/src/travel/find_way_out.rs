use prowl_tree::prelude::*;

use super::location::{Location, traveller};
use crate::parts::Body;

node! {
    /// Finds the nearest way out of the safe room that the agent is in. It fails when there is none,
    /// or the room is not safe.
    FindWayOut: Action, label "Find the way out", needs [Body] {
        /// The key that gets a position just outside.
        into: KeyOf<Vec3>,
    }
}

impl Behaviour for FindWayOut {
    fn tick(&self, cx: &mut Tick) -> Status {
        let outside = Location::take(cx).and_then(|at| at.graph.way_out(at.here, &traveller(cx)));
        outside.map_or(Status::Failure, |outside| cx.write(self.into, outside))
    }
}
