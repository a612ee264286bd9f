use glam::Vec3Swizzles;
use prowl_tree::prelude::*;

use super::judging::{Judge, Measure};
use super::subjects::{Subject, ahead_of, nothing_to_go_by};
use crate::hunting::read_if_given;

measuring_node! {
    /// A step of a `FindPosition`: judges each point by how far it is off a direction, as seen from
    /// above: 0 is straight ahead, 90 is to either side, and 180 is behind.
    ByAngle, label "By the angle[ at {at}][ from {towards}][, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "°" {
        /// The node or position that the angle is at. Left out, it is the agent.
        at: Option<Param<Target>>,
        /// A node or a position that is straight ahead. Left out, ahead is the way that `at` faces.
        towards: Option<Param<Vec3>>,
    }
}

impl ByAngle {
    const DROPS_BY_ITSELF: bool = false;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        let at = read_if_given(cx, &self.at).and_then(|at| match at {
            Some(at) => Subject::of(cx, at),
            None => Subject::agent(cx),
        });
        let Some((at, towards)) = at.zip(read_if_given(cx, &self.towards)) else {
            return nothing_to_go_by(cx);
        };
        let Some(ahead) = ahead_of(cx, &at, towards) else {
            return cx.fault("a position faces no way; give `towards`");
        };
        judge.run(cx, 0, |_, candidate| {
            let offset = (candidate.position - at.feet).xz().normalize_or(ahead);
            Measure::Is(ahead.angle_to(offset).abs().to_degrees())
        })
    }
}
