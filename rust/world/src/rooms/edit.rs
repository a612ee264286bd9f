//! Changing one room or door of a linked graph, at a cost that does not grow with the building.

use std::sync::Arc;

use glam::Vec2;

use super::locate::{OUTSIDE, door_extent, file_doors, file_patches, patches_of};
use super::{Door, DoorId, Extent, Floor, Room, RoomGraph, RoomId};

/// The fewest rooms in a building that is quicker to mend than to link anew.
const LARGE: usize = 16;
/// Metres from a floor within which a door may open on it.
const DOOR_REACH: f32 = 4.0;
/// How many changes are remembered. Whoever has missed more starts afresh.
const REMEMBERED: usize = 256;

/// A part of the building that is no longer as it was.
#[derive(Clone, Debug)]
pub struct Change {
    revision: u64,
    /// Where it is.
    pub extent: Extent,
    /// The rooms that have come, gone or been refitted.
    pub rooms: Vec<RoomId>,
}

impl RoomGraph {
    /// Whether changes to it are best made one by one.
    pub fn is_large(&self) -> bool {
        self.rooms.len() >= LARGE
    }

    /// What has changed since an earlier `revision`, if that is known.
    pub fn changes_since(&self, revision: u64) -> Option<impl Iterator<Item = &Change> + Clone> {
        let changes = self.changes.iter();
        (self.changes_from..=self.revision)
            .contains(&revision)
            .then(|| changes.filter(move |change| change.revision > revision))
    }

    /// Makes a new revision, of which nobody can know what has changed.
    pub fn outdate(&mut self) {
        self.revision += 1;
        (self.changes, self.changes_from) = (Vec::new(), self.revision);
    }

    /// Adds a room as it is marked, or replaces it. Gives where a [survey](Self::resurvey) is due.
    pub fn put_room(&mut self, room: Room) -> Option<Extent> {
        let is_same = |old: &Room| old.safe == room.safe && old.floor.marked() == *room.floor;
        if self.room(room.id).is_some_and(is_same) {
            return None;
        }
        let index = *self.room_indices.entry(room.id).or_insert_with(|| {
            self.rooms.push(Room::new(room.id, Floor::default()));
            self.centres.push(Default::default());
            self.rooms.len() - 1
        });
        let extents = [self.rooms[index].floor.extent(), room.floor.extent()];
        (self.rooms[index].safe, self.centres[index]) = (room.safe, room.floor.centre());
        self.set_floor(index, room.floor);
        self.revision += 1;
        let extent = extents.into_iter().flatten().reduce(Extent::with)?;
        self.relink_doors(extent);
        Some(extent)
    }

    /// As [`Self::put_room`], to take one away.
    pub fn remove_room(&mut self, id: RoomId) -> Option<Extent> {
        let index = self.room_indices.remove(&id)?;
        self.remove_ways(id);
        let (extent, last) = (self.rooms[index].floor.extent(), self.rooms.len() - 1);
        self.set_floor(index, Arc::default());
        let floor = self.set_floor(last, Arc::default());
        self.rooms.swap_remove(index);
        self.centres.swap_remove(index);
        if index < last {
            self.room_indices.insert(self.rooms[index].id, index);
            self.set_floor(index, floor);
        }
        self.revision += 1;
        for door in self.exits_of(Some(id)).to_vec() {
            self.relink_door(door);
        }
        self.exits.remove(&Some(id));
        self.relink_doors(extent?);
        self.note(extent?, vec![id]);
        extent
    }

    /// Adds a placed door, or replaces it. Gives where a [survey](Self::resurvey) is due.
    pub fn put_door(&mut self, door: Door) -> Option<Extent> {
        let is_same = |old: &Door| {
            let (entries, front, back) = (old.entries, old.front, old.back);
            *old == Door {
                entries,
                front,
                back,
                ..door.clone()
            }
        };
        if self.door(door.id).is_some_and(is_same) {
            return None;
        }
        if !(door.doorway.centre.is_finite() && door.doorway.width.is_finite()) {
            return self.remove_door(door.id);
        }
        for group in door.barred_groups.iter().chain(&door.key_group) {
            if let Err(place) = self.groups.binary_search(group) {
                self.groups.insert(place, group.clone());
            }
        }
        let mut extent = door_extent(&door);
        let index = match self.door_indices.get(&door.id).copied() {
            Some(index) => {
                extent = extent.with(door_extent(&self.doors[index]));
                self.unfile_door(index);
                self.doors[index] = door;
                self.file_door(index);
                index
            }
            None => {
                let first_way = self.placed_count();
                self.push_door(door);
                self.swap_doors(first_way, self.doors.len() - 1);
                first_way
            }
        };
        self.relink_door(index);
        if self.door_grid.is_outgrown() {
            self.door_grid = file_doors(&self.doors);
        }
        self.revision += 1;
        Some(extent)
    }

