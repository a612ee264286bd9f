//! The navmesh that is made for a 3D level which has none.

use godot::classes::{
    NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationRegion3D, NavigationServer3D,
};
use prowl_world::bake::unfolded;
use prowl_world::rooms::Triangle;

use super::navmesh::BORDER;
use crate::engine::prelude::*;

/// Metres in a cell's side. It and the lengths below are exact in binary, or Godot warns of rounding.
const CELL: f32 = 0.125;
/// Godot refuses a bake of 30 million cells.
const MOST_CELLS: f32 = 8e6;

/// Starts to bake `faces`, which lie within `bounds`. If it `is_part`, the mesh ends there.
pub(super) fn start(faces: &[Triangle], bounds: Aabb, is_part: bool) -> Gd<NavigationMesh> {
    let area = bounds.size.x * bounds.size.z;
    let cell = CELL
        * (area / MOST_CELLS / CELL.powi(2))
            .sqrt()
            .log2()
            .ceil()
            .max(0.0)
            .exp2();
    let mut mesh = NavigationMesh::new_gd();
    mesh.set_cell_size(cell);
    mesh.set_cell_height(CELL);
    // It passes a door of 0.8 m. Movers keep their own bodies off the walls.
    mesh.set_agent_radius(cell.max(0.25));
    mesh.set_agent_height(1.75);
    mesh.set_agent_max_climb(0.375);
    mesh.set_region_min_size((1.0 / cell).ceil());
    mesh.set_filter_walkable_low_height_spans(true);
    if is_part {
        let [least, most] = [
            (bounds.position / cell).floor() * cell,
            (bounds.end() / cell).ceil() * cell,
        ];
        mesh.set_filter_baking_aabb(Aabb::new(least, most - least).grow(BORDER));
        mesh.set_border_size(BORDER);
        mesh.set_edge_max_error(1.0);
    }
    let mut data = NavigationMeshSourceGeometryData3D::new_gd();
    data.add_faces(
        &faces.iter().flatten().copied().map(to_godot).collect(),
        Transform3D::IDENTITY,
    );
    NavigationServer3D::singleton().bake_from_source_geometry_data_async(&mesh, &data);
    mesh
}

pub(super) fn is_baking(mesh: &Gd<NavigationMesh>) -> bool {
    NavigationServer3D::singleton().is_baking_navigation_mesh(mesh)
}

/// Takes out the polygons that Godot would warn of.
pub(super) fn finish(mesh: &mut Gd<NavigationMesh>) {
    let vertices = mesh.get_vertices();
    let indices: Vec<_> = (0..mesh.get_polygon_count())
        .map(|polygon| mesh.get_polygon(polygon))
        .collect();
    let corners = |polygon: &PackedInt32Array| {
        polygon
            .as_slice()
            .iter()
            .filter_map(|index| vertices.get(*index as usize))
            .map(to_core)
            .collect()
    };
    let is_kept = unfolded(&indices.iter().map(corners).collect::<Vec<_>>(), CELL);
    if is_kept.contains(&false) {
        mesh.clear_polygons();
        indices
            .iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| *is_kept)
            .for_each(|(polygon, _)| mesh.add_polygon(polygon));
    }
}

/// Godot warns of a mesh whose cells are finer than its map's.
pub(super) fn refine(map: Rid) {
    let mut server = NavigationServer3D::singleton();
    if server.map_get_cell_size(map) > CELL {
        server.map_set_cell_size(map, CELL);
    }
    if server.map_get_cell_height(map) > CELL {
        server.map_set_cell_height(map, CELL);
    }
}

/// Whether a region that `counts` has, or is baking, a mesh in the middle part of `bounds`.
pub(super) fn is_covered(map: Rid, bounds: Aabb, counts: impl Fn(&Gd<Node>) -> bool) -> bool {
    let server = NavigationServer3D::singleton();
    let middle = Aabb::new(bounds.position + bounds.size / 4.0, bounds.size / 2.0);
    let regions = server.map_get_regions(map);
    let mut nodes = regions
        .iter_shared()
        .filter_map(|region| present::<NavigationRegion3D>(server.region_get_owner_id(region)));
    nodes.any(|region| {
        let Some(mesh) = region.get_navigation_mesh().filter(|_| region.is_enabled()) else {
            return false;
        };
        let has_mesh = region.is_baking() || is_baking(&mesh) || mesh.get_polygon_count() > 0;
        let vertices = mesh.get_vertices();
        let placed = region.get_global_transform();
        let corners = vertices
            .as_slice()
            .iter()
            .map(|corner| Aabb::new(placed * *corner, Vector3::ZERO));
        let reach = corners.reduce(Aabb::merge).map(|reach| reach.grow(0.5));
        let is_over = |reach: Aabb| {
            reach.intersects(Aabb::new(
                Vector3 {
                    y: bounds.position.y,
                    ..middle.position
                },
                Vector3 {
                    y: bounds.size.y,
                    ..middle.size
                },
            ))
        };
        has_mesh && counts(&region.upcast()) && reach.is_none_or(is_over)
    })
}
