use prowl_tree::prelude::*;
use prowl_world::query::{Candidate, MOST_POINTS};

use super::making::{Projector, add};
use super::points::Query;
use super::subjects::{Targets, nothing_to_go_by, subjects};
use crate::parts::Body;
use crate::roaming::{Vicinity, dice};

node! {
    /// A step of a `FindPosition`: adds points at random, on ground that joins the agent's own. They are
    /// drawn as `Wander` and `Flee` draw theirs.
    RandomPoints: Action, label "{count} random points within {radius} m[ of {around}]", needs [Body] {
        /// A node, a position, or an array of those. Left out, it is the agent.
        around: Option<Param<Targets>>,
        /// How far off each may be.
        radius: Param<f32> => default("8.0").min(0.0).unit("m"),
        /// How many, for each of `around`.
        count: i64 => default("12").min(1.0).max(MOST_POINTS as f64),
        query: Query,
    }
}

impl Behaviour for RandomPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(here) = cx.part::<dyn Body>().map(|body| body.position()) else {
            return cx.lacks::<dyn Body>();
        };
        let Some((centres, radius)) = subjects(cx, &self.around, &None).zip(cx.read(&self.radius))
        else {
            return nothing_to_go_by(cx);
        };
        let (vicinity, projector, mut random) =
            (Vicinity::around(cx, here), Projector::new(cx), dice(cx));
        let centres = centres
            .iter()
            .flat_map(|centre| std::iter::repeat_n(centre.feet, self.count as usize));
        let points = centres.map(|centre| {
            vicinity
                .scatter(centre, radius.max(0.0), &mut random)
                .position
        });
        add(
            cx,
            self.query,
            points.map(|point| Candidate::at(projector.floor_under(point))),
        )
    }
}
