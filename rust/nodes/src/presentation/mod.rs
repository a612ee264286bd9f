//! Animation and sound. None of these fails for want of a clip: looks never block behaviour.

#[cfg(test)]
mod test_host;

use prowl_tree::prelude::*;

use crate::parts::{Playback, Presentation, Timing};

prowl_tree::kinds!(
    animate::Animate,
    hold_signal::HoldSignal,
    play_animation::PlayAnimation,
    play_sound::PlaySound,
    stop_animation::StopAnimation,
    wait_for_animation::WaitForAnimation,
);

/// The slowest speed that a tree may ask for, either way. At 0 a clip would never end.
const SLOWEST: f64 = 0.01;

/// Notes which animation this run of a node plays, as a `Var` may change before it is stopped.
fn choose(cx: &mut Tick, animation: &Param<Text>, chosen: Scratch) {
    let name = cx.read(animation).map(Value::from).unwrap_or_default();
    cx.keep(chosen, name);
}

/// Refuses a speed at which the clip would never end.
fn check_speed(builder: &mut Builder<'_>, node: &Record, speed: &Param<f64>) {
    let speed = speed.as_literal().and_then(Value::as_number);
    let is_still = speed.is_some_and(|speed| speed.abs() < SLOWEST);
    if let Some(field) = node.field("speed").filter(|_| is_still) {
        let advice =
            format!("`speed` must be at least {SLOWEST}, or at most -{SLOWEST} to play backwards");
        builder.error(field.span, advice);
    }
}

fn speed_of(cx: &mut Tick, speed: &Param<f64>) -> f64 {
    cx.read(speed).map_or(1.0, tamed)
}

fn tamed(speed: f64) -> f64 {
    match speed {
        _ if !speed.is_finite() => 1.0,
        ..0.0 => speed.min(-SLOWEST),
        _ => speed.max(SLOWEST),
    }
}

/// Plays the `chosen` animation. Both numbers may come from a save, so neither is trusted.
pub(crate) fn play(
    cx: &mut Tick,
    chosen: Scratch,
    speed: f64,
    elapsed: f64,
    blend: Option<&Param<f64>>,
) -> Timing {
    let blend = blend.and_then(|blend| cx.read(blend));
    let playback = Playback {
        speed: tamed(speed),
        elapsed: if elapsed.is_finite() {
            elapsed.max(0.0)
        } else {
            0.0
        },
        blend: blend
            .filter(|blend| blend.is_finite())
            .map(|blend| blend.max(0.0)),
    };
    let Some(name) = cx.kept::<Text>(chosen) else {
        return Timing::default();
    };
    match cx
        .part_unwatched::<dyn Presentation>()
        .map(|show| show.play_animation(&name, playback))
    {
        Some(Ok(timing)) if timing.seconds.is_finite() => timing,
        Some(Err(advice)) => {
            cx.warn(&advice);
            Timing::default()
        }
        _ => Timing::default(),
    }
}

pub(crate) fn stop(cx: &mut Tick, chosen: Scratch) {
    let name = cx.kept::<Text>(chosen);
    if let Some((name, show)) = name.zip(cx.part_unwatched::<dyn Presentation>()) {
        show.stop_animation(Some(&name));
    }
}

fn time_left(cx: &mut Tick) -> Option<f64> {
    cx.part_unwatched::<dyn Presentation>()?
        .animation_time_left()
        .filter(|left| left.is_finite())
}
