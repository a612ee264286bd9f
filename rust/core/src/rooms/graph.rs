//! A building: which room a point is in, and which doors join which rooms.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::index::Grid;
use super::{Door, DoorId, Doorway, Floor, RouteMode};

/// Metres by which a point may be under a floor and still be on it.
const SINKAGE: f32 = 0.35;
/// Metres by which a point may miss a floor's edge, which closes cracks between pieces.
const CRACK: f32 = 0.1;
/// Metres that one must go past a threshold to have left a room.
const STICKINESS: f32 = 0.3;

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
    rooms: Vec<Room>,
    doors: Vec<Door>,
    centres: Vec<Vec3>,
    room_indices: HashMap<RoomId, usize>,
    door_indices: HashMap<DoorId, usize>,
    exits: HashMap<Place, Vec<usize>>,
    /// The indices of a room and of a patch in its floor.
    patch_grid: Grid<(u32, u32)>,
    door_grid: Grid<u32>,
    groups: Vec<String>,
    revision: u64,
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
            patch_grid: file_patches(&rooms),
            door_grid: file_doors(&doors),
            groups: named_groups(&doors),
            revision: 0,
            rooms,
            doors: Vec::new(),
        };
        for (index, door) in doors.iter_mut().enumerate() {
            door.front = graph.room_beside(&door.doorway, 1.0);
            door.back = graph.room_beside(&door.doorway, -1.0);
            if door.is_linked() {
                graph.exits.entry(door.front).or_default().push(index);
                graph.exits.entry(door.back).or_default().push(index);
            }
        }
        graph.doors = doors;
        graph
    }

    /// The graph that follows this one, once rooms or doors have come, gone or moved.
    pub fn relinked(&self, rooms: Vec<Room>, doors: Vec<Door>) -> Self {
        Self {
            route_mode: self.route_mode,
            revision: self.revision + 1,
            ..Self::new(rooms, doors)
        }
    }

    /// A number that changes on relinking.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Every room, in the order given.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// Every door, in the order given.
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

    /// The doors that lead out of `place`.
    pub fn doors_of(&self, place: Place) -> impl Iterator<Item = &Door> {
        self.exits_of(place).iter().map(|&index| &self.doors[index])
    }

    pub(super) fn exits_of(&self, place: Place) -> &[usize] {
        self.exits.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The places one door away from `place`, each once.
    pub fn neighbours(&self, place: Place) -> Vec<Place> {
        let mut found = Vec::new();
        for beyond in self.doors_of(place).map(|door| door.other_side(place)) {
            if !found.contains(&beyond) {
                found.push(beyond);
            }
        }
        found
    }

    /// The groups that any door names, for a key or a bar.
    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    /// The room whose floor is nearest below `point`. In a doorway the threshold decides, so
    /// floors need not meet there and may overlap.
    pub fn room_at(&self, point: Vec3) -> Place {
        match self.door_at(point, Doorway::REACH) {
            Some(door) => door.place_near(point),
            None => self.room_over_floor(point, f32::MAX),
        }
    }

    /// As [`Self::room_at`], but whoever hovers on a threshold stays in `previous`.
    pub fn room_after(&self, previous: Place, point: Vec3) -> Place {
        match self.door_at(point, STICKINESS) {
            Some(door) if door.touches(previous) => previous,
            _ => self.room_at(point),
        }
    }

    fn door_at(&self, point: Vec3, reach: f32) -> Option<&Door> {
        let near = self.door_grid.near(point.xz()).iter();
        near.map(|&index| &self.doors[index as usize])
            .find(|door| door.is_linked() && door.doorway.contains(point, reach))
    }

    fn room_beside(&self, doorway: &Doorway, side: f32) -> Place {
        const KNEE: f32 = 0.5;
        // A floor further down than this is the storey below.
        const DEEPEST: f32 = 1.8;
        [Doorway::REACH + CRACK, doorway.entry_distance]
            .into_iter()
            .find_map(|distance| {
                let probe = doorway.centre + doorway.normal * side * distance + Vec3::Y * KNEE;
                self.room_over_floor(probe, DEEPEST)
            })
    }

    fn room_over_floor(&self, point: Vec3, deepest: f32) -> Place {
        let candidates = self
            .patch_grid
            .near(point.xz())
            .iter()
            .filter_map(|&(room, patch)| {
                let room = &self.rooms[room as usize];
                let patch = &room.floor.patches()[patch as usize];
                let nearest = patch.nearest(point.xz());
                let (gap, above) = (nearest.xz().distance(point.xz()), point.y - nearest.y);
                let inside =
                    gap <= CRACK && (-SINKAGE..=patch.height.min(deepest)).contains(&above);
                inside.then_some((room, above, gap))
            });
        // On one level, the floor that is right underfoot wins, and then the smaller: a closet
        // may stand on a hall's floor.
        let best = candidates.min_by(|a, b| match (a.1 - b.1).abs() > SINKAGE {
            true => a.1.total_cmp(&b.1),
            false => {
                a.2.total_cmp(&b.2)
                    .then(a.0.floor.area().total_cmp(&b.0.floor.area()))
            }
        });
        best.map(|(room, ..)| room.id)
    }
}

fn file_patches(rooms: &[Room]) -> Grid<(u32, u32)> {
    let mut items = Vec::new();
    for (room_index, room) in (0..).zip(rooms) {
        for (patch_index, patch) in (0..).zip(room.floor.patches()) {
            let (least, greatest) = patch.bounds();
            items.push(((room_index, patch_index), least - CRACK, greatest + CRACK));
        }
    }
    Grid::new(&items)
}

fn file_doors(doors: &[Door]) -> Grid<u32> {
    let bounds = |(index, door): (u32, &Door)| {
        let reach = Vec2::splat(door.doorway.width.abs() / 2.0 + Doorway::REACH);
        (
            index,
            door.doorway.centre.xz() - reach,
            door.doorway.centre.xz() + reach,
        )
    };
    Grid::new(&(0..).zip(doors).map(bounds).collect::<Vec<_>>())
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
