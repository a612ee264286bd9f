//! The ground under an agent that is a node.

use godot::classes::{NavigationAgent2D, NavigationAgent3D};
use prowl_nodes::parts::{Ground, OnMesh};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;

/// Metres from an agent's origin within which the ground that it stands on is looked for.
const UNDERFOOT: f32 = 2.0;

impl Ground for NodeHost {
    fn footing(&self) -> Option<OnMesh> {
        let agent = self.agent_spatial()?;
        let layers = match agent.dimension() {
            Dimension::Two => (self.component::<NavigationAgent2D>())
                .map(|navigator| navigator.get_navigation_layers()),
            Dimension::Three => (self.component::<NavigationAgent3D>())
                .map(|navigator| navigator.get_navigation_layers()),
        };
        let mesh = navmesh_of(&agent.node(), layers.unwrap_or(1))?;
        Some(OnMesh {
            spot: mesh.nearest(agent.origin(), UNDERFOOT)?,
            mesh,
        })
    }
}
