//! What an agent sees and hears.

mod flood;
mod sight;
mod sound;

pub use sight::{Candidate, Contact, Eye, POINT_HEIGHTS, Sight, SightChange, Vision, points_of};
pub use sound::{Acoustics, SoundPath};
