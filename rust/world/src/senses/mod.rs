//! What an agent sees, hears and remembers. Sensor nodes and crowd members both go by these rules.
//!
//! A 2D level is the ground plane, where `y` is 0.

mod alertness;
mod clues;
mod earshot;
mod flood;
mod hearing;
mod light;
mod memory;
mod occlusion;
mod racket;
mod sight;
mod sound;
mod vicinity;

pub use alertness::{ALARMING, AlertLevel, CERTAIN, SUSPICIOUS, Temper};
pub use clues::{Clue, Curiosity, Habituation, OpenClue, Reaction};
pub use earshot::Earshot;
pub use hearing::{Heard, Hearing, Noise};
pub use light::{Lamp, LampIndex, Spread, brightness_at};
pub use memory::{Inquiry, Memory, Record, Sense, Stimulus};
pub use occlusion::{Tiling, crossing};
pub use racket::{Footsteps, Knocks};
pub use sight::{
    Candidate, Contact, Eye, POINT_HEIGHTS, Sight, SightChange, Vision, points_across, points_of,
};
pub use sound::{Acoustics, SoundPath};
pub use vicinity::PointGrid;
