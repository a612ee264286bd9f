use prowl_tree::prelude::*;

use super::judging::{Combine, Judge};
use super::subjects::{Targets, subjects};
use crate::travel::Walks;

measuring_node! {
    /// A step of a `FindPosition`: judges each point by the number of doors on the way to it, and drops
    /// those that the agent's doors do not lead to. With `max: 0` it keeps to one room.
    ByDoors, label "By doors[ from {from}][ from {group}][, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "" {
        /// Where the way starts. A node, a position, or an array of those. With neither this nor `group`, it is the agent.
        from: Option<Param<Targets>>,
        /// A group whose members count too, whether or not the agent senses them.
        group: Option<Text>,
        /// Of the measures for several, the `Least`, the `Most` or their `Mean` counts.
        combine: Combine => default("Least"),
    }
}

impl ByDoors {
    const DROPS_BY_ITSELF: bool = true;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        let (subjects, walks) = (
            (subjects(cx, &self.from, &self.group), self.combine),
            Walks::of(cx),
        );
        judge.run_from(cx, subjects, 1, |_, subject, point| {
            Some(walks.doors(subject.feet, point)? as f32)
        })
    }
}
