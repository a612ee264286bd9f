//! Reads the polygons of a 2D level: its tiles, its colliders and its navigation.

use std::f32::consts::TAU;

use foldhash::HashMap;
use glam::{Mat2, Vec2, Vec3Swizzles};
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{
    CapsuleShape2D, CircleShape2D, ConcavePolygonShape2D, ConvexPolygonShape2D, NavigationPolygon,
    RectangleShape2D, SegmentShape2D, Shape2D, TileData, TileMapLayer, TileSet,
};
use prowl_world::bake::Polygon;

use crate::engine::prelude::*;

/// Metres in the thickness of a wall that is only a line.
const LINE: f32 = 0.1;
/// Corners in a circle.
const ROUND: u8 = 16;

/// In pixels, in some node's own space.
pub type Outline = Vec<Vector2>;

pub fn in_metres(placed: Transform2D, outline: &[Vector2]) -> Polygon {
    let place = |&corner| to_metres(placed * corner).xz();
    outline.iter().map(place).collect()
}

/// What a tile has, round its middle.
#[derive(Default)]
pub struct Tile {
    pub solids: Vec<Outline>,
    pub navigation: Vec<Outline>,
}

/// A layer that shows tiles.
pub struct Tiles {
    pub layer: Gd<TileMapLayer>,
    set: Gd<TileSet>,
}

impl Tiles {
    pub fn of(layer: Gd<TileMapLayer>) -> Option<Self> {
        let set = layer.get_tile_set().filter(|_| layer.is_enabled())?;
        Some(Self { layer, set })
    }

    /// Calls `visit` with where each of the `cells` has its middle in the level, and its tile. With no
    /// size, they are all. Only colliders on the layers of `mask` count.
    pub fn each(&self, cells: Rect2i, mask: u32, mut visit: impl FnMut(Transform2D, &Tile)) {
        let (layer, placed) = (&self.layer, self.layer.get_global_transform());
        let mut known: HashMap<(u64, i32), Tile> = HashMap::default();
        let is_wanted = |&cell: &Vector2i| !cells.has_area() || cells.contains_point(cell);
        for cell in layer.get_used_cells().iter_shared().filter(is_wanted) {
            let middle = placed.translated_local(layer.map_to_local(cell));
            let Some(data) = layer.get_cell_tile_data(cell) else {
                visit(middle, &Tile::default());
                continue;
            };
            let kind = (id_of(&data), layer.get_cell_alternative_tile(cell));
            let read = || self.read(cell, &data, mask);
            visit(middle, known.entry(kind).or_insert_with(read));
        }
    }

    pub fn may_navigate(&self) -> bool {
        self.layer.is_navigation_enabled() && self.set.get_navigation_layers_count() > 0
    }

    /// Whether any tile may have a collider on the layers of `mask`.
    pub fn may_collide(&self, mask: u32) -> bool {
        self.physics_layers(mask).next().is_some()
    }

    /// The colliders of the tile at a global `point`, round its middle, but for those that are one-way.
    pub fn walls_at(&self, point: Vector2, mask: u32) -> Vec<Outline> {
        let cell = self.layer.local_to_map(self.layer.to_local(point));
        let Some(data) = self.layer.get_cell_tile_data(cell) else {
            return Vec::new();
        };
        let solids = self.solids(cell, &data, mask);
        (solids.filter_map(|(outline, is_one_way)| (!is_one_way).then_some(outline))).collect()
    }

    fn physics_layers(&self, mask: u32) -> impl Iterator<Item = i32> {
        (0..self.set.get_physics_layers_count()).filter(move |&index| {
            self.layer.is_collision_enabled()
                && self.set.get_physics_layer_collision_layer(index) & mask != 0
        })
    }

    /// Each with whether it is one-way.
    fn solids(
        &self,
        cell: Vector2i,
        data: &Gd<TileData>,
        mask: u32,
    ) -> impl Iterator<Item = (Outline, bool)> {
        self.physics_layers(mask).flat_map(move |index| {
            (0..data.get_collision_polygons_count(index)).map(move |polygon| {
                let points = data.get_collision_polygon_points(index, polygon);
                let is_one_way = data.is_collision_polygon_one_way(index, polygon);
                (self.turned(cell, points.as_slice()), is_one_way)
            })
        })
    }

