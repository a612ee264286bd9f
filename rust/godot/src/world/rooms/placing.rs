//! Nodes of either dimension, placed as in 3D and in metres.

use crate::engine::prelude::*;

pub(super) fn lifted(transform: Transform2D) -> Transform3D {
    let [x, z] = [transform.a, transform.b].map(|axis| to_godot(from_plane(axis)));
    Transform3D::from_cols(x, Vector3::UP, z, to_godot(to_metres(transform.origin)))
}

pub(super) fn flattened(transform: Transform3D) -> Transform2D {
    let [a, _, b] = transform
        .basis
        .to_cols()
        .map(|axis| to_plane(to_core(axis)));
    Transform2D::from_cols(a, b, to_pixels(to_core(transform.origin)))
}

pub(super) fn global_of(node: &Spatial) -> Transform3D {
    to_transform(node.transform())
}

pub(super) fn local_of(node: &Spatial) -> Transform3D {
    match node {
        Spatial::Two(node) => lifted(node.get_transform()),
        Spatial::Three(node) => node.get_transform(),
    }
}

/// Leaves a node alone that is there already.
pub(super) fn place(node: &mut Spatial, local: Transform3D) {
    match node {
        Spatial::Two(node) if node.get_transform() != flattened(local) => {
            node.set_transform(flattened(local))
        }
        Spatial::Three(node) if node.get_transform() != local => node.set_transform(local),
        _ => {}
    }
}

/// What a node's `transform` is set to.
pub(crate) fn transform_value(dimension: Dimension, transform: Transform3D) -> Variant {
    match dimension {
        Dimension::Two => flattened(transform).to_variant(),
        Dimension::Three => transform.to_variant(),
    }
}

/// In a door's own space: the way along its threshold, and the way out of its front.
pub(super) fn door_axes(dimension: Dimension) -> [Vector3; 2] {
    match dimension {
        Dimension::Two => [Vector3::FORWARD, Vector3::RIGHT],
        Dimension::Three => [Vector3::RIGHT, Vector3::BACK],
    }
}

/// Has `node` told when it moves. Godot tells again only once its place has been read.
pub(super) fn watch_moves(node: &Spatial) {
    match node.clone() {
        Spatial::Two(mut node) => node.set_notify_transform(true),
        Spatial::Three(mut node) => node.set_notify_transform(true),
    }
}

/// The navigation map of the world that `node` is in.
pub(super) fn map_of(node: &Spatial) -> Option<Rid> {
    Some(match node {
        Spatial::Two(node) => node.get_world_2d()?.get_navigation_map(),
        Spatial::Three(node) => node.get_world_3d()?.get_navigation_map(),
    })
}

/// Does `$work` on the navigation server of a dimension. The two have no class in common.
macro_rules! on_server {
    ($dimension:expr, |$server:pat_param| $work:expr) => {
        match $dimension {
            Dimension::Two => {
                let $server = godot::classes::NavigationServer2D::singleton();
                $work
            }
            Dimension::Three => {
                let $server = godot::classes::NavigationServer3D::singleton();
                $work
            }
        }
    };
}
pub(super) use on_server;

/// A number that changes with the navigation map of the world that `node` is in.
pub(super) fn iteration_of(node: &Spatial) -> u32 {
    map_of(node).map_or(0, |map| {
        on_server!(node.dimension(), |server| server.map_get_iteration_id(map))
    })
}
