//! What a bake reads of a 2D level.

use glam::Vec2;
use godot::classes::{
    AnimatableBody2D, CanvasLayer, CharacterBody2D, NavigationRegion2D, RigidBody2D, StaticBody2D,
    TileMapLayer, Viewport,
};
use prowl_world::bake::{Plan, Polygon};

use crate::engine::prelude::*;
use crate::world::navmesh::polygons::{Tiles, in_metres, outlines_of, polygons_of};
use crate::world::rooms::Door2D;

/// The most tiles that collide for each that does not, in a level whose tiles are its whole ground.
const MOST_SOLID: usize = 4;

/// What is under `root` and may be scenery: no door, nothing that moves about, and no other world.
pub(super) fn scenery(root: &Gd<Node>, graph: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_scenery = |node: &Gd<Node>| {
        let moves = match_class! { node.clone(),
            viewport @ Viewport => viewport.find_world_2d().map(|world| world.instance_id()) != world_id(graph),
            _ @ CanvasLayer => true,
            _ @ Door2D => true,
            _ @ CharacterBody2D => true,
            _ @ RigidBody2D => true,
            _ @ AnimatableBody2D => true,
            _ => false,
        };
        !node.is_queued_for_deletion() && (!moves || node.is_ancestor_of(graph))
    };
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = pending.pop() {
        // The layers of an old `TileMap` are hidden in it.
        let children = node
            .get_children_ex()
            .include_internal(node.is_class("TileMap"));
        pending.extend(children.done().iter_shared().filter(is_scenery));
        found.push(node);
    }
    found
}

/// The polygons of some scenery, in metres.
#[derive(Default)]
pub(super) struct Drawing {
    walls: Vec<Polygon>,
    /// The outline of every tile, and whether it collides.
    cells: Vec<(Polygon, bool)>,
    tile_navigation: Vec<Polygon>,
    /// It stops short of the walls.
    region_navigation: Vec<Polygon>,
    /// The sides of the tiles that most walls are made of, or else most navigation, and how many those are.
    tile: Option<(glam::Mat2, (usize, usize))>,
}

impl Drawing {
    /// Only colliders on the layers of `mask` count.
    pub fn of<'a>(nodes: impl Iterator<Item = &'a Gd<Node>>, mask: u32) -> Self {
        let mut drawing = Self::default();
        for node in nodes {
            match_class! { node.clone(),
                layer @ TileMapLayer => Tiles::of(layer).iter().for_each(|tiles| drawing.add_tiles(tiles, mask)),
                body @ StaticBody2D => drawing.add_body(body, mask),
                region @ NavigationRegion2D => drawing.add_region(&region),
                _ => {}
            }
        }
        drawing
    }

    fn add_tiles(&mut self, tiles: &Tiles, mask: u32) {
        let (outline, before) = (
            tiles.outline(),
            (self.walls.len(), self.tile_navigation.len()),
        );
        tiles.each(Rect2i::default(), mask, |placed, tile| {
            let place = |outline: &Vec<Vector2>| in_metres(placed, outline);
            self.walls.extend(tile.solids.iter().map(place));
            self.tile_navigation
                .extend(tile.navigation.iter().map(place));
            self.cells.push((place(&outline), !tile.solids.is_empty()));
        });
        let added = (
            self.walls.len() - before.0,
            self.tile_navigation.len() - before.1,
        );
        if added > self.tile.map_or((0, 0), |tile| tile.1) {
            self.tile = Some((tiles.sides(), added));
        }
    }

    fn add_body(&mut self, body: Gd<StaticBody2D>, mask: u32) {
        if body.get_collision_layer() & mask == 0 {
            return;
        }
        for &owner in body.get_shape_owners().as_slice() {
            let owner = owner.cast_unsigned();
            if body.is_shape_owner_disabled(owner) {
                continue;
            }
            let placed = body.get_global_transform() * body.shape_owner_get_transform(owner);
            let outlines = (0..body.shape_owner_get_shape_count(owner))
                .filter_map(|index| body.shape_owner_get_shape(owner, index))
                .flat_map(outlines_of);
            (self.walls).extend(outlines.map(|outline| in_metres(placed, &outline)));
        }
    }

    fn add_region(&mut self, region: &Gd<NavigationRegion2D>) {
        let (mesh, placed) = (
            region.get_navigation_polygon(),
            region.get_global_transform(),
        );
        let outlines = mesh
            .iter()
            .filter(|_| region.is_enabled())
            .flat_map(polygons_of);
        (self.region_navigation).extend(outlines.map(|outline| in_metres(placed, &outline)));
    }

    /// Adds what `other` has within a box.
    pub fn add_near(&mut self, other: Self, (least, most): (Vec2, Vec2)) {
        let is_near = |polygon: &Polygon| {
            let ends = |pick: fn(Vec2, Vec2) -> Vec2| polygon.iter().copied().reduce(pick);
            (ends(Vec2::min).zip(ends(Vec2::max)))
                .is_some_and(|(low, high)| low.cmple(most).all() && high.cmpge(least).all())
        };
        self.walls.extend(other.walls.into_iter().filter(is_near));
        (self.cells).extend(other.cells.into_iter().filter(|cell| is_near(&cell.0)));
        (self.tile_navigation).extend(other.tile_navigation.into_iter().filter(is_near));
        (self.region_navigation).extend(other.region_navigation.into_iter().filter(is_near));
    }

    /// The outline of every tile, unless the tiles are only the walls and some trimmings.
    pub fn ground(&self) -> Option<Vec<Polygon>> {
        let solid = self.cells.iter().filter(|cell| cell.1).count();
        let open = self.cells.len() - solid;
        (open > 0 && open * MOST_SOLID >= solid)
            .then(|| self.cells.iter().map(|cell| cell.0.clone()).collect())
    }

    pub fn plan(&self) -> Plan {
        let mut floors = [&self.tile_navigation[..], &self.region_navigation].concat();
        let are_floors_exact =
            !floors.is_empty() && (self.region_navigation.is_empty() || self.walls.is_empty());
        if floors.is_empty() {
            floors = self.ground().unwrap_or_default();
        }
        Plan {
            walls: self.walls.clone(),
            floors,
            are_floors_exact,
            tile: self.tile.map(|tile| tile.0),
        }
    }
}

/// Whether navigation that `counts` is, or is being baked, in the middle part of `bounds`.
pub(super) fn is_navigable(
    scenery: &[Gd<Node>],
    bounds: Aabb,
    counts: impl Fn(&Gd<Node>) -> bool,
) -> bool {
    let middle = Aabb::new(bounds.position + bounds.size / 4.0, bounds.size / 2.0);
    let [least, most] = [middle.position, middle.end()].map(|corner| Vec2::new(corner.x, corner.z));
    scenery.iter().filter(|node| counts(node)).any(|node| {
        if node
            .as_a::<NavigationRegion2D>()
            .is_some_and(|region| region.is_baking())
        {
            return true;
        }
        let tiles = node.as_a::<TileMapLayer>().and_then(Tiles::of);
        let may_navigate = tiles.is_none_or(|tiles| tiles.may_navigate());
        let drawing = Drawing::of(may_navigate.then_some(node).into_iter(), 0);
        let floors = [drawing.tile_navigation, drawing.region_navigation].concat();
        let reach = Plan {
            floors,
            ..Plan::default()
        }
        .bounds();
        reach.is_some_and(|(low, high)| low.cmple(most).all() && high.cmpge(least).all())
    })
}
