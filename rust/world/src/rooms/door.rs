//! A door and the opening that it fills.

use glam::{Affine3A, Vec3};

use super::Place;

/// Names a door for as long as it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DoorId(pub u64);

impl DoorId {
    /// An open way is no node. Its low bits are clear, so that Godot looks it up without complaint.
    pub(super) fn of_open_way(number: u64) -> Self {
        Self(1 << 62 | number << 24)
    }
}

/// What joins two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorKind {
    /// A door or an archway that the designer placed. Agents take turns to cross it.
    Placed,
    /// A stretch where two places meet with nothing between them.
    Opening,
    /// A ladder, a jump or a drop.
    Link,
}

/// An upright opening in a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// The middle of the threshold, on the floor.
    pub centre: Vec3,
    /// The level unit vector that points out of the front.
    pub normal: Vec3,
    /// Metres between the jambs.
    pub width: f32,
    /// Metres from the threshold to the lintel.
    pub height: f32,
    /// Metres from the threshold to the entry point on each side, where the ground allows.
    pub entry_distance: f32,
}

impl Doorway {
    /// Metres to each side of the threshold that count as being in the doorway.
    pub const REACH: f32 = 0.5;

    /// An opening of the usual size.
    pub fn new(centre: Vec3, normal: Vec3) -> Self {
        let normal = normal.with_y(0.0).normalize_or(Vec3::Z);
        Self {
            centre,
            normal,
            width: 1.2,
            height: 2.1,
            entry_distance: 1.2,
        }
    }

    /// The level unit vector along the threshold.
    pub fn across(&self) -> Vec3 {
        Vec3::Y.cross(self.normal)
    }

    /// Metres by which `point` is in front of the threshold; negative behind it.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.centre).dot(self.normal)
    }

    /// The level unit vector from the threshold to the side that `point` is on.
    pub fn side_of(&self, point: Vec3) -> Vec3 {
        if self.depth_of(point) >= 0.0 {
            self.normal
        } else {
            -self.normal
        }
    }

    /// Whether `point` is between the jambs and within `reach` metres of the threshold.
    pub fn contains(&self, point: Vec3, reach: f32) -> bool {
        let offset = point - self.centre;
        offset.dot(self.normal).abs() <= reach
            && offset.dot(self.across()).abs() <= self.width / 2.0
            && (-0.5..=self.height).contains(&offset.y)
    }

    /// Whether a straight walk from `from` to `to` goes through the opening.
    pub fn is_crossed_by(&self, from: Vec3, to: Vec3) -> bool {
        let (start, end) = (self.depth_of(from), self.depth_of(to));
        (start >= 0.0) != (end >= 0.0) && self.contains(from.lerp(to, start / (start - end)), 0.01)
    }
}

/// A way between two rooms, or between a room and the outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    /// Its name.
    pub id: DoorId,
    /// Whether it is a real door, or an open way that was found on the navmesh.
    pub kind: DoorKind,
    /// Where it is.
    pub doorway: Doorway,
    /// Where one stands to use it, at the front and at the back.
    pub entries: [Vec3; 2],
    /// What lies in front. The graph fills this in.
    pub front: Place,
    /// What lies behind. The graph fills this in.
    pub back: Place,
    /// From 0, shut, to 1, wide open.
    pub openness: f32,
    /// Whether only those with the key may pass.
    pub locked: bool,
    /// Whether it leads only from the front to the back.
    pub one_way: bool,
    /// The navigation layers of which one is needed to use it.
    pub layers: u32,
    /// The group whose members hold its key.
    pub key_group: Option<String>,
    /// The groups whose members may not use it.
    pub barred_groups: Vec<String>,
}

impl Door {
    /// A shut door that anyone may use.
    pub fn new(id: DoorId, doorway: Doorway) -> Self {
        Self {
            id,
            kind: DoorKind::Placed,
            doorway,
            entries: [1.0, -1.0]
                .map(|side| doorway.centre + doorway.normal * side * doorway.entry_distance),
            front: None,
            back: None,
            openness: 0.0,
            locked: false,
            one_way: false,
            layers: u32::MAX,
            key_group: None,
            barred_groups: Vec::new(),
        }
    }

    /// A way with no frame and no leaf, between `entries` in two `places`.
    pub(super) fn open_way(
        kind: DoorKind,
        places: [Place; 2],
        centre: Vec3,
        entries: [Vec3; 2],
    ) -> Self {
        let doorway = Doorway {
            width: 0.0,
            ..Doorway::new(centre, entries[0] - entries[1])
        };
        Self {
            kind,
            entries,
            front: places[0],
            back: places[1],
            openness: 1.0,
            ..Self::new(DoorId(0), doorway)
        }
    }

    /// Whether it is simply walked, as any other ground is. Trees are never given one.
    #[inline]
    pub fn is_open_way(&self) -> bool {
        self.kind != DoorKind::Placed
    }

    /// Whether it leads anywhere.
    pub fn is_linked(&self) -> bool {
        self.front != self.back
    }

    /// Whether it leads out of `place`.
    pub fn touches(&self, place: Place) -> bool {
        self.is_linked() && (self.front == place || self.back == place)
    }

    /// Whether it opens for someone on one side, given a test of the groups that they belong to.
    pub fn admits(&self, from_front: bool, belongs: impl Fn(&str) -> bool) -> bool {
        let has_key = || self.key_group.as_deref().is_some_and(&belongs);
        (from_front || !self.one_way) && (!self.locked || has_key()) && !self.bars(&belongs)
    }

    pub(super) fn bars(&self, belongs: impl Fn(&str) -> bool) -> bool {
        self.barred_groups.iter().any(|group| belongs(group))
    }

    /// Where it leads from `place`.
    pub fn other_side(&self, place: Place) -> Place {
        if place == self.front {
            self.back
        } else {
            self.front
        }
    }

    /// What lies on the side that `point` is on.
    pub fn place_near(&self, point: Vec3) -> Place {
        if self.doorway.depth_of(point) >= 0.0 {
            self.front
        } else {
            self.back
        }
    }

    /// Where one stands to use it from `place`.
    pub fn entry_in(&self, place: Place) -> Vec3 {
        self.entries[usize::from(place != self.front)]
    }

    /// Where one stands to use it from the side that `point` is on.
    pub fn entry_near(&self, point: Vec3) -> Vec3 {
        self.entries[usize::from(self.doorway.depth_of(point) < 0.0)]
    }

    /// Puts it where `original` is after the level has moved.
    pub(super) fn carry(&mut self, original: &Self, motion: Affine3A) {
        let normal = motion.transform_vector3(original.doorway.normal);
        self.doorway.normal = normal.with_y(0.0).normalize_or(Vec3::Z);
        self.doorway.centre = motion.transform_point3(original.doorway.centre);
        self.entries = original.entries.map(|entry| motion.transform_point3(entry));
    }
}
