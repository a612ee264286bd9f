//! Reads a patrol's route from a path or from markers.

use godot::classes::{Path2D, Path3D};
use prowl_nodes::parts::Waypoint;

use crate::engine::prelude::*;

/// How often a curve may be halved between two of its points.
const STAGES: i32 = 3;

pub(crate) fn waypoints_of(route: Gd<Node>) -> Vec<Waypoint> {
    if !route.is_inside_tree() {
        return Vec::new();
    }
    let (mut line, stops): (Vec<Vec3>, Vec<Vec3>) = match_class! { route,
        path @ Path3D => path.get_curve().map(|curve| {
            let place = |point| to_core(path.to_global(point));
            let line = curve.tessellate_ex().max_stages(STAGES).done();
            let stops = (0..curve.get_point_count()).map(|index| place(curve.get_point_position(index)));
            (line.as_slice().iter().copied().map(place).collect(), stops.collect())
        }).unwrap_or_default(),
        path @ Path2D => path.get_curve().map(|curve| {
            let place = |point| to_metres(path.to_global(point));
            let line = curve.tessellate_ex().max_stages(STAGES).done();
            let stops = (0..curve.get_point_count()).map(|index| place(curve.get_point_position(index)));
            (line.as_slice().iter().copied().map(place).collect(), stops.collect())
        }).unwrap_or_default(),
        parent => {
            let markers: Vec<Vec3> = parent.get_children().iter_shared().filter_map(global_position).collect();
            (markers.clone(), markers)
        },
    };
    // A closed curve ends where it starts, and nobody should pause there twice.
    if line.len() > 1 && line.first() == line.last() {
        line.pop();
    }
    line.into_iter()
        .map(|position| Waypoint {
            position,
            is_stop: stops.contains(&position),
        })
        .collect()
}
