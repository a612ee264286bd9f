//! Prowl's logic, free of any engine: behaviour trees, blackboards, rooms and senses.

#![forbid(unsafe_code)]

pub mod combat;
pub mod hunt;
pub mod motion;
pub mod rig;
pub mod rooms;
pub mod senses;

pub use glam;
