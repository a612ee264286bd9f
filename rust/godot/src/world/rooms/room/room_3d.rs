//! The `Room3D` class.

use prowl_world::bake::Ring;
use prowl_world::rooms::{self, Floor};

use super::floors::FloorReader;
use super::{
    SharedRoom, doors_of, floor_within, is_new_in_editor, listed, named_floors, neighbours_of,
};
use crate::engine::prelude::*;
use crate::engine::twins::Event;
use crate::world::rooms::{Door, warnings};

/// A part of a level within which one walks without passing a door.
///
/// A room is its floor, of any shape and slope. That is the first of these that it has: the nodes
/// in [member floors]; its [member outlines]; the box of [member size]; the nodes under it whose names start with
/// "Floor"; the lowest geometry under it. A [RoomGraph] links it to its doors, and to the
/// rooms that the navmesh joins it to without one.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct Room3D {
    /// The pieces of floor: meshes, CSG shapes, collision shapes, grid maps, or their parents.
    /// The shapes of an [Area3D] count as volumes.
    #[export]
    #[var(set)]
    floors: Array<Option<Gd<Node3D>>>,
    /// The floor as level rings of corners, in this node's space, as a bake makes it. A ring inside
    /// another on the same level is a hole.
    #[export]
    #[var(set)]
    outlines: Array<PackedVector3Array>,
    /// The size of a box that stands on this node's origin and is the room, if [member floors] and [member outlines] are empty.
    #[export]
    #[var(set)]
    size: Vector3,
    /// How far above its floor the room reaches. Where rooms are stacked, the nearer floor wins.
    #[export(range = (0.5, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Floor::DEFAULT_HEIGHT)]
    height: f32,
    /// Whether agents are barred from entering. One that is inside may leave.
    #[export]
    #[var(set)]
    safe: bool,
    /// Which cells of a [GridMap] floor belong to this room, in cell coordinates. All, if it has no size.
    #[export_group(name = "Grid Map", prefix = "grid_")]
    #[export]
    #[var(set)]
    grid_cells: Aabb,
    /// Which items of a [GridMap] are floor. All, if it is empty.
    #[export]
    #[var(set)]
    grid_items: PackedInt32Array,
    pub(super) shared: SharedRoom,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for Room3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let event = Event::from(what);
        if event == Event::Other {
            return;
        }
        if event == Event::EnteredWorld {
            self.meet_editor();
        }
        if self.shared.notify(self.spatial(), event) {
            self.size = Vector3::ZERO;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::for_member(&self.spatial())
    }
}

#[godot_api]
impl Room3D {
    /// The doors that lead out of this room.
    #[func(gd_self)]
    fn get_doors(this: Gd<Self>) -> Array<Gd<Door>> {
        doors_of(this.upcast())
    }

    /// The rooms that are one door away, or that this one joins in the open or by a link.
    #[func(gd_self)]
    fn get_neighbours(this: Gd<Self>) -> Array<Gd<Room3D>> {
        neighbours_of(this.upcast())
    }

    /// Sets [member floors].
    #[func]
    fn set_floors(&mut self, floors: Array<Option<Gd<Node3D>>>) {
        self.floors = floors;
        self.shared.forget_floor();
    }

    /// Sets [member outlines].
    #[func]
    fn set_outlines(&mut self, outlines: Array<PackedVector3Array>) {
        let is_valid = |ring: PackedVector3Array| {
            ring.as_slice()
                .iter()
                .all(|corner| is_position(to_core(*corner)))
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
    fn set_size(&mut self, size: Vector3) {
        let is_valid = is_position(to_core(size)) && to_core(size).min_element() >= 0.0;
        let rule = format_args!("finite and not negative, not {size}");
        if accepts(&self.to_gd(), "size", is_valid, rule) {
            (self.size, self.shared.has_first_size) = (size, false);
            self.height = if self.is_edited() && size.y > 0.0 {
                size.y
            } else {
                self.height
            };
            self.shared.forget_floor();
        }
    }

    /// Sets [member height].
    #[func]
    fn set_height(&mut self, height: f32) {
        if accepts_number(&self.to_gd(), "height", height, AMOUNT) {
            self.height = height;
            self.size.y = if self.is_edited() && self.size.y > 0.0 {
                height
            } else {
                self.size.y
            };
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
    fn set_grid_cells(&mut self, cells: Aabb) {
        if accepts(&self.to_gd(), "grid_cells", cells.is_finite(), "finite") {
            self.grid_cells = cells.abs();
            self.shared.forget_floor();
        }
    }

    /// Sets [member grid_items].
    #[func]
    fn set_grid_items(&mut self, items: PackedInt32Array) {
        self.grid_items = items;
        self.shared.forget_floor();
    }
}

impl Room3D {
    fn spatial(&self) -> Spatial {
        Spatial::Three(self.to_gd().upcast())
    }

    pub(crate) fn describe(&self) -> rooms::Room {
        (self.shared).describe(&self.spatial(), self.safe, || self.read_floor())
    }

    /// In the inspector, `height` and the `y` of `size` are one. A scene sets both as it loads.
    fn is_edited(&self) -> bool {
        is_editor_hint() && self.base().is_inside_tree()
    }

    /// A room that has just been made gets a size to drag.
    fn meet_editor(&mut self) {
        let is_blank =
            self.floors.is_empty() && self.outlines.is_empty() && self.size == Vector3::ZERO;
        if is_blank && is_new_in_editor(&self.base()) {
            (self.size, self.shared.has_first_size) = (Vector3::new(4.0, self.height, 4.0), true);
        } else if self.is_edited() && self.size.y > 0.0 {
            self.height = self.size.y;
        }
    }

    /// Its `outlines`, in its own space.
    pub(crate) fn rings(&self) -> Vec<Ring> {
        let corners =
            |ring: PackedVector3Array| ring.as_slice().iter().copied().map(to_core).collect();
        self.outlines.iter_shared().map(corners).collect()
    }

    fn read_floor(&self) -> Floor {
        let mut reader = FloorReader {
            floor: Floor::default(),
            height: self.height,
            cells: self.grid_cells,
            items: self.grid_items.clone(),
        };
        let node = self.to_gd().upcast::<Node>();
        let mut pieces = listed(self.floors.clone().upcast_any_array());
        if pieces.is_empty() && !self.outlines.is_empty() {
            return floor_within(&self.rings(), self.spatial().transform(), self.height);
        }
        if pieces.is_empty() && self.size.x > 0.0 && self.size.z > 0.0 {
            let height = if self.size.y > 0.0 {
                self.size.y
            } else {
                self.height
            };
            let size = Vector3::new(self.size.x, height, self.size.z);
            reader.add_box(
                self.base().get_global_transform(),
                Aabb::new(size * Vector3::new(-0.5, 0.0, -0.5), size),
            );
            return reader.floor;
        }
        if pieces.is_empty() {
            pieces = named_floors(&node);
        }
        if pieces.is_empty() {
            reader.add_piece(&node);
            reader.floor.keep_lowest();
        }
        pieces.iter().for_each(|piece| reader.add_piece(piece));
        reader.floor
    }
}
