//! The sensor nodes.

mod hearing;
mod host;
mod rays;
mod sight;

pub(crate) use hearing::{HearingSensor3D, show_noises_to, trace};
pub(crate) use rays::Rays;
pub(crate) use sight::SightSensor3D;
