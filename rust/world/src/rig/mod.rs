//! Posing a humanoid skeleton: ducking under a lintel, looking at someone, and matching a stride
//! to the ground. And fitting a character to its model.
//!
//! Posing never reads a bone's name or assumes its axes. Maths is done in the skeleton's own
//! space, and a transform to the world says which way is up and how long a metre is.

mod directions;
mod duck;
pub mod fitting;
mod gaze;
pub mod graph;
mod humanoid;
mod legs;
mod locomotion;
mod names;
mod outline;
mod playback;
mod pose;
mod reflex;
mod stoop;
mod stride;
#[cfg(test)]
mod test_rigs;

pub use directions::{Directions, View, direction_in};
pub use duck::duck;
pub use gaze::{Gaze, GazeLimits};
pub use humanoid::{Hints, Humanoid, NotHumanoid};
pub use locomotion::{Gait, Locomotion, Paces};
pub use names::best_match;
pub use outline::{Influence, SkinOutline, Vertex};
pub use playback::{Playback, Timing};
pub use pose::{Joint, Pose};
pub use reflex::{Bearing, Lintel, Reflex};
pub use stoop::{Opening, Stoop};
pub use stride::Stride;

/// Eases `t` from 0 to 1 with no jolt at either end.
fn ease(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Moves `value` towards `goal` at a rate that covers 1 in `seconds`.
fn approach(value: f32, goal: f32, delta: f32, seconds: f32) -> f32 {
    let step = delta.max(0.0) / seconds.max(1e-6);
    value + (goal - value).max(-step).min(step)
}
