//! Many monsters: `NpcPack3D` for tens that are nodes, and `NpcCrowd3D` for thousands that are not.

pub mod crowd_3d;
mod defaults;
mod display;
mod host;
mod model;
pub mod pack_3d;
pub mod roster;
