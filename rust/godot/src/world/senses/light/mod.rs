//! The light that falls on a target: the level's lamps, its ambient light, its shadows, and the meter.

mod ambient;
mod class;
mod flat;
mod lamps;
mod meter;
mod solid;

pub(crate) use meter::{MeterNode, light_at, light_on, meters_near};
