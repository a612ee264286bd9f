//! The ground of a 2D world: its navigation regions, and the tiles that have navigation.

use std::sync::Arc;

use foldhash::HashMap;
use godot::classes::{
    NavigationPolygon, NavigationRegion2D, NavigationServer2D, TileMapLayer, TileSetAtlasSource,
    World2D,
};
use prowl_world::navmesh::{NavMesh, Soup};

use crate::engine::prelude::*;
use crate::engine::state;

/// One node's share of the ground. The server keeps its polygons to itself, so they are read from the node.
#[derive(PartialEq)]
struct Piece {
    owner: u64,
    /// A tile map has one for each cell.
    regions: Vec<Rid>,
    transform: Transform2D,
    /// Changes when its polygons do.
    content: u32,
}

#[derive(Default)]
struct Index {
    /// The map's iteration, and the bits of the scale, when the pieces were last compared.
    checked_at: Option<(u32, u32)>,
    pieces: Vec<Piece>,
    mesh: Option<Arc<NavMesh>>,
}

/// A world's indexes, by navigation layers.
type Indexes = HashMap<u32, Index>;

pub(super) fn navmesh_in(world: &Gd<World2D>, layers: u32) -> Option<Arc<NavMesh>> {
    let (server, map) = (NavigationServer2D::singleton(), world.get_navigation_map());
    let indexes = state::of_world(world.instance_id()).get::<Indexes>();
    let mut indexes = indexes.borrow_mut();
    let index = indexes.entry(layers).or_default();
    let scale = pixels_per_metre().to_bits();
    let now = (server.map_get_iteration_id(map), scale);
    let before = index.checked_at.replace(now);
    // The map is built on another thread, and for some frames still holds the last level.
    let is_gone = |piece: &Piece| present::<Node>(piece.owner).is_none();
    if before != Some(now) || index.pieces.iter().any(is_gone) {
        let pieces = pieces_of(map, layers);
        if pieces != index.pieces || before.is_some_and(|(_, old)| old != scale) {
            let margin = match server.map_get_use_edge_connections(map) {
                true => server.map_get_edge_connection_margin(map) / pixels_per_metre(),
                false => 0.0,
            };
            index.mesh = soup_of(&pieces, layers).build(margin).map(Arc::new);
            index.pieces = pieces;
        }
    }
    index.mesh.clone()
}

fn pieces_of(map: Rid, layers: u32) -> Vec<Piece> {
    let server = NavigationServer2D::singleton();
    let is_used = |&region: &Rid| {
        server.region_get_enabled(region)
            && server.region_get_navigation_layers(region) & layers != 0
    };
    let mut owners: Vec<(u64, Vec<Rid>)> = Vec::new();
    let mut places = HashMap::default();
    for region in server.map_get_regions(map).iter_shared().filter(is_used) {
        let owner = server.region_get_owner_id(region);
        let place = *places.entry(owner).or_insert_with(|| {
            owners.push((owner, Vec::new()));
            owners.len() - 1
        });
        owners[place].1.push(region);
    }
    let piece = |(owner, regions)| {
        let node = present::<Node2D>(owner)?;
        let transform = node.get_global_transform();
        let content = match_class! { node,
            tiles @ TileMapLayer => tiles.get_tile_map_data_as_array().to_variant(),
            region @ NavigationRegion2D => {
                let polygon = region.get_navigation_polygon()?;
                varray![&polygon.get_vertices(), polygon.get_polygon_count()].to_variant()
            },
            _ => return None,
        };
        Some(Piece {
            owner,
            regions,
            transform,
            content: content.hash_u32(),
        })
    };
    owners.into_iter().filter_map(piece).collect()
}

/// The corners of each polygon, in pixels.
type Outlines = Vec<Vec<Vector2>>;

fn soup_of(pieces: &[Piece], layers: u32) -> Soup {
    let (server, mut soup, mut number) = (NavigationServer2D::singleton(), Soup::default(), 0);
    let mut add = |outlines: &Outlines, placed: Transform2D| {
        number += 1;
        for outline in outlines {
            let corners = outline.iter().map(|&corner| to_metres(placed * corner));
            soup.add(number, &Vec::from_iter(corners));
        }
    };
    for piece in pieces {
        if let Some(region) = present::<NavigationRegion2D>(piece.owner) {
            add(
                &outlines_of(region.get_navigation_polygon()),
                piece.transform,
            );
        } else if let Some(tiles) = present::<TileMapLayer>(piece.owner) {
            // Going by the regions leaves out the cells whose navigation a script has taken away.
            let (mut done, mut known) = (foldhash::HashSet::default(), HashMap::default());
            let to_local = piece.transform.affine_inverse();
            for &region in &piece.regions {
                let cell =
                    tiles.local_to_map(to_local * server.region_get_transform(region).origin);
                if done.insert(cell) {
                    let tile = (
                        tiles.get_cell_source_id(cell),
                        tiles.get_cell_atlas_coords(cell),
                        tiles.get_cell_alternative_tile(cell),
                    );
                    let outlines = known.entry(tile);
                    let outlines = outlines.or_insert_with(|| outlines_at(&tiles, cell, layers));
                    add(
                        outlines,
                        piece.transform.translated_local(tiles.map_to_local(cell)),
                    );
                }
            }
        }
    }
    soup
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

fn outlines_of(polygons: Option<Gd<NavigationPolygon>>) -> Outlines {
    let Some(polygons) = polygons else {
        return Vec::new();
    };
    let vertices = polygons.get_vertices();
    let outline = |index| {
        let corners = polygons.clone().get_polygon(index);
        (corners.as_slice().iter())
            .map(|&corner| vertices.get(corner as usize))
            .collect()
    };
    (0..polygons.get_polygon_count())
        .filter_map(outline)
        .collect()
}
