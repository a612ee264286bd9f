//! How an agent looks and sounds.

pub use prowl_world::rig::{Playback, Timing};

/// Animation and sound, by the names that trees use.
///
/// Nodes wait by the agent's clock, never for the animation itself, so a tree cannot hang on a
/// clip and its trace does not depend on the frame rate. An error says what the user should add.
pub trait Presentation {
    /// Starts the animation `name`. A looping one that is already playing is not restarted.
    fn play_animation(&mut self, name: &str, playback: Playback) -> Result<Timing, String>;

    /// Stops `name` if it is still playing, or with `None` whatever is.
    fn stop_animation(&mut self, name: Option<&str>);

    /// Seconds until this pass of the present animation ends, if there is one.
    fn animation_time_left(&self) -> Option<f64>;

    /// One whole pass of the present animation, at the speed at which it plays.
    fn present_timing(&self) -> Option<Timing> {
        None
    }

    /// The share of the present animation after which it strikes, if that is known.
    fn blow_share(&self) -> Option<f64> {
        None
    }

    /// Starts the sound `name`.
    fn play_sound(&mut self, name: &str) -> Result<(), String>;
}

prowl_tree::part!(Presentation);
