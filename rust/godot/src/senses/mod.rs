//! The sensor nodes, and what they need to know of the scene around them.

mod hearing;
mod host;
mod rays;
pub(crate) mod saving;
pub(crate) mod scene;
mod sight;

pub(crate) use hearing::{HearingSensor3D, trace};
pub(crate) use rays::Rays;
pub(crate) use sight::SightSensor3D;
