//! Which frame of which clip a member shows.

use prowl_nodes::parts::{Playback, Timing};
use serde::{Deserialize, Serialize};

use super::Clips;

/// Metres a second at which a member that stands starts to walk.
const AMBLE: f32 = 0.3;
/// The share of a gait's least speed down to which it is kept, so that clips do not flicker.
const HOLD: f32 = 0.7;
/// Seconds that one clip takes to fade into the next.
const FADE: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Animation {
    pub clip: u8,
    /// 0 stands, 1 walks and 2 runs.
    gait: u8,
    loops: bool,
    /// How much of the clip has played, from 0 to 1.
    pub phase: f32,
    /// Passes a second of the clip that the tree plays, below 0 if backwards, or 0 while the gait shows.
    rate: f32,
    /// The clip and the phase that it is fading out of.
    #[serde(default)]
    pub last: (u8, f32),
    /// How much of that still shows, from 1 to 0.
    #[serde(default)]
    pub fade: f32,
}

impl Animation {
    pub fn starting_at(phase: f32) -> Self {
        Self {
            phase,
            ..Self::default()
        }
    }

    /// Lets `delta` seconds pass for a member that goes at `speed`.
    #[inline]
    pub fn advance(&mut self, clips: &Clips, speed: f32, delta: f32) {
        let least = |gait, speed| speed * if self.gait >= gait { HOLD } else { 1.0 };
        self.gait =
            u8::from(speed > least(1, AMBLE)) + u8::from(speed > least(2, clips.trot.max(AMBLE)));
        let (clip, each_second, each_metre) = clips.gaits[usize::from(self.gait)];
        let shown = self.phase;
        self.fade_out(delta);
        if self.rate != 0.0 {
            self.phase += self.rate * delta;
        } else {
            self.switch_to(clip, shown);
            self.phase += (each_second + each_metre * speed) * delta;
        }
        if !(0.0..1.0).contains(&self.phase) {
            self.phase = self.phase.rem_euclid(1.0);
            if !self.loops {
                self.rate = 0.0;
                self.switch_to(clip, shown);
            }
        }
    }

    #[inline]
    fn switch_to(&mut self, clip: u8, shown: f32) {
        if clip != self.clip {
            // Of two that are mixed, the one that shows more is faded from.
            if self.fade < 0.5 {
                self.last = (self.clip, shown);
            }
            (self.clip, self.fade) = (clip, 1.0);
        }
    }

    #[inline]
    fn fade_out(&mut self, delta: f32) {
        self.fade = (self.fade - delta * (1.0 / FADE)).max(0.0);
    }

    /// Lets `delta` seconds pass for the dead, who keep the last frame.
    pub fn settle(&mut self, delta: f32) {
        self.fade_out(delta);
        self.phase = (self.phase + self.rate * delta).clamp(0.0, 1.0);
    }

    /// `None` if there is no such clip.
    pub fn play(&mut self, clips: &Clips, name: &str, playback: Playback) -> Option<Timing> {
        let (number, clip) = clips.find(name)?;
        let seconds = f64::from(clip.seconds) / playback.speed.abs();
        let shown = self.phase;
        if !(clip.loops && self.clip == number) {
            let played = (playback.elapsed / seconds) as f32;
            let is_backwards = playback.speed < 0.0;
            self.phase = if is_backwards {
                1.0 - f32::EPSILON - played
            } else {
                played
            };
        }
        let rate = (playback.speed.signum() / seconds) as f32;
        self.switch_to(number, shown);
        (self.loops, self.rate) = (clip.loops, rate);
        Some(Timing {
            seconds,
            loops: clip.loops,
        })
    }

    /// Goes back to the gait, if the tree is playing `name`, or with `None` anything.
    pub fn stop(&mut self, clips: &Clips, name: Option<&str>) {
        let number_of = |name| clips.find(name).map(|(number, _)| number);
        if name.is_none_or(|name| number_of(name) == Some(self.clip)) {
            self.rate = 0.0;
        }
    }

    /// One whole pass of the tree's clip.
    pub fn timing(&self) -> Option<Timing> {
        (self.rate != 0.0).then(|| Timing {
            seconds: f64::from(1.0 / self.rate.abs()),
            loops: self.loops,
        })
    }

    /// Seconds until this pass of the tree's clip ends.
    pub fn time_left(&self) -> Option<f64> {
        let end = if self.rate > 0.0 { 1.0 } else { 0.0 };
        (self.rate != 0.0).then(|| f64::from((end - self.phase) / self.rate))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Clip;
    use super::*;

    #[test]
    fn a_gait_neither_flickers_nor_restarts_and_comes_back_after_a_swing() {
        let clip = |(name, loops): (&str, bool)| Clip {
            name: name.into(),
            seconds: 1.0,
            loops,
        };
        let clips = Clips::new(
            [
                ("idle", true),
                ("walk", true),
                ("run", true),
                ("attack", false),
            ]
            .map(clip)
            .into(),
            1.0,
            4.0,
        );
        let mut animation = Animation::default();
        let show = |animation: &mut Animation, speed| {
            animation.advance(&clips, speed, 0.1);
            animation.clip
        };
        assert_eq!(
            [0.0, 1.0, 2.6, 2.4, 2.6, 1.0].map(|speed| show(&mut animation, speed)),
            [0, 1, 2, 2, 2, 1]
        );
        assert!((animation.phase - 0.49).abs() < 1e-4, "{}", animation.phase);
        animation.play(
            &clips,
            "attack",
            Playback {
                speed: 4.0,
                ..Playback::default()
            },
        );
        assert_eq!(
            [1.0; 4].map(|speed| show(&mut animation, speed)),
            [3, 3, 1, 1]
        );
        assert_eq!((animation.last.0, animation.fade), (3, 0.5));
        assert!(
            (animation.last.1 - 0.8).abs() < 1e-4,
            "it fades from the end of the swing"
        );
        let backwards = Playback {
            speed: -4.0,
            ..Playback::default()
        };
        animation.play(&clips, "attack", backwards);
        assert_eq!(show(&mut animation, 1.0), 3);
        assert!((animation.phase - 0.6).abs() < 1e-4, "{}", animation.phase);
        assert_eq!([1.0; 2].map(|speed| show(&mut animation, speed)), [3, 1]);
    }
}
