//! What a bake finds, and knowing it again in the next.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Ring;
use crate::rooms::{Doorway, Grid, Link};

/// Metres by which a doorway or a link may have moved, and be the same.
const SAME_PLACE: f32 = 0.75;

/// A room that a bake found.
#[derive(Clone, Debug)]
pub struct FoundRoom {
    /// Its floor.
    pub outlines: Vec<Ring>,
    /// A point of that floor, far from its edges.
    pub middle: Vec3,
    /// Metres above its floor that belong to it.
    pub height: f32,
}

/// One result of a bake.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Found {
    Room(FoundRoom),
    Doorway(Doorway),
    /// A drop or a jump.
    Link(Link),
}

/// What is remembered of one, to know it by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// The place of its variant in [`Found`].
    pub kind: u8,
    /// A point in it.
    pub point: Vec3,
}

impl Found {
    /// What to remember of it.
    pub fn landmark(&self) -> Landmark {
        let (kind, point) = match self {
            Self::Room(room) => (0, room.middle),
            Self::Doorway(doorway) => (1, doorway.centre),
            Self::Link(link) => (2, link.ends[0].midpoint(link.ends[1])),
        };
        Landmark { kind, point }
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        let point = self.landmark().point.xz();
        let around = (point - SAME_PLACE, point + SAME_PLACE);
        let Self::Room(room) = self else {
            return around;
        };
        let corners = room.outlines.iter().flatten().map(|corner| corner.xz());
        corners.fold(around, |(least, most), corner| {
            (least.min(corner), most.max(corner))
        })
    }

    fn has(&self, Landmark { kind, point }: Landmark) -> bool {
        let own = self.landmark();
        let Self::Room(room) = self else {
            return own.kind == kind && own.point.distance(point) <= SAME_PLACE;
        };
        let rings = room
            .outlines
            .iter()
            .filter(|ring| (ring[0].y - point.y).abs() < 0.3);
        let sides = rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let is_passed = |(a, b): &(&Vec3, &Vec3)| {
            (a.z > point.z) != (b.z > point.z)
                && point.x < a.x + (b.x - a.x) * (point.z - a.z) / (b.z - a.z)
        };
        own.kind == kind && sides.filter(is_passed).count() % 2 == 1
    }
}

/// For each of the `landmarks`, the one of `found` that is there now.
pub fn recognise(found: &[Found], landmarks: &[Landmark]) -> Vec<Option<usize>> {
    let boxes = found.iter().map(Found::bounds).enumerate();
    let grid = Grid::new(
        &boxes
            .map(|(index, (least, most))| (index, least, most))
            .collect::<Vec<_>>(),
    );
    let there = |landmark: &Landmark| {
        grid.near(landmark.point.xz())
            .iter()
            .copied()
            .find(|index| found[*index].has(*landmark))
    };
    landmarks.iter().map(there).collect()
}
