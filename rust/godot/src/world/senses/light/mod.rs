//! The light that falls on a target: the level's lamps, its ambient light, and the meter.

mod ambient;
mod lamps;
mod meter;

pub(crate) use meter::{LightMeter3D, light_at, light_on, meters_near};
