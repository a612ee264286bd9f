//! Floor tiles that lie under the wall tiles of another layer. Godot leaves their navigation on, so
//! paths would lead through the walls.

use foldhash::{HashMap, HashSet};
use godot::classes::{CollisionObject2D, Geometry2D, NavigationServer2D, TileMapLayer, World2D};

use super::polygons::Tiles;
use crate::engine::prelude::*;
use crate::engine::state;

/// Physics frames between looks at the walls, which announce no change.
const INTERVAL: u64 = 30;
/// Of a tile, from its middle: where a wall that bars it is looked for.
const SAMPLES: [f32; 3] = [-0.35, 0.0, 0.35];

#[derive(Default)]
struct Covered {
    /// The physics layers that any walker here collides with.
    mask: u32,
    /// The physics frame of the last look, and the map's iteration then.
    looked_at: Option<(u64, u32)>,
    /// The map's regions, and by their layers the floors among them.
    regions: Vec<Rid>,
    floors: HashMap<u64, Vec<Rid>>,
    /// The cells and the placing of the walls, at the last look.
    walls: Vec<(PackedByteArray, Transform2D)>,
    /// Those that have been turned off.
    off: HashSet<Rid>,
}

/// Keeps the navigation off under the wall tiles that `walker` collides with.
pub fn keep_off_walls(walker: &Gd<Node2D>) -> Option<()> {
    let world = walker.get_world_2d().filter(|_| !is_editor_hint())?;
    let (server, map) = (NavigationServer2D::singleton(), world.get_navigation_map());
    let covered = state::of_world(world.instance_id()).get::<Covered>();
    let covered = &mut *covered.borrow_mut();
    let mask = (walker.as_a::<CollisionObject2D>()).map_or(1, |body| body.get_collision_mask());
    let (frame, iteration) = (physics_frame(), server.map_get_iteration_id(map));
    let mut has_changed = mask & !covered.mask != 0;
    let is_fresh = |(then, seen)| frame < then + INTERVAL && seen == iteration;
    if !has_changed && covered.looked_at.is_some_and(is_fresh) {
        return None;
    }
    let last = covered.looked_at.replace((frame, iteration));
    if last.is_none_or(|(_, seen)| seen != iteration) {
        has_changed |= covered.list_floors(map);
    }
    covered.mask |= mask;
    let floors = covered.floors.keys().filter_map(|&id| present(id));
    let pairs = Vec::from_iter(floors.map(|floor| (walls_by(&floor, covered.mask), floor)));
    let all = pairs
        .iter()
        .flat_map(|(walls, _)| walls)
        .map(|it| &it.layer);
    let walls = Vec::from_iter(all.map(|it| (it.get_tile_map_data_as_array(), it.get_transform())));
    if has_changed || walls != covered.walls {
        covered.walls = walls;
        covered.switch(&pairs);
    }
    Some(())
}

/// The regions of `world` that have been turned off. Its map takes a frame or two to agree.
pub(super) fn covered_in(world: &Gd<World2D>) -> HashSet<Rid> {
    let covered = state::of_world(world.instance_id()).get::<Covered>();
    covered.borrow().off.clone()
}

impl Covered {
    /// Gives whether the regions are others than before.
    fn list_floors(&mut self, map: Rid) -> bool {
        let server = NavigationServer2D::singleton();
        let regions = Vec::from_iter(server.map_get_regions(map).iter_shared());
        if regions == self.regions {
            return false;
        }
        // A new level has new walkers.
        if !self.floors.keys().any(|&floor| is_alive(floor)) {
            self.mask = 0;
        }
        self.floors.clear();
        for &region in &regions {
            let owner = server.region_get_owner_id(region);
            self.floors.entry(owner).or_default().push(region);
        }
        self.regions = regions;
        true
    }

    fn switch(&mut self, pairs: &[(Vec<Tiles>, Gd<TileMapLayer>)]) {
        let (mut server, mut off) = (NavigationServer2D::singleton(), HashSet::default());
        for (walls, floor) in pairs {
            for &region in &self.floors[&id_of(floor)] {
                let is_barred =
                    |wall| bars(wall, server.region_get_transform(region).origin, self.mask);
                let was_off = self.off.contains(&region);
                // One that the game has turned off is the game's to turn on.
                let is_off =
                    walls.iter().any(is_barred) && (was_off || server.region_get_enabled(region));
                off.extend(is_off.then_some(region));
                if is_off != was_off {
                    server.region_set_enabled(region, !is_off);
                }
            }
        }
        self.off = off;
    }
}

/// The layers beside, above and under `floor` in the scene whose tiles may collide.
fn walls_by(floor: &Gd<TileMapLayer>, mask: u32) -> Vec<Tiles> {
    let around = floor.get_parent().unwrap_or_else(|| floor.clone().upcast());
    let children = [&around, &floor.clone().upcast()].map(|node| node.get_children());
    let near = children
        .iter()
        .flat_map(Array::iter_shared)
        .chain([around.clone()]);
    near.filter_map(|node| Tiles::of(node.as_a()?))
        .filter(|tiles| tiles.layer != *floor && tiles.may_collide(mask))
        .collect()
}

/// Whether the tile of `walls` at a global `point` is solid from one side to the other.
fn bars(walls: &Tiles, point: Vector2, mask: u32) -> bool {
    let outlines = walls.walls_at(point, mask).into_iter();
    let outlines = Vec::from_iter(outlines.map(PackedVector2Array::from));
    if outlines.is_empty() {
        return false;
    }
    let [across, down] = walls.own_sides();
    let is_solid = |at| {
        (outlines.iter()).any(|outline| Geometry2D::singleton().is_point_in_polygon(at, outline))
    };
    [(across, down), (down, across)]
        .iter()
        .any(|&(along, aside)| {
            (SAMPLES.iter()).any(|&line| {
                SAMPLES
                    .iter()
                    .all(|&step| is_solid(aside * line + along * step))
            })
        })
}
