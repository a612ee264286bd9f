use prowl_tree::prelude::*;

use super::making::add;
use super::points::Query;
use super::subjects::{Subject, Targets, nothing_to_go_by};

node! {
    /// A step of a `FindPosition`: adds the nodes and positions that it is given, as they are. To make
    /// points with a script, `Call` it into a key, and give that.
    ListedPoints: Action, label "Points of {list}" {
        /// A node, a position, or an array of those.
        list: Param<Targets>,
        query: Query,
    }
}

impl Behaviour for ListedPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(Targets(targets)) = cx.read(&self.list) else {
            return nothing_to_go_by(cx);
        };
        let subjects = Vec::from_iter(
            targets
                .into_iter()
                .filter_map(|target| Subject::of(cx, target)),
        );
        add(cx, self.query, subjects.into_iter().map(Into::into))
    }
}
