//! The walkable ground around the agent.

use std::sync::Arc;

use glam::Vec3;
use prowl_world::navmesh::{MeshPoint, NavMesh};

/// A navmesh, and the agent's place on it.
#[derive(Clone, Debug)]
pub struct OnMesh {
    /// The level's.
    pub mesh: Arc<NavMesh>,
    /// The point of it that is nearest to the agent.
    pub spot: MeshPoint,
}

/// The floors of a level that is seen from the side, where +Z is down.
pub trait Platforms {
    /// The place so many `metres` to the right of `anchor` on the platform under it, or else just short of its end.
    fn along(&self, anchor: Vec3, metres: f32) -> Option<Vec3>;

    /// Places within `radius` of `centre` that the agent can get to.
    fn places_within(&self, centre: Vec3, radius: f32) -> Vec<Vec3>;
}

/// The walkable ground, for nodes that choose where to go. They do without it, but less well.
pub trait Ground {
    /// `None` while there is no navmesh under the agent.
    fn footing(&self) -> Option<OnMesh>;

    /// `None` unless the agent is seen from the side.
    fn platforms(&self) -> Option<Box<dyn Platforms>> {
        None
    }
}

prowl_tree::part!(Ground);
