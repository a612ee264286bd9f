//! Trees, their files and their blackboards. Nothing here knows a room, a sense or a mover.

pub mod agents;
pub mod behaviour_tree;
pub mod blackboard;
pub mod properties;
pub mod registry;
pub mod resource;
pub mod scene_host;
pub mod value;
