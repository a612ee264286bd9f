//! What joins a tree to the world: the host that its nodes act through, and the stalker.

pub mod host;
mod script_bases;
mod stalker;
