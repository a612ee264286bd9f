//! The walkable ground around the agent.

use std::sync::Arc;

use prowl_world::navmesh::{MeshPoint, NavMesh};

/// A navmesh, and the agent's place on it.
#[derive(Clone, Debug)]
pub struct OnMesh {
    /// The level's.
    pub mesh: Arc<NavMesh>,
    /// The point of it that is nearest to the agent.
    pub spot: MeshPoint,
}

/// The walkable ground, for nodes that choose where to go. They do without it, but less well.
pub trait Ground {
    /// `None` while there is no navmesh under the agent.
    fn footing(&self) -> Option<OnMesh>;
}

prowl_tree::part!(Ground);
