//! What is asked of an animation, and what it answers.

/// How to play an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// 1 is the clip's own speed. Below 0 plays it backwards, from its end. Finite, and never 0.
    pub speed: f64,
    /// Seconds that it has already played for: above 0 only after a saved state is loaded.
    pub elapsed: f64,
    /// Seconds over which it fades in, if not the character's usual time.
    pub blend: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            speed: 1.0,
            elapsed: 0.0,
            blend: None,
        }
    }
}

impl Playback {
    /// How many seconds from the start of a clip of `seconds` it begins.
    pub fn position_in(self, seconds: f64, loops: bool) -> f64 {
        let played = self.elapsed * self.speed.abs();
        let played = if loops {
            played % seconds.max(1e-3)
        } else {
            played.min(seconds)
        };
        if self.speed < 0.0 {
            seconds - played
        } else {
            played
        }
    }
}

/// How long an animation plays. The default is that of no animation at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// One whole pass, at the speed that it is played.
    pub seconds: f64,
    /// Whether it goes on after that until it is stopped.
    pub loops: bool,
}
