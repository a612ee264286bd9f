//! Animation and sound. None of these fails for want of a clip: looks never block behaviour.

#[cfg(test)]
mod double;

use crate::host::presentation::{Playback, Timing};
use crate::prelude::*;

super::kinds!(
    animate::Animate,
    hold_signal::HoldSignal,
    play_animation::PlayAnimation,
    play_sound::PlaySound,
    stop_animation::StopAnimation,
    wait_for_animation::WaitForAnimation,
);

/// The slowest speed that a tree may ask for. At 0 a clip would never end.
const SLOWEST: f64 = 0.01;

/// Notes which animation this run of a node plays, as a `Var` may change before it is stopped.
fn choose(cx: &mut Tick, animation: &Param<Text>, chosen: Scratch) {
    let name = cx.read(animation).map(Value::from).unwrap_or_default();
    cx.keep(chosen, name);
}

fn speed_of(cx: &mut Tick, speed: &Param<f64>) -> f64 {
    cx.read(speed)
        .filter(|speed| speed.is_finite())
        .map_or(1.0, |speed| speed.max(SLOWEST))
}

/// Plays the `chosen` animation. Both numbers may come from a save, so neither is trusted.
fn play(cx: &mut Tick, chosen: Scratch, speed: f64, elapsed: f64) -> Timing {
    let playback = Playback {
        speed: if speed.is_finite() {
            speed.max(SLOWEST)
        } else {
            1.0
        },
        elapsed: if elapsed.is_finite() {
            elapsed.max(0.0)
        } else {
            0.0
        },
    };
    let Some(name) = cx.kept::<Text>(chosen) else {
        return Timing::default();
    };
    match cx
        .host_unwatched()
        .presentation()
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

fn stop(cx: &mut Tick, chosen: Scratch) {
    let name = cx.kept::<Text>(chosen);
    if let Some((name, show)) = name.zip(cx.host_unwatched().presentation()) {
        show.stop_animation(Some(&name));
    }
}

fn time_left(cx: &mut Tick) -> Option<f64> {
    cx.host_unwatched()
        .presentation()?
        .animation_time_left()
        .filter(|left| left.is_finite())
}
