//! The ground under an agent that is a node.

use glam::Vec3Swizzles;
use godot::classes::{NavigationAgent2D, NavigationAgent3D};
use prowl_nodes::parts::{Ground, OnMesh, Platforms};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::motion::mover_2d::NavigationMover2D;
use crate::world::navmesh::navmesh_of;

/// Metres from an agent's origin within which the ground that it stands on is looked for.
const UNDERFOOT: f32 = 2.0;

struct SideOn(Gd<NavigationMover2D>);

impl Platforms for SideOn {
    fn along(&self, anchor: Vec3, metres: f32) -> Option<Vec3> {
        let mut mover = self.0.clone();
        let place = (mover.bind_mut()).ask_platforms(|course, _| course.along(anchor.xz(), metres));
        place.flatten().map(on_plane)
    }

    fn places_within(&self, centre: Vec3, radius: f32) -> Vec<Vec3> {
        let mut mover = self.0.clone();
        let places = (mover.bind_mut())
            .ask_platforms(|course, feet| course.places_within(feet, centre.xz(), radius));
        places.into_iter().flatten().map(on_plane).collect()
    }
}

impl Ground for NodeHost {
    fn platforms(&self) -> Option<Box<dyn Platforms>> {
        let mut mover = self.mover_2d()?;
        let is_side_on = mover.bind_mut().is_side_on();
        is_side_on.then(|| Box::new(SideOn(mover)) as _)
    }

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
