//! The ground under an agent that is a node.

use prowl_nodes::parts::{Ground, OnMesh};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;

/// Metres from an agent's origin within which the ground that it stands on is looked for.
const UNDERFOOT: f32 = 2.0;

impl Ground for NodeHost {
    fn footing(&self) -> Option<OnMesh> {
        let agent = self.agent_node()?;
        let layers = self
            .component::<godot::classes::NavigationAgent3D>()
            .map_or(1, |navigator| navigator.get_navigation_layers());
        let agent = agent.try_cast::<Node3D>().ok()?;
        let mesh = navmesh_of(&agent, layers)?;
        Some(OnMesh {
            spot: mesh.nearest(origin_of(&agent), UNDERFOOT)?,
            mesh,
        })
    }
}
