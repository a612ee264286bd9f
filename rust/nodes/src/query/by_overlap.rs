use prowl_tree::prelude::*;
use prowl_world::query::Criterion;

use super::judging::{Judge, Measure};
use super::points::Query;
use super::subjects::nothing_to_go_by;
use crate::parts::Scouting;

node! {
    /// A step of a `FindPosition`: judges each point by whether a body or an area reaches into a ball
    /// above it, such as a fire to keep out of, or a wall to keep close to. Characters do not count.
    ByOverlap: Action, label "By overlap: {want} within {radius} m", needs [Scouting] {
        /// Whether the ball should be `Clear`, or `Touching` something.
        want: Want => default("Clear"),
        /// The physics layers that count, as a mask: 1 is the first, 2 the second, and 4 the third.
        layers: i64 => default("1").min(0.0).max(4294967295.0),
        /// The ball's.
        radius: Param<f32> => default("0.5").min(0.01).unit("m"),
        /// How far above each point its middle is.
        height: Param<f32> => default("1.0").unit("m"),
        /// Whether the other points are dropped. If not, they only score less.
        required: bool => default("true"),
        /// What it adds to the score of a point that is as wanted, unless it is `required`.
        weight: Param<f32> => default("1.0"),
        query: Query,
        next: Local<usize>,
    }
}

choice!(Want { Clear, Touching });

/// A ball takes about as long as so many rays.
const COST: i64 = 3;

impl Behaviour for ByOverlap {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.next, 0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.part::<dyn Scouting>().is_none() {
            return cx.lacks::<dyn Scouting>();
        }
        let Some((radius, height)) = cx.read(&self.radius).zip(cx.read(&self.height)) else {
            return nothing_to_go_by(cx);
        };
        let judge = Judge {
            query: self.query,
            next: self.next,
            criterion: cx
                .read(&self.weight)
                .map(|weight| Criterion::whether(self.required, weight)),
        };
        judge.run(cx, COST, |cx, candidate| {
            let (level, middle) = (
                cx.part::<dyn Scouting>(),
                candidate.position + Vec3::Y * height,
            );
            let touches =
                level.is_some_and(|level| level.overlaps(middle, radius, self.layers as u32));
            Measure::Is(f32::from(touches == (self.want == Want::Touching)))
        })
    }
}
