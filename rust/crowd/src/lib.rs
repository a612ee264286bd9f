//! Great numbers of agents that share one tree, and are rows in two tables instead of nodes.

#![forbid(unsafe_code)]

mod animation;
mod common;
mod crowd;
mod events;
mod eyes;
mod host;
mod id;
mod journey;
mod known_nodes;
mod level;
mod members;
mod memory;
mod mind;
mod plain;
mod queries;
mod routes;
mod save;
mod settings;
mod sightlines;
mod spacing;
mod step;
mod walker;
mod workers;

#[cfg(test)]
mod tests;

pub use crowd::{Crowd, UnsupportedTree, Work};
pub use events::MemberEvent;
pub use id::MemberId;
pub use level::CrowdLevel;
pub use members::SetError;
pub use plain::to_plain;
pub use settings::{Clip, Clips, SenseKeys, Settings};
pub use walker::FLOATS_PER_MEMBER;
pub use workers::Workers;
