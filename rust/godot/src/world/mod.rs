//! The level, and the parts of an NPC that move in it and sense it. They know trees only to
//! write their keys, wake them and stop them.

pub mod budgets;
pub mod clues;
pub mod combat;
mod concealment;
pub mod cone;
pub mod facing;
pub mod factions;
pub mod fitting;
mod head_look;
pub mod hunt;
pub mod memory;
pub mod motion;
pub mod navmesh;
pub mod parts;
pub mod places;
pub mod references;
pub mod rig;
pub mod rooms;
pub mod roster;
pub mod scouting;
pub mod senses;
pub mod squad;
pub mod station;
