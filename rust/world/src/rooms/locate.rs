//! Which room a point is in, and which doors are near it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::Patch;
use super::index::Grid;
use super::{Door, Doorway, Extent, Floor, Place, Room, RoomGraph, RoomId, Triangle};

/// Metres by which a point may be under a floor and still be on it, if no other room holds it.
const SINKAGE: f32 = 0.35;
/// The same where another does. A point that is deeper than this is under that room's ceiling.
const SLAB: f32 = 0.12;
/// Metres by which a point may miss a floor's edge, which closes cracks between pieces.
const CRACK: f32 = 0.1;
/// Metres added to that for ground found on a navmesh, which stops short of the walls.
const FOUND_CRACK: f32 = 0.5;
/// Metres added to [`SINKAGE`] and [`SLAB`] for such ground, which cuts across steps.
const FOUND_SINKAGE: f32 = 0.25;
/// Metres that one must go past a threshold to have left a room.
const STICKINESS: f32 = 0.3;

/// The indices of a room and of a patch in its floor.
pub(super) type PatchKey = (u32, u32);
/// Stands for the outside in a [`PatchKey`].
pub(super) const OUTSIDE: u32 = u32::MAX;

/// A patch that a point is over.
#[derive(Clone, Copy)]
struct PatchHit<'a> {
    place: Place,
    floor: &'a Floor,
    patch: &'a Patch,
    /// Metres above the patch.
    above: f32,
    /// Metres beyond its edge.
    gap: f32,
}

impl PatchHit<'_> {
    fn leeway(&self) -> f32 {
        f32::from(self.patch.is_found) * FOUND_SINKAGE
    }

    fn is_within_room(&self) -> bool {
        (-SINKAGE - self.leeway()..=self.patch.height).contains(&self.above)
    }

    /// The nearer floor below wins. On one level, the floor that is right underfoot does, then
    /// what the navmesh has shown, and then the smaller: a closet may stand on a hall's floor.
    fn better(self, other: Self) -> Self {
        let is_sunk = |hit: &Self| hit.above < -SLAB - hit.leeway();
        let order = match (self.above - other.above).abs()
            > SINKAGE + self.leeway() + other.leeway()
        {
            true => (is_sunk(&self).cmp(&is_sunk(&other))).then(self.above.total_cmp(&other.above)),
            false => (self.gap.total_cmp(&other.gap))
                .then(other.patch.is_found.cmp(&self.patch.is_found))
                .then(self.floor.area().total_cmp(&other.floor.area())),
        };
        if order.is_le() { self } else { other }
    }
}

impl RoomGraph {
    /// The room whose floor is nearest below `point`. In a doorway the threshold decides, so
    /// floors need not meet there and may overlap.
    pub fn room_at(&self, point: Vec3) -> Place {
        let floor = || self.patch_under(point).map(|hit| hit.place);
        match self.door_around(point) {
            Some(door) if point.y >= door.doorway.centre.y - SLAB => door.place_near(point),
            Some(door) => floor().unwrap_or(door.place_near(point)),
            None => floor().flatten(),
        }
    }

    /// As [`Self::room_at`], but whoever hovers on a threshold stays in `previous`.
    pub fn room_after(&self, previous: Place, point: Vec3) -> Place {
        match self.door_at(point, STICKINESS) {
            Some(door) if door.touches(previous) => previous,
            _ => self.room_at(point),
        }
    }

    /// The door that `point` is in the doorway of.
    pub fn door_around(&self, point: Vec3) -> Option<&Door> {
        self.door_at(point, Doorway::REACH)
    }

    /// Where to go to be `clearance` metres from a threshold of the room that `point` is in, on the
    /// same side. `None` if it is clear of them all.
    pub fn clear_of_doorway(&self, point: Vec3, clearance: f32) -> Option<Vec3> {
        let mut doorways = self.doors_of(self.room_at(point)).map(|door| door.doorway);
        let doorway = doorways.find(|doorway| doorway.contains(point, clearance))?;
        Some(point + doorway.side_of(point) * (clearance - doorway.depth_of(point).abs()))
    }

