//! The occlusion polygons of a 2D level's tiles, which block sight as they do light.
//!
//! Godot says nothing when a cell changes, so cells are read as each line crosses them.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use glam::{IVec2, Vec2};
use godot::classes::tile_set::TileShape;
use godot::classes::{TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use prowl_world::senses::{Tiling, crossing};

use crate::engine::connection::Connection;
use crate::engine::prelude::*;

/// The most cells beyond its own at which a tile's polygon is looked for.
const MOST_OVERHANG: i32 = 8;

/// Every `TileMapLayer` in the scene tree.
#[derive(Default)]
struct Maps {
    all: Vec<Gd<TileMapLayer>>,
    arrivals: Arc<Mutex<Vec<InstanceId>>>,
    on_arrival: Option<Connection>,
    /// Those that occlude, as they stood on a physics frame.
    layers: Option<(u64, Rc<[Layer]>)>,
    /// By the id of their tile set.
    overhangs: HashMap<InstanceId, Overhang>,
}

struct Overhang {
    cells: IVec2,
    is_stale: Arc<AtomicBool>,
    _on_change: Connection,
}

struct Layer {
    map: Gd<TileMapLayer>,
    world: InstanceId,
    /// From the level's pixels to its own.
    to_local: Transform2D,
    /// That of a tile, if they are square.
    square: Option<Vec2>,
    overhang: IVec2,
    /// The light mask of each of its tile set's occlusion layers.
    masks: Vec<u32>,
}

/// What the tiles of one world hide. Keep it no longer than a frame.
pub struct Occluders {
    layers: Rc<[Layer]>,
    world: InstanceId,
    light_mask: u32,
}

impl Occluders {
    /// Those in the world of `node` whose light mask shares a bit with this one. `None` if no tiles have any.
    pub fn near(node: &Gd<Node2D>, light_mask: u32) -> Option<Self> {
        let layers = global::<Maps>().borrow_mut().layers(node)?;
        let world = (!layers.is_empty()).then(|| node.spatial().world())??;
        Some(Self {
            layers,
            world,
            light_mask,
        })
    }

    /// Where the line between two points first meets one. All are metres.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let line = [from, to].map(to_pixels);
        let layers = self.layers.iter().filter(|layer| layer.world == self.world);
        let shares = layers.filter_map(|layer| layer.crossing(line, self.light_mask));
        Some(from.lerp(to, shares.reduce(f32::min)?))
    }
}

impl Maps {
    fn layers(&mut self, near: &Gd<Node2D>) -> Option<Rc<[Layer]>> {
        if self.on_arrival.is_none() {
            self.start(&near.get_tree_or_null()?);
        }
        let arrivals = self.arrivals.lock();
        let arrivals = std::mem::take(&mut *arrivals.unwrap_or_else(PoisonError::into_inner));
        let frame = physics_frame();
        (self.layers).take_if(|(read_on, _)| *read_on != frame || !arrivals.is_empty());
        if self.layers.is_none() {
            self.all.extend(arrivals.into_iter().filter_map(lookup));
            self.all.retain(is_present);
            self.all.sort_by_key(id_of);
            self.all.dedup();
            (self.overhangs)
                .retain(|&set, known| is_alive(set) && !known.is_stale.load(Ordering::Relaxed));
            let layers = (self.all.iter()).filter_map(|map| Layer::new(map, &mut self.overhangs));
            self.layers = Some((frame, layers.collect()));
        }
        Some(self.layers.as_ref()?.1.clone())
    }

    fn start(&mut self, tree: &Gd<SceneTree>) {
        let queue = self.arrivals.clone();
        self.on_arrival = Some(Connection::new(tree, "node_added", move |arguments| {
            let node = arguments.first().and_then(|node| node.try_to().ok());
            if let Some(map) = node.filter(is::<TileMapLayer>) {
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.push(map.instance_id());
            }
        }));
        if let Some(root) = tree.get_root() {
            let found = root.find_children_ex("*").type_("TileMapLayer");
            let found = found.owned(false).done();
            self.all = Vec::from_iter(found.iter_shared().filter_map(|map| map.try_cast().ok()));
        }
    }
}

