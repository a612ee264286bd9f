use prowl_tree::prelude::*;

use super::judging::{Combine, Judge};
use super::subjects::{Targets, subjects};

measuring_node! {
    /// A step of a `FindPosition`: judges each point by its straight distance to something.
    ByDistance, label "By distance[ to {to}][ to {group}][, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "m" {
        /// What to measure to. A node, a position, or an array of those. With neither this nor `group`, it is the agent.
        to: Option<Param<Targets>>,
        /// A group whose members count too, whether or not the agent senses them.
        group: Option<Text>,
        /// Of the measures for several, the `Least`, the `Most` or their `Mean` counts.
        combine: Combine => default("Least"),
    }
}

impl ByDistance {
    const DROPS_BY_ITSELF: bool = false;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        let subjects = (subjects(cx, &self.to, &self.group), self.combine);
        judge.run_from(cx, subjects, 0, |_, subject, point| {
            Some(subject.feet.distance(point))
        })
    }
}
