//! What an agent sees, hears and remembers. Sensor nodes and crowd members both go by these rules.
//!
//! A 2D level is the ground plane, where `y` is 0.

mod alertness;
mod clues;
mod cone;
mod earshot;
mod flood;
mod glow;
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
pub use cone::{Cone, Spoke, fill_of, rims_of};
pub use earshot::Earshot;
pub use glow::{Glow, Picture, Sides, shades};
pub use hearing::{Heard, Hearing, Noise};
pub use light::{Lamp, LampIndex, Spread, brightness_at};
pub use memory::{Inquiry, Memory, Record, Sense, Stimulus};
pub use occlusion::{Tiling, crossing};
pub use racket::{Flight, Footing, Footsteps, Knocks};
pub use sight::{
    Candidate, Contact, Eye, POINT_HEIGHTS, Sight, SightChange, Vision, points_across, points_of,
};
pub use sound::{Acoustics, SoundPath};
pub use vicinity::PointGrid;