    /// The doors, but not the open ways, that a straight walk might pass. Some come twice.
    pub fn doors_near(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = &Door> {
        let near = self.door_grid.within(from.min(to).xz(), from.max(to).xz());
        near.map(|index| &self.doors()[index as usize])
    }

    /// The room whose floor is nearest below `point`, and how high that floor is.
    pub(super) fn floor_under(&self, point: Vec3) -> Option<(RoomId, f32)> {
        let hit = self.patch_under(point)?;
        Some((hit.place?, point.y - hit.above))
    }

    /// Whether `point` is on a room's own floor, and not only in the space over it.
    pub(crate) fn has_floor_at(&self, point: Vec3) -> bool {
        self.patch_under(point).is_some_and(|hit| {
            hit.place.is_some()
                && hit.gap == 0.0
                && (hit.above < 1.9 || hit.patch.height > hit.above + 1.9)
        })
    }

    /// Whether any floor is above or below `point`.
    pub(super) fn is_on_plan(&self, point: Vec3) -> bool {
        self.patches_under(point).next().is_some()
    }

    /// Whether a room other than `own` might hold some of `ground`.
    pub(super) fn has_other_floor_near(&self, ground: Triangle, own: Place) -> bool {
        let bounds = |[a, b, c]: Triangle| (a.min(b).min(c), a.max(b).max(c));
        let (least, most) = bounds(ground);
        self.patch_grid.within(least.xz(), most.xz()).any(|key| {
            let (place, _, patch) = self.patch(key);
            let (low, high) = bounds(patch.corners);
            place != own
                && (low - Vec3::Y).cmple(most).all()
                && (high + Vec3::Y * patch.height).cmpge(least).all()
        })
    }

    /// The room on one side of a door: one with a floor there, or tall enough to hold the door.
    pub(super) fn room_beside(&self, doorway: &Doorway, side: f32) -> Place {
        const KNEE: f32 = 0.5;
        // A floor further down than this is the storey below.
        const DEEPEST: f32 = 1.8;
        const HEAD: f32 = 1.9;
        let holds_door = |hit: &PatchHit| {
            let head = hit.above - KNEE + doorway.height.min(HEAD);
            hit.gap <= CRACK && (hit.above <= DEEPEST || head <= hit.patch.height)
        };
        let (near, far) = (Doorway::REACH + CRACK, doorway.entry_distance);
        let hit = [near, near.midpoint(far), far]
            .into_iter()
            .find_map(|distance| {
                let probe = doorway.centre + doorway.normal * side * distance + Vec3::Y * KNEE;
                let hits = self.patches_under(probe).filter(PatchHit::is_within_room);
                hits.filter(holds_door).reduce(PatchHit::better)
            });
        hit?.place
    }

    fn door_at(&self, point: Vec3, reach: f32) -> Option<&Door> {
        let near = self.door_grid.near(point.xz()).iter();
        near.map(|&index| &self.doors()[index as usize])
            .find(|door| door.is_linked() && door.doorway.contains(point, reach))
    }

    fn patch_under(&self, point: Vec3) -> Option<PatchHit<'_>> {
        let hits = self.patches_under(point).filter(PatchHit::is_within_room);
        hits.reduce(PatchHit::better)
    }

    fn patches_under(&self, point: Vec3) -> impl Iterator<Item = PatchHit<'_>> {
        let near = self.patch_grid.near(point.xz()).iter();
        near.filter_map(move |&key| {
            let (place, floor, patch) = self.patch(key);
            let nearest = patch.nearest(point.xz());
            let gap = nearest.xz().distance(point.xz());
            (gap <= crack_of(patch)).then_some(PatchHit {
                place,
                floor,
                patch,
                above: point.y - nearest.y,
                gap,
            })
        })
    }

    fn patch(&self, (room, patch): PatchKey) -> (Place, &Floor, &Patch) {
        let room = self.rooms().get(room as usize);
        let floor = room.map_or(&self.outside, |room| &room.floor);
        let patch = &floor.patches()[patch as usize];
        (room.map(|room| room.id), floor, patch)
    }
}

fn crack_of(patch: &Patch) -> f32 {
    CRACK + f32::from(patch.is_found) * FOUND_CRACK
}

/// How the patches of a floor are filed.
pub(super) fn patches_of(
    owner: u32,
    floor: &Floor,
) -> impl Iterator<Item = (PatchKey, Vec2, Vec2)> {
    (0..).zip(floor.patches()).map(move |(index, patch)| {
        let Extent { least, most } = patch.extent().grown(crack_of(patch));
        ((owner, index), least, most)
    })
}

pub(super) fn file_patches(rooms: &[Room], outside: &Floor) -> Grid<PatchKey> {
    let floors = (0..).zip(rooms).map(|(index, room)| (index, &*room.floor));
    let floors = floors.chain([(OUTSIDE, outside)]);
    Grid::new(&Vec::from_iter(
        floors.flat_map(|(owner, floor)| patches_of(owner, floor)),
    ))
}

pub(super) fn door_extent(door: &Door) -> Extent {
    let (least, most) = (door.doorway.centre.xz(), door.doorway.centre.xz());
    Extent { least, most }.grown(door.doorway.width.abs() / 2.0 + Doorway::REACH)
}

pub(super) fn file_doors(doors: &[Door]) -> Grid<u32> {
    let bounds = |(index, door): (u32, &Door)| {
        let Extent { least, most } = door_extent(door);
        (index, least, most)
    };
    let doors = (0..).zip(doors).filter(|(_, door)| !door.is_open_way());
    Grid::new(&doors.map(bounds).collect::<Vec<_>>())
}
