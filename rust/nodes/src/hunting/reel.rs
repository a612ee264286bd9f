use prowl_tree::prelude::*;

use crate::parts::{Combat, Playback, Presentation};

node! {
    /// Plays a stun animation, and runs until it is aborted. A clip that would outlast the stun is
    /// sped up, so that it is always played to its end.
    Reel: Action, label "Reel from a stun", compiled by analyse {
        /// A name that the agent's `CharacterAnimator` maps, a clip, or an `AnimationTree` state.
        animation: Text => default("\"stun\""),
        speed: Local<f64>,
        started_at: Local<f64>,
    }
}

/// A clip that would need more than this speed is cut short instead.
const FASTEST: f64 = 4.0;
/// A clip that outlasts the stun by less than this factor is left alone.
const CLOSE_ENOUGH: f64 = 1.02;

impl Reel {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(false, false)
    }
}

impl Behaviour for Reel {
    fn enter(&self, cx: &mut Tick) {
        let now = cx.now();
        let stun_left = cx
            .part::<dyn Combat>()
            .map_or(0.0, |combat| combat.stun_left());
        cx.set(self.started_at, now);
        cx.set(self.speed, 1.0);
        let overrun = self.play(cx).unwrap_or(0.0) / stun_left;
        if stun_left > 0.0 && overrun > CLOSE_ENOUGH {
            cx.set(self.speed, overrun);
            self.play(cx);
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep()
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if let Some(show) = cx.part::<dyn Presentation>() {
            show.stop_animation(Some(&self.animation));
        }
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        self.play(cx);
    }
}

impl Reel {
    /// Gives the clip's length in seconds, unless it loops.
    fn play(&self, cx: &mut Tick) -> Option<f64> {
        // Both numbers may come from a save, so neither is trusted.
        let (speed, elapsed) = (cx.get(self.speed), cx.now() - cx.get(self.started_at));
        let playback = Playback {
            speed: if speed > 1.0 { speed.min(FASTEST) } else { 1.0 },
            elapsed: if elapsed.is_finite() {
                elapsed.max(0.0)
            } else {
                0.0
            },
            ..Playback::default()
        };
        let played = cx
            .part::<dyn Presentation>()?
            .play_animation(&self.animation, playback);
        let timing = played.map_err(|advice| cx.warn(&advice)).ok()?;
        (!timing.loops).then_some(timing.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::agent;

    #[test]
    fn an_eight_second_clip_is_fitted_to_the_stun() {
        for (stun_left, speed) in [(8.0, 1.0), (20.0, 1.0), (0.0, 1.0), (4.0, 2.0), (0.1, 4.0)] {
            let mut agent = agent(r#"Reel(name: "r")"#);
            agent.host.stun_left = stun_left;
            assert_eq!(agent.seconds(3), "+r||");
            assert_eq!(agent.host.clip_speed, Some(speed));
            agent.abort();
            assert_eq!(agent.host.clip_speed, None);
        }
    }
}
