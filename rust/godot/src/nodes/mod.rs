//! What joins a tree to the world: the host that its nodes act through, and the classes that run it.

pub mod behaviour_tree;
pub mod host;
mod script_nodes;
mod stalker;
