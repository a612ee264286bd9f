//! The world that agents live in: navigation, rooms, senses, health, the hunt and posing.
//!
//! This crate knows no tree, so anything can drive it. Lengths are in metres, with `y` up.

#![forbid(unsafe_code)]

pub mod bake;
pub mod bulk;
pub mod combat;
pub mod factions;
pub mod hunt;
pub mod identity;
pub mod motion;
pub mod navmesh;
pub mod places;
pub mod platforms;
pub mod query;
pub mod rig;
pub mod rooms;
pub mod senses;
pub mod squad;
