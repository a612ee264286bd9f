use prowl_tree::prelude::*;

use super::judging::Judge;
use crate::parts::Scouting;

/// Metres above a point at which the light is measured.
const CHEST: f32 = 1.2;
/// A point takes a ray for each lamp in range.
const COST: i64 = 3;

measuring_node! {
    /// A step of a `FindPosition`: judges each point by the light on someone who stands there, from 0
    /// to 1. It is 1 everywhere in a level with no light meter.
    ByLight, label "By light[, at least {min}][, at most {max}][, prefer {prefer}][, ideally {ideal}]", unit "", needs [Scouting] {
    }
}

impl ByLight {
    const DROPS_BY_ITSELF: bool = false;

    fn measure(&self, cx: &mut Tick, judge: Judge) -> Status {
        if cx.part::<dyn Scouting>().is_none() {
            return cx.lacks::<dyn Scouting>();
        }
        judge.run(cx, COST, |cx, candidate| {
            let level = cx.part::<dyn Scouting>();
            level
                .map(|level| level.light_at(candidate.position + Vec3::Y * CHEST))
                .into()
        })
    }
}
