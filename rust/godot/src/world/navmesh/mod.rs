//! The core's index of each world's navigation map, shared by all who walk on it.

mod flat;
pub mod ways;

use std::sync::Arc;

use foldhash::HashMap;
use godot::classes::{
    NavigationRegion3D, NavigationServer3D, PhysicsRayQueryParameters3D, World3D,
};
use prowl_world::navmesh::{NavMesh, Soup};

use crate::engine::prelude::*;
use crate::engine::state;

/// The most metres by which a baked navmesh floats above its floor.
const MOST_FLOAT: f32 = 1.0;
/// Frames on which the floor under a new navmesh is looked for. CSG and grid maps get their colliders late.
const FLOOR_PROBES: u8 = 4;

/// A region's share of the ground.
#[derive(PartialEq)]
struct Piece {
    region: NodeRef,
    transform: Transform3D,
    polygons: i32,
    vertices: PackedVector3Array,
}

impl Piece {
    fn of(region: Rid, layers: u32) -> Option<Self> {
        let owner = NodeRef(NavigationServer3D::singleton().region_get_owner_id(region));
        let node = present::<NavigationRegion3D>(owner)
            .filter(|node| node.is_enabled() && node.get_navigation_layers() & layers != 0)?;
        let mesh = node.get_navigation_mesh()?;
        Some(Self {
            region: owner,
            transform: node.get_global_transform(),
            polygons: mesh.get_polygon_count(),
            vertices: mesh.get_vertices(),
        })
    }
}

/// It follows the regions' nodes and not the map, which is built on another thread and so may still
/// hold the last level.
#[derive(Default)]
struct Index {
    /// The physics frame on which the pieces were last compared.
    checked_on: Option<u64>,
    pieces: Vec<Piece>,
    mesh: Option<Arc<NavMesh>>,
    /// More looks for the floor under the pieces, or 0 once it has been found.
    probes_left: u8,
}

impl Index {
    /// Lays the pieces on the floor, or if they are new and there is none yet, where they are.
    fn probe(&mut self, world: &Gd<World3D>, is_new: bool) {
        let soup = soup_of(&self.pieces);
        let float = soup.as_ref().and_then(|soup| float_of(soup, world));
        self.probes_left = if float.is_some() {
            0
        } else {
            self.probes_left - 1
        };
        if is_new || float.is_some() {
            self.mesh = soup
                .and_then(|soup| build(soup, float.unwrap_or(0.0), world))
                .map(Arc::new);
        }
    }
}

/// A world's indexes, by navigation layers.
type Indexes = HashMap<u32, Index>;

/// The ground of `node`'s 2D or 3D world on those navigation `layers`, once there is any.
pub fn navmesh_of(node: &Gd<impl Inherits<Node>>, layers: u32) -> Option<Arc<NavMesh>> {
    match is_present(node).then(|| Spatial::of(node))?? {
        Spatial::Two(node) => flat::navmesh_in(&node.get_world_2d()?, layers),
        Spatial::Three(node) => navmesh_in(node.get_world_3d()?, layers),
    }
}

fn navmesh_in(world: Gd<World3D>, layers: u32) -> Option<Arc<NavMesh>> {
    let frame = Some(physics_frame());
    let indexes = state::of_world(world.instance_id()).get::<Indexes>();
    let mut indexes = indexes.borrow_mut();
    let index = indexes.entry(layers).or_default();
    let is_new_frame = std::mem::replace(&mut index.checked_on, frame) != frame;
    let is_gone = |piece: &Piece| present::<Node>(piece.region).is_none();
    if is_new_frame || index.pieces.iter().any(is_gone) {
        let regions = NavigationServer3D::singleton().map_get_regions(world.get_navigation_map());
        let pieces: Vec<_> = regions
            .iter_shared()
            .filter_map(|region| Piece::of(region, layers))
            .collect();
        let is_changed = pieces != index.pieces;
        if is_changed {
            (index.pieces, index.probes_left) = (pieces, FLOOR_PROBES);
        }
        if index.probes_left > 0 {
            index.probe(&world, is_changed);
        }
    }
    index.mesh.clone()
}

fn soup_of(pieces: &[Piece]) -> Option<Soup> {
    let mut soup = Soup::default();
    for (number, piece) in (0..).zip(pieces) {
        let mesh = present::<NavigationRegion3D>(piece.region)?.get_navigation_mesh()?;
        for polygon in (0..mesh.get_polygon_count()).map(|index| mesh.get_polygon(index)) {
            let place = |&vertex| Some(piece.transform * piece.vertices.get(vertex as usize)?);
            let corners = polygon.as_slice().iter().map(|at| place(at).map(to_core));
            let corners: Option<Vec<_>> = corners.collect();
            soup.add(number, &corners.unwrap_or_default());
        }
    }
    Some(soup)
}

fn build(mut soup: Soup, float: f32, world: &Gd<World3D>) -> Option<NavMesh> {
    soup.raise(-float);
    let (server, map) = (NavigationServer3D::singleton(), world.get_navigation_map());
    soup.build(if server.map_get_use_edge_connections(map) {
        server.map_get_edge_connection_margin(map)
    } else {
        0.0
    })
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
