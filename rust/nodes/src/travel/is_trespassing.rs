use prowl_tree::prelude::*;

use super::location::{Location, traveller};
use crate::parts::Body;

node! {
    /// Whether the agent is in a safe room, and has a way out. It never walks into one, but it may
    /// be put there, or its room may become safe.
    IsTrespassing: Condition, label "Is in a safe room", needs [Body] {}
}

impl Condition for IsTrespassing {
    fn holds(&self, cx: &mut Look) -> bool {
        Location::take(cx).is_some_and(|at| {
            at.graph.is_safe(at.here.place) && at.graph.way_out(at.here, &traveller(cx)).is_some()
        })
    }
}
