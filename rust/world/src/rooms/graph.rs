//! A building: its rooms, and the doors and open ways that join them.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::index::Grid;
use super::locate::{PatchKey, file_doors, file_patches};
use super::trails::Trails;
use super::{Change, Door, DoorId, Floor, RouteMode, Survey};

/// Names a room for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RoomId(pub u64);

/// A room, or `None` for the outside.
pub type Place = Option<RoomId>;

/// A part of a building within which one walks without passing a door.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    /// Its name.
    pub id: RoomId,
    /// The ground that it covers.
    pub floor: Arc<Floor>,
    /// Whether agents are barred from entering.
    pub safe: bool,
}

impl Room {
    /// A room that anyone may enter.
    pub fn new(id: RoomId, floor: impl Into<Arc<Floor>>) -> Self {
        Self {
            id,
            floor: floor.into(),
            safe: false,
        }
    }
}

/// Rooms, linked by the doors that stand between their floors.
#[derive(Clone, Debug)]
pub struct RoomGraph {
    /// What makes one route better than another.
    pub route_mode: RouteMode,
    pub(super) rooms: Vec<Room>,
    pub(super) doors: Vec<Door>,
    pub(super) centres: Vec<Vec3>,
    pub(super) room_indices: HashMap<RoomId, usize>,
    pub(super) door_indices: HashMap<DoorId, usize>,
    pub(super) exits: HashMap<Place, Vec<usize>>,
    /// Ground that is outside, though a room's space holds it, such as a balcony.
    pub(super) outside: Arc<Floor>,
    /// They stay where they were when the graph was linked.
    pub(super) trails: Arc<Trails>,
    pub(super) patch_grid: Grid<PatchKey>,
    pub(super) door_grid: Grid<u32>,
    pub(super) groups: Vec<String>,
    pub(super) revision: u64,
    /// What has been changed by itself since revision `changes_from`.
    pub(super) changes: Vec<Change>,
    pub(super) changes_from: u64,
    /// How many open ways have been given an id.
    pub(super) ways_made: u64,
    /// The first room when it was last linked as a whole.
    lineage: Place,
    /// The graph as it was linked, and how the level has moved since.
    origin: Option<(Arc<RoomGraph>, Affine3A)>,
}

impl Default for RoomGraph {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl RoomGraph {
    /// Links each door to the rooms on its two sides. Doors with no finite position are left out.
    pub fn new(rooms: Vec<Room>, mut doors: Vec<Door>) -> Self {
        doors.retain(|door| door.doorway.centre.is_finite() && door.doorway.width.is_finite());
        Self::link(rooms, doors, Floor::default())
    }

    /// This graph of marked rooms and doors, with what a survey of the navmesh adds to it. The
    /// survey may be a little out of date.
    pub fn fitted(&self, survey: &Survey) -> Self {
        let (mut rooms, mut doors) = (self.rooms.clone(), self.doors.clone());
        let mut outside = Floor::default();
        for &(place, corners) in &survey.ground {
            match place.map(|room| self.room_index(room)) {
                Some(Some(index)) => Arc::make_mut(&mut rooms[index].floor).add_found(corners),
                Some(None) => {}
                None => outside.add_found(corners),
            }
        }
        for (id, doorway, doorsteps) in &survey.doorsteps {
            let door = self.door_indices.get(id).map(|&index| &mut doors[index]);
            if let Some(door) = door.filter(|door| door.doorway == *doorway) {
                door.entries = doorsteps.entries;
            }
        }
        let exists = |place: Place| place.is_none_or(|room| self.room(room).is_some());
        let ways = (survey.ways.iter()).filter(|way| exists(way.front) && exists(way.back));
        doors.extend(ways.cloned());
        Self {
            centres: self.centres.clone(),
            trails: survey.trails.clone().into(),
            ways_made: survey.ways.len() as u64,
            ..Self::link(rooms, doors, outside)
        }
    }

    fn link(rooms: Vec<Room>, mut doors: Vec<Door>, outside: Floor) -> Self {
        let mut graph = Self {
            route_mode: RouteMode::default(),
            centres: rooms.iter().map(|room| room.floor.centre()).collect(),
            room_indices: rooms
                .iter()
                .enumerate()
                .map(|(index, room)| (room.id, index))
                .collect(),
            door_indices: doors
                .iter()
                .enumerate()
                .map(|(index, door)| (door.id, index))
                .collect(),
            exits: HashMap::default(),
            patch_grid: file_patches(&rooms, &outside),
            door_grid: file_doors(&doors),
            outside: outside.into(),
            trails: Arc::default(),
            groups: named_groups(&doors),
            revision: 0,
            changes: Vec::new(),
            changes_from: 0,
            ways_made: 0,
            lineage: rooms.first().map(|room| room.id),
            origin: None,
            rooms,
            doors: Vec::new(),
        };
        for (index, door) in doors.iter_mut().enumerate() {
            if !door.is_open_way() {
                door.front = graph.room_beside(&door.doorway, 1.0);
                door.back = graph.room_beside(&door.doorway, -1.0);
            }
            if door.is_linked() {
                graph.exits.entry(door.front).or_default().push(index);
                graph.exits.entry(door.back).or_default().push(index);
            }
        }
        graph.doors = doors;
        graph
    }

