//! The core's index of each world's navigation map, shared by all who walk on it.

mod flat;
pub mod polygons;
mod solid;
mod sources;
mod walls;
pub mod ways;

use std::sync::Arc;

use prowl_world::navmesh::NavMesh;

pub use self::walls::keep_off_walls;
use crate::engine::prelude::*;

/// The ground of `node`'s 2D or 3D world on those navigation `layers`, once there is any.
pub fn navmesh_of(node: &Gd<impl Inherits<Node>>, layers: u32) -> Option<Arc<NavMesh>> {
    match is_present(node).then(|| Spatial::of(node))?? {
        Spatial::Two(node) => {
            keep_off_walls(&node);
            flat::navmesh_in(&node.get_world_2d()?, layers)
        }
        Spatial::Three(node) => solid::navmesh_in(&node.get_world_3d()?, layers),
    }
}
