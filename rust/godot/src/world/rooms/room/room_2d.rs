//! The `Room2D` class.

use glam::Affine3A;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{
    CollisionPolygon2D, CollisionShape2D, NavigationRegion2D, PhysicsBody2D, Polygon2D, Sprite2D,
    TileMapLayer,
};
use prowl_world::bake::Ring;
use prowl_world::rooms::{self, Floor};

use super::{
    SharedRoom, doors_of, floor_within, is_new_in_editor, listed, named_floors, neighbours_of,
};
use crate::engine::prelude::*;
use crate::engine::twins::Event;
use crate::world::navmesh::polygons::{Outline, Tiles, outlines_of, polygons_of, rectangle};
use crate::world::rooms::{Door2D, warnings};

/// Metres along the side of a room that has just been made in the editor.
const FIRST_SIDE: f32 = 4.0;

/// A part of a 2D level within which one walks without passing a door.
///
/// A room is its floor, of any shape. That is the first of these that it has: the nodes in
/// [member floors]; its [member outlines]; the rectangle of [member size]; the nodes under it whose names
/// start with "Floor"; all that is under it. A [RoomGraph2D] links it to its doors, and to the rooms
/// that the navigation joins it to without one.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct Room2D {
    /// The pieces of floor: tile map layers, polygons, sprites, navigation regions, the shapes of an
    /// [Area2D], or their parents.
    #[export]
    #[var(set)]
    floors: Array<Option<Gd<Node2D>>>,
    /// The floor as rings of corners, in this node's space, as a bake makes it. A ring inside another
    /// is a hole.
    #[export]
    #[var(set)]
    outlines: Array<PackedVector2Array>,
    /// The size in pixels of a rectangle round this node's origin that is the room, if [member floors] and
    /// [member outlines] are empty.
    #[export]
    #[var(set)]
    size: Vector2,
    /// Whether agents are barred from entering. One that is inside may leave.
    #[export]
    #[var(set)]
    safe: bool,
    /// Which cells of a [TileMapLayer] floor belong to this room. All, if it has no size.
    #[export]
    #[var(set)]
    grid_cells: Rect2i,
    pub(super) shared: SharedRoom,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for Room2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let event = Event::from(what);
        if event == Event::Other {
            return;
        }
        let is_blank =
            || self.floors.is_empty() && self.outlines.is_empty() && self.size == Vector2::ZERO;
        if event == Event::EnteredWorld && is_blank() && is_new_in_editor(&self.base()) {
            self.size = Vector2::splat(FIRST_SIDE * pixels_per_metre());
            self.shared.has_first_size = true;
        }
        if self.shared.notify(self.spatial(), event) {
            self.size = Vector2::ZERO;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::for_member(&self.spatial())
    }
}

#[godot_api]
impl Room2D {
    /// The doors that lead out of this room.
    #[func(gd_self)]
    fn get_doors(this: Gd<Self>) -> Array<Gd<Door2D>> {
        doors_of(this.upcast())
    }

    /// The rooms that are one door away, or that this one joins in the open or by a link.
    #[func(gd_self)]
    fn get_neighbours(this: Gd<Self>) -> Array<Gd<Room2D>> {
        neighbours_of(this.upcast())
    }

    /// Sets [member floors].
    #[func]
    fn set_floors(&mut self, floors: Array<Option<Gd<Node2D>>>) {
        self.floors = floors;
        self.shared.forget_floor();
    }

    /// Sets [member outlines].
    #[func]
    fn set_outlines(&mut self, outlines: Array<PackedVector2Array>) {
        let is_valid = |ring: PackedVector2Array| {
            (ring.as_slice().iter()).all(|corner| is_position(from_plane(*corner)))
        };
        if accepts(
            &self.to_gd(),
            "outlines",
            outlines.iter_shared().all(is_valid),
            "finite",
        ) {
            self.outlines = outlines;
            self.shared.forget_floor();
        }
    }