    /// Makes `next` the graph that follows this one. An unchanged building keeps its revision, so
    /// that nothing made from it is made again.
    pub fn followed_by(&self, next: Self) -> Self {
        let is_same =
            (&self.rooms, &self.doors, &self.outside) == (&next.rooms, &next.doors, &next.outside);
        let revision = self.revision + u64::from(!is_same || self.origin.is_some());
        Self {
            route_mode: self.route_mode,
            revision,
            changes_from: revision,
            ..next
        }
    }

    /// The same building and revision, moved as one by `placement` from where it was linked.
    pub fn carried(self: &Arc<Self>, placement: Affine3A) -> Self {
        let linked = self.origin.as_ref().map_or(self, |origin| &origin.0);
        let carry = |room: &Room| Room {
            floor: room.floor.carried(placement).into(),
            ..*room
        };
        let rooms: Vec<Room> = linked.rooms.iter().map(carry).collect();
        let outside = linked.outside.carried(placement);
        let mut doors = self.doors.clone();
        for (door, original) in doors.iter_mut().zip(&linked.doors) {
            door.carry(original, placement);
        }
        Self {
            route_mode: self.route_mode,
            centres: (linked.centres.iter())
                .map(|&centre| placement.transform_point3(centre))
                .collect(),
            room_indices: self.room_indices.clone(),
            door_indices: self.door_indices.clone(),
            exits: self.exits.clone(),
            patch_grid: file_patches(&rooms, &outside),
            door_grid: file_doors(&doors),
            outside: outside.into(),
            trails: self.trails.clone(),
            groups: self.groups.clone(),
            revision: self.revision,
            changes: Vec::new(),
            changes_from: self.revision,
            ways_made: self.ways_made,
            lineage: self.lineage,
            origin: Some((linked.clone(), placement)),
            rooms,
            doors,
        }
    }

    /// How the whole building has moved since this revision was linked.
    pub fn placement(&self) -> Affine3A {
        self.origin
            .as_ref()
            .map_or(Affine3A::IDENTITY, |origin| origin.1)
    }

    /// A number that changes on relinking.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Tells it from another level's graph, whose revisions may be the same.
    pub fn lineage(&self) -> Place {
        self.lineage
    }

    /// Every room, in the order given. Taking one out puts the last in its place.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// Every door, in the order given, and then the open ways.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// Where a room comes in [`Self::rooms`].
    pub fn room_index(&self, id: RoomId) -> Option<usize> {
        self.room_indices.get(&id).copied()
    }

    /// The room of that name.
    pub fn room(&self, id: RoomId) -> Option<&Room> {
        self.room_index(id).map(|index| &self.rooms[index])
    }

    /// The centre of a room's floor.
    pub fn centre_of(&self, id: RoomId) -> Option<Vec3> {
        self.room_index(id).map(|index| self.centres[index])
    }

    /// The door of that name.
    pub fn door(&self, id: DoorId) -> Option<&Door> {
        self.door_indices.get(&id).map(|&index| &self.doors[index])
    }

    /// Records how far a door is open and whether it is locked. No relinking is needed.
    pub fn set_door_state(&mut self, id: DoorId, openness: f32, locked: bool) {
        if let Some(&index) = self.door_indices.get(&id) {
            self.doors[index].openness = openness;
            self.doors[index].locked = locked;
        }
    }

    /// The doors and open ways that lead out of `place`.
    pub fn doors_of(&self, place: Place) -> impl Iterator<Item = &Door> {
        self.exits_of(place).iter().map(|&index| &self.doors[index])
    }

    pub(super) fn exits_of(&self, place: Place) -> &[usize] {
        self.exits.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The places one door or open way away from `place`, each once.
    pub fn neighbours(&self, place: Place) -> Vec<Place> {
        let mut found = Vec::new();
        for beyond in self.doors_of(place).map(|door| door.other_side(place)) {
            if !found.contains(&beyond) {
                found.push(beyond);
            }
        }
        found
    }

    /// The ways that have no door.
    pub fn open_ways(&self) -> impl Iterator<Item = &Door> {
        self.doors
            .iter()
            .rev()
            .take_while(|door| door.is_open_way())
    }

    /// The groups that any door names, for a key or a bar.
    pub fn groups(&self) -> &[String] {
        &self.groups
    }
}

fn named_groups(doors: &[Door]) -> Vec<String> {
    let named = doors
        .iter()
        .flat_map(|door| door.barred_groups.iter().chain(&door.key_group));
    let mut groups: Vec<String> = named.cloned().collect();
    groups.sort();
    groups.dedup();
    groups
}
