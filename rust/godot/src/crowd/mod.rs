//! Many monsters: `NpcPack3D` for tens that are nodes, and the crowds for thousands that are not.

mod defaults;
mod level;
mod looks;
pub mod node;
pub mod pack_3d;
pub mod roster;
