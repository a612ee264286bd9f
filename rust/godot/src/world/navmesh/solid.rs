//! The ground of a 3D world: its navigation regions, and the grid maps that have navigation.

use std::sync::Arc;

use foldhash::HashMap;
use glam::Affine3A;
use godot::classes::{
    GridMap, NavigationMesh, NavigationRegion3D, NavigationServer3D, PhysicsRayQueryParameters3D,
    World3D,
};
use prowl_world::navmesh::{Assembly, NavMesh, Polygons, Region, Soup, soup_of};

use super::sources::{Part, Source, Sources, by_owner};
use crate::engine::prelude::*;
use crate::engine::state;

/// The most metres by which a baked navmesh floats above its floor.
const MOST_FLOAT: f32 = 1.0;
/// Frames on which the floor under a new navmesh is looked for. CSG and grid maps get their colliders late.
const FLOOR_PROBES: u8 = 4;

#[derive(Clone, Default)]
struct Index {
    /// The physics frame on which the sources were last compared.
    checked_on: Option<u64>,
    sources: Sources,
    assembly: Assembly,
    /// More looks for the floor under the pieces, or 0 once it has been found.
    probes_left: u8,
    /// Whether it has been patched or moved since it was built.
    is_adapted: bool,
}

impl Index {
    /// A copy for other `layers`, if building one would give the same. In most levels it would.
    fn copy_for(&self, world: &Gd<World3D>, layers: u32) -> Option<Self> {
        let mut copy = (!self.is_adapted && self.probes_left == 0).then(|| self.clone())?;
        let differs = (copy.sources).update(sources_of(world, layers), |_| Vec::new());
        (!differs).then_some(copy)
    }

    fn follow(&mut self, world: &Gd<World3D>, layers: u32) {
        let is_changed = self.sources.update(sources_of(world, layers), parts_of);
        if !is_changed && self.probes_left == 0 {
            return;
        }
        let pieces = self.sources.pieces();
        let is_new = is_changed && !self.assembly.adapt(&pieces);
        self.is_adapted |= is_changed;
        if is_new {
            self.probes_left = FLOOR_PROBES;
        } else if self.probes_left == 0 {
            return;
        }
        // They are laid on the floor, or if they are new and there is none yet, where they are.
        let float = float_of(&soup_of(&pieces, 0.0), world);
        self.probes_left = float.map_or(self.probes_left - 1, |_| 0);
        if is_new || float.is_some() {
            (self.assembly).build(pieces, -float.unwrap_or(0.0), margin_of(world));
            self.is_adapted = false;
        }
    }
}

/// A world's indexes, by navigation layers.
type Indexes = HashMap<u32, Index>;

pub(super) fn navmesh_in(world: &Gd<World3D>, layers: u32) -> Option<Arc<NavMesh>> {
    let frame = Some(physics_frame());
    let indexes = state::of_world(world.instance_id()).get::<Indexes>();
    let mut indexes = indexes.borrow_mut();
    let copy =
        (!indexes.contains_key(&layers)).then(|| indexes.get(&u32::MAX)?.copy_for(world, layers));
    let index = (indexes.entry(layers)).or_insert_with(|| copy.flatten().unwrap_or_default());
    if std::mem::replace(&mut index.checked_on, frame) != frame || index.sources.has_any_gone() {
        index.follow(world, layers);
    }
    index.assembly.mesh()
}

fn sources_of(world: &Gd<World3D>, layers: u32) -> Vec<Source> {
    let server = NavigationServer3D::singleton();
    let regions = server.map_get_regions(world.get_navigation_map());
    let owned = regions
        .iter_shared()
        .map(|region| (server.region_get_owner_id(region), region));
    let source = |(owner, mut regions): (u64, Vec<Rid>)| {
        let node = present::<Node3D>(owner)?;
        let placement = affine(node.get_global_transform());
        let mut vertices = PackedVector3Array::new();
        let (content, travel_cost, enter_cost) = match_class! { node,
            region @ NavigationRegion3D => {
                (region.is_enabled() && region.get_navigation_layers() & layers != 0).then_some(())?;
                let mesh = region.get_navigation_mesh()?;
                vertices = mesh.get_vertices();
                let content = mesh.get_polygon_count().to_variant();
                (content, region.get_travel_cost(), region.get_enter_cost())
            },
            // It makes new regions when a cell changes.
            _ @ GridMap => {
                regions.retain(|&region| server.region_get_navigation_layers(region) & layers != 0);
                (layers.to_variant(), 1.0, 0.0)
            },
            _ => return None,
        };
        let placed = Region {
            placement,
            travel_cost,
            enter_cost,
        };
        Some(Source {
            owner,
            regions,
            content,
            vertices,
            placed,
        })
    };
    by_owner(owned).into_iter().filter_map(source).collect()
}

fn parts_of(source: &Source) -> Vec<Part> {
    if let Some(region) = present::<NavigationRegion3D>(source.owner) {
        let polygons = polygons_of(region.get_navigation_mesh());
        return vec![([0; 3], Affine3A::IDENTITY, polygons)];
    }
    let grid = present::<GridMap>(source.owner);
    let Some((grid, library)) =
        grid.and_then(|grid| Some((grid.clone(), grid.get_mesh_library()?)))
    else {
        return Vec::new();
    };
    let (layers, mut known) = (source.content.try_to().unwrap_or(0u32), HashMap::default());
    let items = library.get_item_list();
    let part = |cell: Vector3i| {
        let item = Some(grid.get_cell_item(cell)).filter(|&item| items.contains(item))?;
        (library.get_item_navigation_layers(item) & layers != 0).then_some(())?;
        let read = || polygons_of(library.get_item_navigation_mesh(item));
        let polygons = known.entry(item).or_insert_with(read).clone();
        let basis = grid
            .get_cell_item_basis(cell)
            .scaled(Vector3::ONE * grid.get_cell_scale());
        let placed = Transform3D::new(basis, grid.map_to_local(cell));
        let within = affine(placed * library.get_item_navigation_mesh_transform(item));
        (!polygons.is_empty()).then(|| (cell.to_array(), within, polygons))
    };
    grid.get_used_cells()
        .iter_shared()
        .filter_map(part)
        .collect()
}

fn polygons_of(mesh: Option<Gd<NavigationMesh>>) -> Polygons {
    let Some(mesh) = mesh else {
        return Polygons::default();
    };
    let vertices = mesh.get_vertices();
    let polygon = |index| {
        let corners = mesh.get_polygon(index);
        (corners.as_slice().iter())
            .map(|&at| vertices.get(at as usize).map(to_core))
            .collect()
    };
    Arc::new((0..mesh.get_polygon_count()).filter_map(polygon).collect())
}

fn margin_of(world: &Gd<World3D>) -> f32 {
    let (server, map) = (NavigationServer3D::singleton(), world.get_navigation_map());
    match server.map_get_use_edge_connections(map) {
        true => server.map_get_edge_connection_margin(map),
        false => 0.0,
    }
}

/// Metres by which the navmesh usually lies above the colliders under it.
fn float_of(soup: &Soup, world: &Gd<World3D>) -> Option<f32> {
    let mut space = space_of(world)?;
    let gap = |point: Vec3| {
        let ray = PhysicsRayQueryParameters3D::create(
            to_godot(point + Vec3::Y * 0.05),
            to_godot(point - Vec3::Y * MOST_FLOAT),
        )?;
        let floor: Vector3 = field_of(&space.intersect_ray(&ray), "position")?;
        Some(point.y - floor.y)
    };
    let mut gaps: Vec<f32> = soup.samples(32).filter_map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / 2).copied()
}
