//! What gives a target away besides the sight of it, and the NPC's part that notices.

mod class;
mod clue;
mod noise_maker;
mod sensor;
mod spotting;

pub(crate) use sensor::ClueSensor;
