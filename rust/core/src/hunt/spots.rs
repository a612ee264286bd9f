//! The places in which a hunter looks.

use std::ops::Range;

use foldhash::HashMap;
use glam::Vec3;

use crate::rooms::{Floor, Place, RoomGraph};

/// The most automatic spots in one room. A larger room gets them farther apart.
const MOST_IN_A_ROOM: usize = 48;
/// Metres beyond an outer door's entry point at which the outside is searched.
const OUTSIDE_REACH: f32 = 3.0;
/// Metres that a spot may be moved to find free floor.
const FARTHEST_SHIFT: f32 = 2.5;
/// Metres towards the middle of its room from which a spot in a wall looks for free floor.
const INWARD: f32 = 1.0;

/// Somewhere that a target might be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The room that it is in.
    pub place: Place,
    /// Where it is, on the floor.
    pub position: Vec3,
    /// Whether the designer marked it as a hiding place, to be checked from close by.
    pub marked: bool,
    /// Where it was before it was moved on to free floor. This names it in saves.
    pub(super) origin: Vec3,
}

/// The spots of one place.
#[derive(Clone, Debug)]
pub(super) struct Area {
    pub place: Place,
    pub spots: Range<usize>,
    settled: bool,
}

/// Every spot of a level: those that were marked, and automatic ones that cover the other floor.
#[derive(Clone, Debug, Default)]
pub struct Spots {
    all: Vec<Spot>,
    pub(super) areas: Vec<Area>,
    area_indices: HashMap<Place, usize>,
}

impl Spots {
    /// Adds to `markers` until no floor is much more than `spacing` metres from a spot.
    pub fn new(graph: &RoomGraph, markers: &[Vec3], spacing: f32) -> Self {
        let mut marked: HashMap<Place, Vec<Vec3>> = HashMap::default();
        for &marker in markers.iter().filter(|marker| marker.is_finite()) {
            marked
                .entry(graph.room_at(marker))
                .or_default()
                .push(marker);
        }
        let mut spots = Self::default();
        for room in graph.rooms().iter().filter(|room| !room.floor.is_empty()) {
            let place = Some(room.id);
            let marked = marked.remove(&place).unwrap_or_default();
            let belongs = |point| graph.room_at(point) == place;
            spots.add_area(
                place,
                &marked,
                &cover(&room.floor, &marked, spacing, belongs),
            );
        }
        let doorsteps: Vec<Vec3> = graph
            .doors_of(None)
            .map(|door| {
                let entry = door.entry_in(None);
                entry + door.doorway.side_of(entry) * OUTSIDE_REACH
            })
            .filter(|&point| graph.room_at(point).is_none())
            .collect();
        spots.add_area(None, &marked.remove(&None).unwrap_or_default(), &doorsteps);
        spots
    }

    /// Every spot, room by room.
    pub fn all(&self) -> &[Spot] {
        &self.all
    }

    /// Moves the automatic spots of `place` out of its furniture, once. `free_floor` gives the
    /// nearest point that can be walked on, if it knows any yet. It is costly, so places are
    /// settled as they are met.
    pub fn settle(
        &mut self,
        graph: &RoomGraph,
        place: Place,
        mut free_floor: impl FnMut(Vec3) -> Option<Vec3>,
    ) {
        let Some(area) = self.area_indices.get(&place).map(|&at| &mut self.areas[at]) else {
            return;
        };
        if area.settled {
            return;
        }
        for spot in self.all[area.spots.clone()]
            .iter_mut()
            .filter(|spot| !spot.marked)
        {
            // The floor runs on under the walls, where the nearest free floor may be next door.
            let middle = place.and_then(|room| graph.centre_of(room));
            let inward = middle.map(|middle| spot.origin.move_towards(middle, INWARD));
            for start in [spot.origin].into_iter().chain(inward) {
                let Some(free) = free_floor(start) else {
                    return;
                };
                // A navigation mesh floats above the floor.
                let free = free.with_y(spot.origin.y);
                if free.distance(spot.origin) <= FARTHEST_SHIFT && graph.room_at(free) == place {
                    spot.position = free;
                    break;
                }
            }
        }
        area.settled = true;
    }

    pub(super) fn area_index(&self, place: Place) -> Option<usize> {
        self.area_indices.get(&place).copied()
    }

    pub(super) fn indices_in(&self, place: Place) -> Range<usize> {
        self.area_index(place)
            .map_or(0..0, |at| self.areas[at].spots.clone())
    }

    fn add_area(&mut self, place: Place, marked: &[Vec3], automatic: &[Vec3]) {
        let start = self.all.len();
        for (points, marked) in [(marked, true), (automatic, false)] {
            let spot = |&position| Spot {
                place,
                position,
                marked,
                origin: position,
            };
            self.all.extend(points.iter().map(spot));
        }
        if self.all.len() > start {
            self.area_indices.insert(place, self.areas.len());
            self.areas.push(Area {
                place,
                spots: start..self.all.len(),
                settled: false,
            });
        }
    }
}

/// Takes, again and again, the point of the floor that is farthest from every spot so far.
fn cover(
    floor: &Floor,
    marked: &[Vec3],
    spacing: f32,
    belongs: impl Fn(Vec3) -> bool,
) -> Vec<Vec3> {
    // Steps of an additive sequence that fills a cube evenly.
    const STEPS: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let count = (floor.area() * 2.0).clamp(16.0, 512.0) as usize;
    let mut samples: Vec<(Vec3, f32)> = (1..=count)
        .map(|index| (STEPS * index as f32).fract())
        .map(|draw| floor.point(draw.x, draw.y, draw.z))
        .filter(|&point| belongs(point))
        .map(|point| (point, f32::INFINITY))
        .collect();
    let mut added = Vec::new();
    if marked.is_empty() {
        added.push(floor.centre());
    }
    let mut farthest_after = |spot: Vec3| {
        for (point, gap) in &mut samples {
            *gap = gap.min(point.distance(spot));
        }
        samples.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let mut farthest = None;
    for &spot in marked.iter().chain(&added) {
        farthest = farthest_after(spot);
    }
    while let Some((point, gap)) = farthest
        && gap > spacing
        && added.len() < MOST_IN_A_ROOM
    {
        added.push(point);
        farthest = farthest_after(point);
    }
    added
}
