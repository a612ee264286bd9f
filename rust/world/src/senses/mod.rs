//! What an agent sees and hears. Sensor nodes and crowd members both go by these rules.
//!
//! A 2D level is the ground plane, where `y` is 0.

mod flood;
mod hearing;
mod sight;
mod sound;

pub use hearing::{Heard, Hearing, Noise};
pub use sight::{Candidate, Contact, Eye, POINT_HEIGHTS, Sight, SightChange, Vision, points_of};
pub use sound::{Acoustics, SoundPath};
