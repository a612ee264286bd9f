//! The ground of a 2D world: its navigation regions, and the tiles that have navigation.

use std::sync::Arc;

use foldhash::HashMap;
use glam::Affine3A;
use godot::classes::{
    NavigationPolygon, NavigationRegion2D, NavigationServer2D, TileMapLayer, TileSetAtlasSource,
    World2D,
};
use prowl_world::navmesh::{Assembly, NavMesh, Polygons, Region};

use super::polygons::polygons_of;
use super::sources::{Part, Source, Sources, by_owner};
use super::walls::covered_in;
use crate::engine::prelude::*;
use crate::engine::state;

#[derive(Default)]
struct Index {
    /// The map's iteration when the sources were last compared.
    checked_at: Option<u32>,
    /// The pixels in a metre then.
    scale: f32,
    sources: Sources,
    assembly: Assembly,
}

/// A world's indexes, by navigation layers.
type Indexes = HashMap<u32, Index>;

pub(super) fn navmesh_in(world: &Gd<World2D>, layers: u32) -> Option<Arc<NavMesh>> {
    let (server, map) = (NavigationServer2D::singleton(), world.get_navigation_map());
    let indexes = state::of_world(world.instance_id()).get::<Indexes>();
    let mut indexes = indexes.borrow_mut();
    let index = indexes.entry(layers).or_default();
    let (scale, iteration) = (pixels_per_metre(), Some(server.map_get_iteration_id(map)));
    if index.scale != scale {
        *index = Index {
            scale,
            ..Index::default()
        };
    }
    let is_due = std::mem::replace(&mut index.checked_at, iteration) != iteration;
    if (is_due || index.sources.has_any_moved())
        && (index.sources).update(sources_of(world, layers), |source| parts_of(source, layers))
    {
        let pieces = index.sources.pieces();
        if !index.assembly.adapt(&pieces) {
            let margin = match server.map_get_use_edge_connections(map) {
                true => server.map_get_edge_connection_margin(map) / scale,
                false => 0.0,
            };
            index.assembly.build(pieces, 0.0, margin);
        }
    }
    index.assembly.mesh()
}

fn sources_of(world: &Gd<World2D>, layers: u32) -> Vec<Source> {
    let (server, map) = (NavigationServer2D::singleton(), world.get_navigation_map());
    let covered = covered_in(world);
    let is_used = |&region: &Rid| {
        server.region_get_enabled(region)
            && !covered.contains(&region)
            && server.region_get_navigation_layers(region) & layers != 0
    };
    let regions = server.map_get_regions(map);
    let used = regions.iter_shared().filter(is_used);
    let source = |(owner, regions)| {
        let node = present::<Node2D>(owner)?;
        let placement = Spatial::Two(node.clone()).transform();
        let (content, travel_cost, enter_cost) = match_class! { node,
            tiles @ TileMapLayer => (tiles.get_tile_map_data_as_array().to_variant(), 1.0, 0.0),
            region @ NavigationRegion2D => {
                let polygon = region.get_navigation_polygon()?;
                let content = varray![&polygon.get_vertices(), polygon.get_polygon_count()];
                (content.to_variant(), region.get_travel_cost(), region.get_enter_cost())
            },
            _ => return None,
        };
        let placed = Region {
            placement,
            travel_cost,
            enter_cost: enter_cost / pixels_per_metre(),
        };
        Some(Source {
            owner,
            regions,
            content,
            vertices: PackedVector3Array::new(),
            placed,
        })
    };
    let owners = by_owner(used.map(|region| (server.region_get_owner_id(region), region)));
    owners.into_iter().filter_map(source).collect()
}

/// The corners of each polygon, in metres.
type Outlines = Vec<Vec<Vec3>>;

fn parts_of(source: &Source, layers: u32) -> Vec<Part> {
    if let Some(region) = present::<NavigationRegion2D>(source.owner) {
        let polygons = outlines_of(region.get_navigation_polygon()).into();
        return vec![([0; 3], Affine3A::IDENTITY, polygons)];
    }
    let Some(tiles) = present::<TileMapLayer>(source.owner) else {
        return Vec::new();
    };
    // Going by the regions leaves out the cells whose navigation a script has taken away.
    let (server, to_local) = (
        NavigationServer2D::singleton(),
        tiles.get_global_transform().affine_inverse(),
    );
    let (mut done, mut known) = (
        foldhash::HashSet::default(),
        HashMap::<_, Polygons>::default(),
    );
    let cell_of =
        |&region| tiles.local_to_map(to_local * server.region_get_transform(region).origin);
    let part = |cell: Vector2i| {
        let tile = (
            tiles.get_cell_source_id(cell),
            tiles.get_cell_atlas_coords(cell),
            tiles.get_cell_alternative_tile(cell),
        );
        let polygons = known
            .entry(tile)
            .or_insert_with(|| outlines_at(&tiles, cell, layers).into());
        let within = Affine3A::from_translation(to_metres(tiles.map_to_local(cell)));
        ([cell.x, cell.y, 0], within, polygons.clone())
    };
    let cells = source.regions.iter().map(cell_of);
    cells.filter(|&cell| done.insert(cell)).map(part).collect()
}

/// Those of the first of the tile's navigation layers that is among `layers`, as two would overlap.
fn outlines_at(tiles: &TileMapLayer, cell: Vector2i, layers: u32) -> Outlines {
    let Some((set, tile)) = tiles.get_tile_set().zip(tiles.get_cell_tile_data(cell)) else {
        return Vec::new();
    };
    let has = |flag: i32| tiles.get_cell_alternative_tile(cell) & flag != 0;
    let mut found = (0..set.get_navigation_layers_count())
        .filter(|&layer| set.get_navigation_layer_layers(layer) & layers != 0)
        .map(|layer| {
            let polygon = tile.get_navigation_polygon_ex(layer);
            let polygon = polygon
                .flip_h(has(TileSetAtlasSource::TRANSFORM_FLIP_H))
                .flip_v(has(TileSetAtlasSource::TRANSFORM_FLIP_V))
                .transpose(has(TileSetAtlasSource::TRANSFORM_TRANSPOSE));
            outlines_of(polygon.done())
        });
    (found.find(|outlines| !outlines.is_empty())).unwrap_or_default()
}

fn outlines_of(mesh: Option<Gd<NavigationPolygon>>) -> Outlines {
    (mesh.iter().flat_map(polygons_of))
        .map(|outline| outline.into_iter().map(to_metres).collect())
        .collect()
}
