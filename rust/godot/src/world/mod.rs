//! The level, and the parts of an NPC that move in it and sense it. They write keys, and run no tree.

pub mod budgets;
pub mod combat;
pub mod hunt;
pub mod motion;
pub mod navmesh;
pub mod rig;
pub mod rooms;
pub mod senses;
