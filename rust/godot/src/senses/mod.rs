//! The sensor nodes.

mod hearing;
mod rays;
mod sight;

pub(crate) use hearing::{HearingSensor3D, show_noises_to, trace};
pub(crate) use rays::Rays;
pub(crate) use sight::SightSensor3D;

/// The targets of an agent that has no sensor to name others.
pub(crate) const USUAL_TARGET_GROUP: &str = "player";
