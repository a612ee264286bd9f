//! What joins a tree to the world: the host that its nodes act through, and the stalker.

pub mod host;
pub mod npc;
pub mod script_bases;
pub mod stalker;