    fn read(&self, cell: Vector2i, data: &Gd<TileData>, mask: u32) -> Tile {
        let navigation = (0..self.set.get_navigation_layers_count())
            .filter(|_| self.may_navigate())
            .filter_map(|index| data.get_navigation_polygon(index))
            .flat_map(|mesh| polygons_of(&mesh));
        Tile {
            solids: self.solids(cell, data, mask).map(|one| one.0).collect(),
            navigation: navigation.map(|one| self.turned(cell, &one)).collect(),
        }
    }

    /// A tile's `outline`, flipped and transposed as `cell` is.
    fn turned(&self, cell: Vector2i, outline: &[Vector2]) -> Outline {
        let layer = &self.layer;
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let flips = Vector2::new(
            sign(layer.is_cell_flipped_h(cell)),
            sign(layer.is_cell_flipped_v(cell)),
        );
        let turn = |&Vector2 { x, y }: &Vector2| match layer.is_cell_transposed(cell) {
            true => Vector2::new(y, x) * flips,
            false => Vector2::new(x, y) * flips,
        };
        outline.iter().map(turn).collect()
    }

    /// The outline of a cell, round its middle.
    pub fn outline(&self) -> Outline {
        let corners: &[[f32; 2]] = match self.set.get_tile_shape() {
            TileShape::ISOMETRIC => &[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]],
            TileShape::HEXAGON => &[
                [0.0, -1.0],
                [1.0, -0.5],
                [1.0, 0.5],
                [0.0, 1.0],
                [-1.0, 0.5],
                [-1.0, -0.5],
            ],
            _ => &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]],
        };
        let is_upright = self.set.get_tile_offset_axis() == TileOffsetAxis::HORIZONTAL;
        let half = self.set.get_tile_size().to_vector2() / 2.0;
        let corner = |&[x, y]: &[f32; 2]| {
            half * Vector2::from_array(if is_upright { [x, y] } else { [y, x] })
        };
        corners.iter().map(corner).collect()
    }

    /// The two sides of a cell, in the layer's own pixels.
    pub fn own_sides(&self) -> [Vector2; 2] {
        let Vector2 { x, y } = self.set.get_tile_size().to_vector2();
        match self.set.get_tile_shape() {
            TileShape::ISOMETRIC => [Vector2::new(x, y) / 2.0, Vector2::new(-x, y) / 2.0],
            _ => [Vector2::new(x, 0.0), Vector2::new(0.0, y)],
        }
    }

    /// The same in the level, in metres.
    pub fn sides(&self) -> Mat2 {
        let (sides, placed) = (self.own_sides(), self.layer.get_global_transform());
        let [a, b]: [Vec2; 2] = sides.map(|side| to_metres(placed.basis_xform(side)).xz());
        Mat2::from_cols(a, b)
    }
}

pub fn polygons_of(mesh: &Gd<NavigationPolygon>) -> Vec<Outline> {
    let vertices = mesh.get_vertices();
    let corners = |polygon: PackedInt32Array| {
        let corner = |&index: &i32| vertices.get(index as usize);
        polygon.as_slice().iter().filter_map(corner).collect()
    };
    (0..mesh.get_polygon_count())
        .map(|index| corners(mesh.get_polygon(index)))
        .collect()
}

pub fn rectangle(size: Vector2) -> Outline {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    (corners.map(|corner| Vector2::from_array(corner) * size)).to_vec()
}

pub fn outlines_of(shape: Gd<Shape2D>) -> Vec<Outline> {
    let round = |radius: f32, length: f32| {
        let corner = |step: u8| {
            let way = Vector2::from_angle((f32::from(step) + 0.5) * TAU / f32::from(ROUND));
            way * radius + Vector2::DOWN * length / 2.0 * way.y.signum()
        };
        vec![(0..ROUND).map(corner).collect()]
    };
    let line = |&[a, b]: &[Vector2; 2]| {
        let aside = (b - a).normalized_or_zero().orthogonal() * LINE * pixels_per_metre() / 2.0;
        vec![a - aside, b - aside, b + aside, a + aside]
    };
    match_class! { shape,
        shape @ RectangleShape2D => vec![rectangle(shape.get_size())],
        shape @ CircleShape2D => round(shape.get_radius(), 0.0),
        shape @ CapsuleShape2D => round(shape.get_radius(), shape.get_height() - 2.0 * shape.get_radius()),
        shape @ ConvexPolygonShape2D => vec![shape.get_points().to_vec()],
        shape @ ConcavePolygonShape2D => shape.get_segments().as_slice().as_chunks().0.iter().map(line).collect(),
        shape @ SegmentShape2D => vec![line(&[shape.get_a(), shape.get_b()])],
        _ => Vec::new(),
    }
}
