use prowl_tree::prelude::*;

use super::judging::{Judge, Measure};

/// A point may take a call into a script.
const COST: i64 = 2;

measuring_node! {
    /// A step of a `FindPosition` that you define. For each point it writes the keys `point` and `node`,
    /// runs its child, and takes `value` as the measure. A point for which the child fails is dropped.
    ///
    /// The child may be any node, such as a `Check`, a `Call` or a script.
    ByValue, label "By[ {value}][ {point}][, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "" {
        /// A key that gets the position of each point in turn.
        point: Option<KeyOf<Vec3>>,
        /// A key that gets the node that it stands for, if it has one.
        node: Option<KeyOf<NodeRef>>,
        /// An expression, such as `"item.ammo"`. A point for which it is no number is dropped.
        value: Option<Formula>,
        /// What to run for each point.
        child: Option<Child>,
    }
}

impl ByValue {
    const DROPS_BY_ITSELF: bool = true;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        judge.run(cx, COST, |cx, candidate| {
            if let Some(point) = self.point {
                cx.write(point, candidate.position);
            }
            if let Some(key) = self.node {
                cx.write(
                    key,
                    candidate
                        .node
                        .map(|node| Value::Node(NodeRef(node)))
                        .unwrap_or_default(),
                );
            }
            match (
                self.child.map_or(Status::Success, |child| cx.run(child)),
                &self.value,
            ) {
                (Status::Running, _) => Measure::Pending,
                (Status::Failure, _) => Measure::Lacking,
                (Status::Success, None) => Measure::Is(0.0),
                (Status::Success, Some(value)) => cx
                    .evaluate(value)
                    .as_number()
                    .map(|number| number as f32)
                    .into(),
            }
        })
    }
}