impl Layer {
    /// `None` if it would cast no shadow.
    fn new(map: &Gd<TileMapLayer>, overhangs: &mut HashMap<InstanceId, Overhang>) -> Option<Self> {
        let set = map.get_tile_set()?;
        let (count, pose) = (set.get_occlusion_layers_count(), map.get_global_transform());
        let is_on = map.is_enabled() && map.is_occlusion_enabled() && map.is_visible_in_tree();
        (is_on && count > 0 && pose.determinant() != 0.0).then_some(())?;
        let overhang = overhangs.entry(set.instance_id());
        let is_square = set.get_tile_shape() == TileShape::SQUARE;
        let mask = |index| set.get_occlusion_layer_light_mask(index).cast_unsigned();
        Some(Self {
            map: map.clone(),
            world: map.get_world_2d()?.instance_id(),
            to_local: pose.affine_inverse(),
            square: is_square.then(|| to_vec(set.get_tile_size().to_vector2())),
            overhang: overhang.or_insert_with(|| Overhang::of(map, &set)).cells,
            masks: (0..count).map(mask).collect(),
        })
    }

    fn crossing(&self, line: [Vector2; 2], light_mask: u32) -> Option<f32> {
        let map = Some(&self.map).filter(|map| map.is_instance_valid())?;
        let [from, to] = line.map(|point| to_vec(self.to_local * point));
        let used = map.get_used_rect();
        let tiling = Tiling {
            cell_at: |point: Vec2| match self.square {
                Some(size) => (point / size).floor().as_ivec2(),
                None => to_cell(map.local_to_map(Vector2::new(point.x, point.y))),
            },
            is_square: self.square.is_some(),
            used: [used.position, used.end()].map(to_cell),
            overhang: self.overhang,
        };
        tiling.first_crossing(from, to, |cell| {
            let cell = Vector2i::new(cell.x, cell.y);
            let tile = map.get_cell_tile_data(cell)?;
            let heeded = (0..)
                .zip(&self.masks)
                .filter(|(_, mask)| *mask & light_mask != 0);
            let polygons = heeded.flat_map(|(layer, _)| {
                (0..tile.get_occluder_polygons_count(layer)).map(move |index| (layer, index))
            });
            let shares = polygons.filter_map(|(layer, index)| {
                let polygon = (tile.get_occluder_polygon_ex(layer, index))
                    .flip_h(map.is_cell_flipped_h(cell))
                    .flip_v(map.is_cell_flipped_v(cell))
                    .transpose(map.is_cell_transposed(cell))
                    .done()?;
                let (middle, corners) = (map.map_to_local(cell), polygon.get_polygon());
                let outline = corners.as_slice().iter().map(|&it| to_vec(middle + it));
                crossing(from, to, &Vec::from_iter(outline), polygon.is_closed())
            });
            shares.reduce(f32::min)
        })
    }
}

impl Overhang {
    fn of(map: &Gd<TileMapLayer>, set: &Gd<TileSet>) -> Self {
        let (middle, mut cells) = (map.map_to_local(Vector2i::ZERO), IVec2::ZERO);
        for tile in tiles_of(set) {
            for layer in 0..set.get_occlusion_layers_count() {
                let polygons = (0..tile.get_occluder_polygons_count(layer))
                    .filter_map(|index| tile.get_occluder_polygon(layer, index));
                for corner in polygons.flat_map(|polygon| polygon.get_polygon().to_vec()) {
                    // One on the cell's own edge is not beyond it. A tile may be flipped.
                    for inside in [corner * 0.98, corner * -0.98] {
                        let cell = to_cell(map.local_to_map(middle + inside));
                        cells = cells.max(
                            cell.clamp(IVec2::splat(-MOST_OVERHANG), IVec2::splat(MOST_OVERHANG))
                                .abs(),
                        );
                    }
                }
            }
        }
        let is_stale = Arc::<AtomicBool>::default();
        let flag = is_stale.clone();
        Self {
            // It may be turned, too.
            cells: IVec2::splat(cells.max_element()),
            is_stale,
            _on_change: Connection::new(set, "changed", move |_| {
                flag.store(true, Ordering::Relaxed)
            }),
        }
    }
}

fn tiles_of(set: &Gd<TileSet>) -> Vec<Gd<TileData>> {
    let sources =
        (0..set.get_source_count()).filter_map(|at| set.get_source(set.get_source_id(at)));
    let mut tiles = Vec::new();
    for atlas in sources.filter_map(|source| source.try_cast::<TileSetAtlasSource>().ok()) {
        for place in (0..atlas.get_tiles_count()).map(|index| atlas.get_tile_id(index)) {
            let tile =
                |index| atlas.get_tile_data(place, atlas.get_alternative_tile_id(place, index));
            tiles.extend((0..atlas.get_alternative_tiles_count(place)).filter_map(tile));
        }
    }
    tiles
}

fn to_vec(point: Vector2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

fn to_cell(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}