    /// As [`Self::put_door`], to take one away. It may be an open way.
    pub fn remove_door(&mut self, id: DoorId) -> Option<Extent> {
        let mut index = *self.door_indices.get(&id)?;
        if !self.doors[index].is_open_way() {
            let last_placed = self.placed_count() - 1;
            self.swap_doors(std::mem::replace(&mut index, last_placed), last_placed);
        }
        self.swap_doors(index, self.doors.len() - 1);
        self.unfile_door(self.doors.len() - 1);
        self.revision += 1;
        self.doors.pop().as_ref().map(door_extent)
    }

    /// The rooms whose floors may reach into `extent`, in order.
    pub(crate) fn rooms_in(&self, extent: Extent) -> Vec<&Room> {
        let keys = self.patch_grid.within(extent.least, extent.most);
        let touches = |&(room, patch): &(u32, u32)| {
            room != OUTSIDE
                && extent.meets(self.rooms[room as usize].floor.patches()[patch as usize].extent())
        };
        let indices = in_order(keys.filter(touches).map(|key| key.0));
        indices.map(|index| &self.rooms[index]).collect()
    }

    /// Where the placed doors in `extent` come among the doors.
    pub(super) fn doors_in(&self, extent: Extent) -> Vec<usize> {
        in_order(self.door_grid.within(extent.least, extent.most))
            .filter(|&index| extent.meets(door_extent(&self.doors[index])))
            .collect()
    }

    /// Gives the floor that it had.
    pub(super) fn set_floor(&mut self, index: usize, floor: Arc<Floor>) -> Arc<Floor> {
        let old = std::mem::replace(&mut self.rooms[index].floor, floor.clone());
        self.refile(index as u32, &old, &floor);
        old
    }

    pub(super) fn set_outside(&mut self, floor: Floor) {
        let floor = Arc::new(floor);
        let old = std::mem::replace(&mut self.outside, floor.clone());
        self.refile(OUTSIDE, &old, &floor);
    }

    fn refile(&mut self, owner: u32, old: &Floor, new: &Floor) {
        patches_of(owner, old).for_each(|patch| self.patch_grid.remove(patch));
        patches_of(owner, new).for_each(|patch| self.patch_grid.insert(patch));
        if self.patch_grid.is_outgrown() {
            self.patch_grid = file_patches(&self.rooms, &self.outside);
        }
    }

    pub(super) fn remove_ways(&mut self, room: RoomId) {
        let ways = self.doors_of(Some(room)).filter(|way| way.is_open_way());
        for way in Vec::from_iter(ways.map(|way| way.id)) {
            self.remove_door(way);
        }
    }

    /// Only an open way may stay at the end.
    pub(super) fn push_door(&mut self, door: Door) {
        self.doors.push(door);
        self.file_door(self.doors.len() - 1);
    }

    pub(super) fn relink_doors(&mut self, extent: Extent) {
        for index in self.doors_in(extent.grown(DOOR_REACH)) {
            self.relink_door(index);
        }
    }

    pub(super) fn note(&mut self, extent: Extent, rooms: Vec<RoomId>) {
        self.revision += 1;
        if self.changes.len() == REMEMBERED {
            self.changes_from = self.changes.remove(0).revision;
        }
        let revision = self.revision;
        self.changes.push(Change {
            revision,
            extent,
            rooms,
        });
    }

    fn placed_count(&self) -> usize {
        self.doors.partition_point(|door| !door.is_open_way())
    }

    fn relink_door(&mut self, index: usize) {
        let door = &self.doors[index];
        let [front, back] = [1.0, -1.0].map(|side| self.room_beside(&door.doorway, side));
        if (front, back) != (door.front, door.back) {
            self.unfile_door(index);
            (self.doors[index].front, self.doors[index].back) = (front, back);
            self.file_door(index);
        }
    }

    fn swap_doors(&mut self, one: usize, other: usize) {
        if one != other {
            [one, other]
                .into_iter()
                .for_each(|index| self.unfile_door(index));
            self.doors.swap(one, other);
            [one, other]
                .into_iter()
                .for_each(|index| self.file_door(index));
        }
    }

    fn file_door(&mut self, index: usize) {
        let door = &self.doors[index];
        self.door_indices.insert(door.id, index);
        for place in [door.front, door.back]
            .into_iter()
            .filter(|_| door.is_linked())
        {
            self.exits.entry(place).or_default().push(index);
        }
        if !door.is_open_way() {
            self.door_grid.insert(filed(index, door));
        }
    }

    fn unfile_door(&mut self, index: usize) {
        let door = &self.doors[index];
        self.door_indices.remove(&door.id);
        for place in [door.front, door.back] {
            (self.exits.get_mut(&place).into_iter())
                .for_each(|exits| exits.retain(|&exit| exit != index));
        }
        if !door.is_open_way() {
            self.door_grid.remove(filed(index, door));
        }
    }
}

fn filed(index: usize, door: &Door) -> (u32, Vec2, Vec2) {
    let Extent { least, most } = door_extent(door);
    (index as u32, least, most)
}

fn in_order(indices: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
    let mut indices = Vec::from_iter(indices);
    indices.sort_unstable();
    indices.dedup();
    indices.into_iter().map(|index| index as usize)
}
