//! What an agent sees and hears.

mod flood;
mod sight;
mod sound;

pub use sight::{Candidate, Contact, Eye, Sight, SightChange, Vision};
pub use sound::{Acoustics, SoundPath};
