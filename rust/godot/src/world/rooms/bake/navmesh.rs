//! The navmesh that is made for a level which has none.

use glam::Vec2;
use godot::classes::{
    NavigationMesh, NavigationMeshSourceGeometryData2D, NavigationPolygon, NavigationServer2D,
};
use prowl_world::bake::{Plan, Polygon, unfolded, welded};

use super::job::level_of;
use super::{navmesh_3d, plan};
use crate::engine::prelude::*;
use crate::world::rooms::placing::map_of;

/// Metres of the level beyond a part that its bake sees, so that the edges of two parts meet.
pub(super) const BORDER: f32 = 4.0;
/// Metres that a 2D one keeps from the walls, and the most of a tile's width that this may be.
/// Movers keep their own bodies off them.
const CLEARANCE: (f32, f32) = (0.25, 0.3);
/// How much larger the tiles of the ground are made, so that rounding leaves no seam between them.
const OVERLAP: f32 = 1.004;

pub(super) enum Navmesh {
    Two(Gd<NavigationPolygon>),
    Three(Gd<NavigationMesh>),
}

impl Navmesh {
    /// Starts to bake what the walls of `plan` leave of the `ground`, or of the box round them. That of a
    /// `part` ends at its bounds.
    pub fn start_2d(
        plan: &Plan,
        ground: Option<Vec<Polygon>>,
        part: Option<(Vec2, Vec2)>,
    ) -> Option<Self> {
        let (least, most) = plan
            .bounds()
            .map(|(least, most)| (least - BORDER, most + BORDER))?;
        let whole = || {
            vec![vec![
                least,
                least.with_x(most.x),
                most,
                most.with_x(least.x),
            ]]
        };
        let mut data = NavigationMeshSourceGeometryData2D::new_gd();
        for piece in ground.unwrap_or_else(whole) {
            data.add_traversable_outline(&outline_of(&piece, OVERLAP));
        }
        for wall in &plan.walls {
            data.add_obstruction_outline(&outline_of(wall, OVERLAP));
        }
        let tile = plan.tile.map_or(f32::MAX, |tile| {
            tile.determinant().abs() / tile.x_axis.length().max(tile.y_axis.length())
        });
        let mut mesh = NavigationPolygon::new_gd();
        mesh.set_agent_radius(CLEARANCE.0.min(tile * CLEARANCE.1) * pixels_per_metre());
        if let Some((least, most)) = part {
            let rect = Rect2::new(pixels(least - BORDER), pixels(most - least + 2.0 * BORDER));
            mesh.set_baking_rect(rect);
            mesh.set_border_size(BORDER * pixels_per_metre());
        }
        NavigationServer2D::singleton().bake_from_source_geometry_data_async(&mesh, &data);
        Some(Self::Two(mesh))
    }

    pub fn is_baking(&self) -> bool {
        match self {
            Self::Two(mesh) => NavigationServer2D::singleton().is_baking_navigation_polygon(mesh),
            Self::Three(mesh) => navmesh_3d::is_baking(mesh),
        }
    }

    /// The property of a region that takes it, and its value. `None` if it is empty.
    pub fn finish(self, graph: &Spatial) -> Option<(&'static str, Variant)> {
        match self {
            Self::Two(mut mesh) => {
                mend(&mut mesh);
                (mesh.get_polygon_count() > 0).then(|| ("navigation_polygon", mesh.to_variant()))
            }
            Self::Three(mesh) => {
                let mut mesh = Some(mesh).filter(|mesh| mesh.get_polygon_count() > 0)?;
                navmesh_3d::finish(&mut mesh);
                navmesh_3d::refine(map_of(graph)?);
                Some(("navigation_mesh", mesh.to_variant()))
            }
        }
    }
}

/// Takes out the edges and the polygons that Godot would warn of, as its map tells apart only whole pixels.
fn mend(mesh: &mut Gd<NavigationPolygon>) {
    let vertices = Vec::from_iter(
        mesh.get_vertices()
            .as_slice()
            .iter()
            .copied()
            .map(from_plane),
    );
    let indices = |polygon| {
        Vec::from_iter(
            mesh.get_polygon(polygon)
                .as_slice()
                .iter()
                .map(|&at| at as usize),
        )
    };
    let polygons = Vec::from_iter((0..mesh.get_polygon_count()).map(indices));
    let polygons = welded(&vertices, &polygons, std::f32::consts::SQRT_2);
    let corners = |polygon: &Vec<usize>| polygon.iter().map(|&at| vertices[at]).collect();
    let is_kept = unfolded(&Vec::from_iter(polygons.iter().map(corners)), 1.0);
    mesh.clear_polygons();
    for (polygon, _) in polygons.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept) {
        mesh.add_polygon(&polygon.iter().map(|&at| at as i32).collect());
    }
}

fn pixels(point: Vec2) -> Vector2 {
    Vector2::from_array(point.to_array()) * pixels_per_metre()
}

/// Outlines that are wound opposite ways would cancel where they overlap.
fn outline_of(polygon: &Polygon, scale: f32) -> PackedVector2Array {
    let middle = polygon.iter().sum::<Vec2>() / polygon.len() as f32;
    let mut corners: Vec<Vec2> = polygon.iter().map(|&corner| corner - middle).collect();
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    if sides.map(|(a, b)| a.perp_dot(*b)).sum::<f32>() < 0.0 {
        corners.reverse();
    }
    corners
        .iter()
        .map(|&corner| pixels(middle + corner * scale))
        .collect()
}

/// Whether a navmesh that `counts` is, or is being baked, in the middle part of `bounds`.
pub(super) fn is_covered(
    graph: &Spatial,
    bounds: Aabb,
    counts: impl Fn(&Gd<Node>) -> bool,
) -> bool {
    match graph {
        Spatial::Two(_) => level_of(&graph.node()).is_some_and(|level| {
            plan::is_navigable(&plan::scenery(&level, &graph.node()), bounds, counts)
        }),
        Spatial::Three(_) => {
            map_of(graph).is_some_and(|map| navmesh_3d::is_covered(map, bounds, counts))
        }
    }
}