    /// Sets [member size].
    #[func]
    fn set_size(&mut self, size: Vector2) {
        let is_valid = is_position(from_plane(size)) && size.x.min(size.y) >= 0.0;
        let rule = format_args!("finite and not negative, not {size}");
        if accepts(&self.to_gd(), "size", is_valid, rule) {
            (self.size, self.shared.has_first_size) = (size, false);
            self.shared.forget_floor();
        }
    }

    /// Sets [member safe].
    #[func]
    fn set_safe(&mut self, safe: bool) {
        self.safe = safe;
        self.shared.membership.relink();
    }

    /// Sets [member grid_cells].
    #[func]
    fn set_grid_cells(&mut self, cells: Rect2i) {
        let (is_valid, rule) = (!cells.is_negative(), "of a size that is not negative");
        if accepts(&self.to_gd(), "grid_cells", is_valid, rule) {
            self.grid_cells = cells;
            self.shared.forget_floor();
        }
    }
}

impl Room2D {
    fn spatial(&self) -> Spatial {
        Spatial::Two(self.to_gd().upcast())
    }

    pub(crate) fn describe(&self) -> rooms::Room {
        (self.shared).describe(&self.spatial(), self.safe, || self.read_floor())
    }

    fn read_floor(&self) -> Floor {
        let (node, placed) = (self.to_gd().upcast::<Node>(), self.spatial().transform());
        let ring = |outline: &[Vector2]| outline.iter().copied().map(to_metres).collect::<Ring>();
        let mut pieces = listed(self.floors.clone().upcast_any_array());
        if pieces.is_empty() && !self.outlines.is_empty() {
            let rings = self.outlines.iter_shared().map(|own| ring(own.as_slice()));
            return floor_within(&Vec::from_iter(rings), placed, Floor::DEFAULT_HEIGHT);
        }
        if pieces.is_empty() && self.size.x > 0.0 && self.size.y > 0.0 {
            return floor_within(
                &[ring(&rectangle(self.size))],
                placed,
                Floor::DEFAULT_HEIGHT,
            );
        }
        if pieces.is_empty() {
            pieces = named_floors(&node);
        }
        if pieces.is_empty() {
            pieces.push(node);
        }
        let mut floor = Floor::default();
        let mut add = |placed: Transform2D, outline: &[Vector2]| {
            let outline = Vec::from_iter(outline.iter().map(|&corner| placed * corner));
            let part = floor_within(&[ring(&outline)], Affine3A::IDENTITY, 0.0);
            floor.add_tops(&Vec::from_iter(part.triangles()), Floor::DEFAULT_HEIGHT);
        };
        pieces.retain(is_present);
        while let Some(piece) = pieces.pop() {
            let is_ground = |child: &Gd<Node>| {
                !(is::<PhysicsBody2D>(child) || is::<Door2D>(child) || is::<Self>(child))
            };
            pieces.extend(piece.get_children().iter_shared().filter(is_ground));
            if let Some(tiles) = piece.as_a::<TileMapLayer>().and_then(Tiles::of) {
                let outline = tiles.outline();
                tiles.each(self.grid_cells, 0, |placed, _| add(placed, &outline));
            } else if let Some(piece) = piece.as_a::<Node2D>() {
                let placed = piece.get_global_transform();
                outlines_in(piece)
                    .iter()
                    .for_each(|outline| add(placed, outline));
            }
        }
        floor
    }
}

fn outlines_in(piece: Gd<Node2D>) -> Vec<Outline> {
    let shifted = |outline: Outline, by: Vector2| vec![outline.iter().map(|&at| at + by).collect()];
    match_class! { piece,
        drawn @ Polygon2D => shifted(drawn.get_polygon().to_vec(), drawn.get_offset()),
        drawn @ Sprite2D => shifted(rectangle(drawn.get_rect().size), drawn.get_rect().center()),
        area @ CollisionPolygon2D => vec![area.get_polygon().to_vec()],
        area @ CollisionShape2D => area.get_shape().map(outlines_of).unwrap_or_default(),
        region @ NavigationRegion2D => region.get_navigation_polygon().iter().flat_map(polygons_of).collect(),
        _ => Vec::new(),
    }
}
