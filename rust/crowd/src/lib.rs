//! Great numbers of agents that share one tree, and are rows in two tables instead of nodes.

#![forbid(unsafe_code)]

mod animation;
mod barriers;
mod bodies;
mod common;
mod crowd;
mod events;
mod eyes;
mod ground;
mod hemming;
mod host;
mod id;
mod journey;
mod known_nodes;
mod level;
mod links;
mod members;
mod memory;
mod mind;
mod obstacle;
mod others;
mod plain;
mod pose;
mod queries;
mod routes;
mod save;
mod settings;
mod sightlines;
mod spacing;
mod step;
mod walker;
mod ways;
mod workers;

#[cfg(test)]
mod tests;

pub use crowd::{Crowd, UnsupportedTree, Work};
pub use events::MemberEvent;
pub use id::MemberId;
pub use level::CrowdLevel;
pub use links::Link;
pub use members::SetError;
pub use obstacle::Obstacle;
pub use others::Neighbour;
pub use plain::to_plain;
pub use pose::Pose;
pub use settings::{Clip, Clips, SenseKeys, Settings};
pub use workers::Workers;
