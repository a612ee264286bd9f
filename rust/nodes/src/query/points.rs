//! The points of a query, which its steps share. They are kept as values, so they are saved with the tree.

use std::sync::Arc;

use prowl_tree::compile::Field;
use prowl_tree::declare::{FieldKind, FieldSpec};
use prowl_tree::prelude::*;
use prowl_tree::syntax::Item;
use prowl_world::query::{Candidate, MOST_POINTS};

/// A node's way to the state of the `FindPosition` that it is under, or is.
#[derive(Clone, Copy)]
pub(super) struct Query {
    points: Option<Scratch>,
    work_left: Option<Scratch>,
}

impl Field for Query {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        let points = builder.scratch_above("FindPosition", "points");
        let work_left = points.and_then(|_| builder.scratch_above("FindPosition", "work_left"));
        Self { points, work_left }
    }
}

impl Query {
    pub fn of(points: Scratch, work_left: Scratch) -> Self {
        Self {
            points: Some(points),
            work_left: Some(work_left),
        }
    }

    pub fn load(self, cx: &mut Look) -> Vec<Candidate> {
        let values: Arc<[Value]> = self
            .points
            .and_then(|points| cx.kept(points))
            .unwrap_or_default();
        let candidate = |values: &[Value]| {
            let [score, measure, dropped] = values[1].as_point()?.to_array();
            Some(Candidate {
                position: values[0]
                    .as_point()
                    .filter(|position| position.is_finite())?,
                node: if let Value::Node(node) = values[2] {
                    Some(node.0)
                } else {
                    None
                },
                score,
                measure,
                is_dropped: dropped != 0.0,
            })
        };
        values
            .chunks_exact(3)
            .filter_map(candidate)
            .take(MOST_POINTS)
            .collect()
    }

    pub fn store(self, cx: &mut Tick, candidates: &[Candidate]) {
        let values = candidates.iter().flat_map(|one| {
            let standing = Vec3::new(one.score, one.measure, f32::from(one.is_dropped));
            let node = one.node.map_or(false.into(), |node| NodeRef(node).into());
            [one.position.into(), standing.into(), node]
        });
        if let Some(points) = self.points {
            cx.keep(points, Value::Array(values.collect()));
        }
    }

    /// How much more it may do on this tick.
    pub fn work_left(self, cx: &mut Look) -> i64 {
        self.work_left.and_then(|left| cx.kept(left)).unwrap_or(0)
    }

    pub fn leave_work(self, cx: &mut Tick, left: i64) {
        if let Some(work_left) = self.work_left {
            cx.keep(work_left, left);
        }
    }
}
