//! What is asked of an animation, and what it answers.

/// How to play an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// 1 is the clip's own speed. Always finite and above 0.
    pub speed: f64,
    /// Seconds that it has already played for: above 0 only after a saved state is loaded.
    pub elapsed: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            speed: 1.0,
            elapsed: 0.0,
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
