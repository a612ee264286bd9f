//! A room of either dimension. The classes differ in what their floors are read from.

mod floors;
mod room_2d;
mod room_3d;

use std::cell::Cell;
use std::sync::Arc;

use glam::Affine3A;
use prowl_world::bake::{Ring, triangles_of};
use prowl_world::rooms::{self, Floor, RoomId};

pub(super) use self::floors::triangles;
pub use self::room_2d::Room2D;
pub use self::room_3d::Room3D;
use super::level::{Membership, Role, nodes_in};
use crate::engine::prelude::*;
use crate::engine::twins::{Event, Twin};

pub(crate) type RoomNode = Twin<Room2D, Room3D>;

impl RoomNode {
    pub(crate) fn describe(&self) -> rooms::Room {
        match self {
            Self::Two(room) => room.bind().describe(),
            Self::Three(room) => room.bind().describe(),
        }
    }

    /// The middle of its floor, unless it has none yet. Its origin may be anywhere.
    pub(crate) fn middle(&self) -> Option<Vec3> {
        let floor = self.describe().floor;
        (!floor.is_empty()).then(|| floor.centre())
    }

    pub(super) fn forget_floor(&mut self) {
        match self {
            Self::Two(room) => room.bind_mut().shared.forget_floor(),
            Self::Three(room) => room.bind_mut().shared.forget_floor(),
        }
    }
}

#[derive(Default)]
struct SharedRoom {
    /// The floor as it was last read, and where the room was then.
    floor: Cell<Option<(Affine3A, Arc<Floor>)>>,
    /// Whether its size is still the one that the editor gave it.
    has_first_size: bool,
    membership: Membership,
}

impl SharedRoom {
    /// Gives whether the room is to lose its first size: one that is given geometry is marked by that.
    fn notify(&mut self, room: Spatial, event: Event) -> bool {
        match event {
            Event::EnteredWorld => {
                self.membership.join(&room, Role::Room);
                // CSG is built after it enters the tree, so the floor is read again a frame later.
                room.node().set_process_internal(true);
                self.forget_floor();
            }
            Event::LeftWorld => self.membership.leave(),
            Event::Frame => {
                room.node().set_process_internal(false);
                let forget =
                    |room: Gd<Node>| _ = RoomNode::of(&room).map(|mut room| room.forget_floor());
                match is_main_thread() {
                    true => self.forget_floor(),
                    false => defer(&room.node(), forget),
                }
            }
            Event::Moved => self.membership.note_move(),
            Event::Renamed => self.membership.note_remark(),
            Event::Ready | Event::ChildrenChanged => {
                self.forget_floor();
                let is_filled = self.has_first_size && room.node().get_child_count() > 0;
                self.has_first_size &= !is_filled;
                return is_filled;
            }
            _ => {}
        }
        false
    }

    fn forget_floor(&mut self) {
        self.floor.take();
        self.membership.relink();
    }

    fn describe(&self, room: &Spatial, safe: bool, read: impl FnOnce() -> Floor) -> rooms::Room {
        let placed = room.transform();
        let known = self.floor.take().filter(|known| known.0 == placed);
        let floor = known.map_or_else(|| Arc::new(read()), |known| known.1);
        self.floor.set(Some((placed, floor.clone())));
        let id = RoomId(room.id());
        rooms::Room { id, floor, safe }
    }
}

fn doors_of<T: Inherits<Node>>(room: Gd<Node>) -> Array<Gd<T>> {
    let place = Some(RoomId(id_of(&room)));
    nodes_in(room, |graph| {
        graph.doors_of(place).map(|door| door.id.0).collect()
    })
}

fn neighbours_of<T: Inherits<Node>>(room: Gd<Node>) -> Array<Gd<T>> {
    let place = Some(RoomId(id_of(&room)));
    nodes_in(room, |graph| {
        let rooms = graph.neighbours(place).into_iter().flatten();
        rooms.map(|room| room.0).collect()
    })
}

/// Whether the editor has just made `room`, which so has no owner yet.
fn is_new_in_editor(room: &Node) -> bool {
    is_editor_hint()
        && room.get_owner().is_none()
        && room.get_child_count() == 0
        && room.get_scene_file_path().is_empty()
}

/// What `rings` enclose, once they are `placed`.
fn floor_within(rings: &[Ring], placed: Affine3A, height: f32) -> Floor {
    let faces = triangles_of(rings).into_iter();
    let faces = faces.map(|face| face.map(|corner| placed.transform_point3(corner)));
    let mut floor = Floor::default();
    floor.add_tops(&faces.collect::<Vec<_>>(), height);
    floor
}

/// Those of a room's `floors` that have not been freed.
fn listed(floors: AnyArray) -> Vec<Gd<Node>> {
    let pieces = floors.iter_shared();
    pieces.filter_map(|piece| piece.try_to().ok()).collect()
}

fn named_floors(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut found = Vec::new();
    for child in node.get_children().iter_shared() {
        if name_starts_with(&child, "floor") {
            found.push(child);
        } else if RoomNode::of(&child).is_none() {
            found.extend(named_floors(&child));
        }
    }
    found
}
