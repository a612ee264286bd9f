use prowl_tree::prelude::*;

use super::PATH_COST;
use super::judging::{Combine, Judge};
use super::subjects::{Targets, subjects};
use crate::travel::Walks;

/// Metres from a point at which a walk may end.
pub(super) const NEAR_ENOUGH: f32 = 0.4;

measuring_node! {
    /// A step of a `FindPosition`: judges each point by the length of the walk to it, through doors
    /// that the agent may use, and drops those with no way. It is the costliest, so put it last.
    ByWalk, label "By the walk[ from {from}][ from {group}][, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "m" {
        /// Where the walk starts. A node, a position, or an array of those. With neither this nor `group`, it is the agent.
        from: Option<Param<Targets>>,
        /// A group whose members count too, whether or not the agent senses them.
        group: Option<Text>,
        /// Of the measures for several, the `Least`, the `Most` or their `Mean` counts.
        combine: Combine => default("Least"),
    }
}

impl ByWalk {
    const DROPS_BY_ITSELF: bool = true;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        let (subjects, walks) = (
            (subjects(cx, &self.from, &self.group), self.combine),
            Walks::of(cx),
        );
        judge.run_from(cx, subjects, PATH_COST, |cx, subject, point| {
            walks.length(cx, subject.feet, point, NEAR_ENOUGH)
        })
    }
}
