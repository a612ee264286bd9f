//! Timing a blow by the animation that shows it.

use prowl_tree::prelude::*;

use crate::parts::{Presentation, Timing};

/// The share of a swing's animation after which its blow falls, unless the host knows better.
const IMPACT: f64 = 7.0 / 15.0;
/// The share of an animation by which it may be ahead of a swing, or behind, and still be its own.
const SLACK: f64 = 0.1;
/// Seconds between two poses of an animation, on a slow machine.
const FRAME: f64 = 0.05;

/// Seconds from the start of a swing, which is now, to its blow. `usual` is for when none is shown.
pub(crate) fn wind_up(cx: &mut Tick, given: Option<&Param<f64>>, usual: f64) -> f64 {
    match given {
        Some(given) => cx.read(given).unwrap_or(0.0),
        None => shown(cx, 0.0).map_or(usual, |(timing, _)| timing.seconds * impact(cx)),
    }
}

/// Seconds from a blow, which is now, to the end of its swing. `usual` is the least, so that a quick
/// clip does not also make the agent deadlier.
pub(crate) fn recovery(cx: &mut Tick, given: Option<&Param<f64>>, usual: f64) -> f64 {
    match given {
        Some(given) => cx.read(given).unwrap_or(0.0),
        None => {
            let share = impact(cx);
            shown(cx, share).map_or(usual, |(_, left)| left.max(usual))
        }
    }
}

fn impact(cx: &mut Tick) -> f64 {
    let told = cx
        .part::<dyn Presentation>()
        .and_then(|show| show.blow_share());
    told.filter(|share| (0.0..=1.0).contains(share))
        .unwrap_or(IMPACT)
}

/// The present animation and its seconds left, if `share` of it has played. Any other is no swing.
fn shown(cx: &mut Tick, share: f64) -> Option<(Timing, f64)> {
    // A blow comes up to a tick late, and the clip may be a frame ahead or behind.
    let late = if share > 0.0 { cx.delta() + FRAME } else { 0.0 };
    let show = cx.part::<dyn Presentation>()?;
    let (timing, left) = (show.present_timing()?, show.animation_time_left()?);
    // An idle loop passes through every moment, so a loop must match closely.
    let slack = timing.seconds * if timing.loops { 1e-4 } else { SLACK };
    let is_in_step = (timing.seconds * (1.0 - share) - left).abs() <= slack + late;
    (timing.seconds > 0.0 && timing.seconds.is_finite() && is_in_step).then_some((timing, left))
}
