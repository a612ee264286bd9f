//! The places in which a hunter looks.

use std::ops::Range;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::SpotPlanner;
use crate::navmesh::{self, NavMesh};
use crate::rooms::{Extent, Floor, Place, Room, RoomGraph, Triangle};

/// The most automatic spots in one room. A larger room gets them farther apart.
const MOST_IN_A_ROOM: usize = 96;
/// The same outside, or in a level with no rooms.
const MOST_OUTSIDE: usize = 256;
/// How many times as far apart the spots of open ground are.
const OUTSIDE_SPREAD: f32 = 2.0;
/// Metres of open floor, around a marker, that are together as likely as its hiding place.
const MARKER_REACH: f32 = 3.0;
/// Metres from the navmesh within which someone stands on it.
pub(super) const FOOTING: f32 = 1.5;
/// Metres above the floor at which a navmesh may lie.
const HIGHEST_FLOAT: f32 = 0.55;
/// Metres beyond an outer door's entry point at which the outside is searched.
const OUTSIDE_REACH: f32 = 3.0;
/// Metres that a spot may be moved to find free floor.
const FARTHEST_SHIFT: f32 = 2.5;
/// Metres towards the middle of its room from which a spot in a wall looks for free floor.
const INWARD: f32 = 1.0;

/// Somewhere that a target might be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchSpot {
    /// The room that it is in.
    pub place: Place,
    /// Where it is, on the floor.
    pub position: Vec3,
    /// Whether the designer marked it as a hiding place, to be checked from close by.
    pub marked: bool,
    /// Where it was before it was moved on to free floor. This names it in saves.
    pub(super) origin: Vec3,
    /// Its part of the chance of a room that nothing is known of.
    pub(super) share: f32,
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
    all: Vec<SearchSpot>,
    pub(super) areas: Vec<Area>,
    area_indices: HashMap<Place, usize>,
    /// Where the level stood when they were last placed.
    placement: Affine3A,
}

impl Spots {
    /// Adds to `markers` until no floor is much more than `spacing` metres from a spot.
    pub fn new(graph: &RoomGraph, markers: &[Vec3], spacing: f32) -> Self {
        SpotPlanner::new(graph, markers, spacing).finish(graph, None, Vec3::ZERO)
    }

    /// As [`Self::new`], and also over the open ground of `mesh` that can be walked to from an
    /// outer door, or from a hunter who stands `at` a point outside.
    pub fn on_navmesh(
        graph: &RoomGraph,
        markers: &[Vec3],
        spacing: f32,
        mesh: &NavMesh,
        at: Vec3,
    ) -> Self {
        SpotPlanner::new(graph, markers, spacing).finish(graph, Some(mesh), at)
    }

    pub(super) fn none(graph: &RoomGraph) -> Self {
        Self {
            placement: graph.placement(),
            ..Self::default()
        }
    }

    /// One hunter's own.
    pub(super) fn copied(&self) -> Self {
        Self {
            all: with_room(self.all.iter().copied()),
            areas: with_room(self.areas.iter().cloned()),
            area_indices: self.area_indices.clone(),
            placement: self.placement,
        }
    }

    pub(super) fn add_room(
        &mut self,
        graph: &RoomGraph,
        room: &Room,
        marked: &[Vec3],
        spacing: f32,
    ) {
        if !room.floor.is_empty() {
            let place = Some(room.id);
            let belongs = |point| graph.room_at(point) == place;
            let automatic = cover(&room.floor, marked, spacing, MOST_IN_A_ROOM, belongs);
            self.add_area(place, marked, &automatic, spacing);
        }
    }

    /// Adds those beyond the outer doors, and over the `grounds`.
    pub(super) fn add_outside(
        &mut self,
        graph: &RoomGraph,
        marked: &[Vec3],
        spacing: f32,
        grounds: &Floor,
    ) {
        let mut automatic: Vec<Vec3> = beyond_doors(graph).collect();
        let spacing = spacing * OUTSIDE_SPREAD;
        if !grounds.is_empty() {
            let belongs = |point| graph.room_at(point).is_none();
            let taken = [marked, &automatic].concat();
            automatic.extend(cover(grounds, &taken, spacing, MOST_OUTSIDE, belongs));
        }
        self.add_area(None, marked, &automatic, spacing);
    }

    /// Those of the outside, after a change within `extent`. What is still outside stays, unless its ground has gone.
    pub(super) fn outside_after(
        &self,
        graph: &RoomGraph,
        extent: Extent,
        markers: &[Vec3],
        spacing: f32,
        mesh: Option<&NavMesh>,
    ) -> Self {
        let (near, spacing) = (
            extent.grown(OUTSIDE_REACH + FOOTING),
            spacing * OUTSIDE_SPREAD,
        );
        let is_outside = |point| graph.room_at(point).is_none();
        let beyond: Vec<Vec3> = beyond_doors(graph)
            .filter(|&point| near.contains(point))
            .collect();
        let stays = |&point: &Vec3| {
            let is_on_ground = || mesh.is_some_and(|mesh| mesh.nearest(point, FOOTING).is_some());
            !near.contains(point) || beyond.contains(&point) || is_outside(point) && is_on_ground()
        };
        let old = |marked| {
            let all = self.all[self.indices_in(None)].iter();
            all.filter(move |spot| spot.marked == marked)
                .map(|spot| spot.origin)
        };
        let mut marked: Vec<Vec3> = old(true)
            .filter(|&point| !extent.grown(FOOTING).contains(point))
            .collect();
        marked.extend(marked_in(graph, None, Some(extent), markers));
        let mut automatic: Vec<Vec3> = old(false).filter(stays).collect();
        let added: Vec<Vec3> = beyond
            .iter()
            .copied()
            .filter(|point| !automatic.contains(point))
            .collect();
        automatic.extend(added);
        if let Some(mesh) = mesh {
            let taken = [marked.as_slice(), &automatic].concat();
            let entries = graph.doors_of(None).map(|door| door.entry_in(None));
            let footholds = (entries.chain(taken.iter().copied()))
                .filter(|&point| near.contains(point))
                .filter_map(|point| mesh.nearest(point, FOOTING));
            let faces = mesh.corners_in(extent.least, extent.most);
            let grounds = reached(graph, mesh, &Vec::from_iter(footholds), faces.into_iter());
            let belongs = |point| extent.contains(point) && is_outside(point);
            // Ground that is new gets a few, even if the outside has its fill.
            let most = MOST_OUTSIDE
                .saturating_sub(taken.len())
                .max(MOST_IN_A_ROOM / 8);
            if !grounds.is_empty() && taken.len() < 2 * MOST_OUTSIDE {
                automatic.extend(cover(&grounds, &taken, spacing, most, belongs));
            }
        }
        let mut spots = Self::none(graph);
        spots.add_area(None, &marked, &automatic, spacing);
        spots
    }

    /// Gives `place` these spots. Gives the range that its old ones had.
    pub(super) fn replace(&mut self, place: Place, new: &[SearchSpot]) -> Range<usize> {
        let end = self.all.len();
        let index = *self.area_indices.entry(place).or_insert_with(|| {
            self.areas.push(Area {
                place,
                spots: end..end,
                settled: false,
            });
            self.areas.len() - 1
        });
        let old = self.areas[index].spots.clone();
        self.all.splice(old.clone(), new.iter().copied());
        for later in &mut self.areas[index + 1..] {
            let start = later.spots.start - old.len() + new.len();
            later.spots = start..start + later.spots.len();
        }
        self.areas[index].spots.end = old.start + new.len();
        self.areas[index].settled = false;
        if new.is_empty() {
            self.areas.remove(index);
            self.area_indices.remove(&place);
            (self.area_indices.values_mut())
                .for_each(|other| *other -= usize::from(*other > index));
        }
        old
    }

    /// Has the spots of `place` moved out of its furniture again, when they are next met.
    pub(super) fn unsettle(&mut self, place: Place) {
        if let Some(index) = self.area_index(place) {
            self.areas[index].settled = false;
        }
    }

    /// Every spot, room by room.
    pub fn all(&self) -> &[SearchSpot] {
        &self.all
    }

    /// Moves the automatic spots of `place` out of its walls and furniture, once. Places are settled
    /// as they are met, which spreads the cost.
    pub fn settle(&mut self, graph: &RoomGraph, place: Place, mesh: &NavMesh) {
        let area = self.area_indices.get(&place).map(|&at| &mut self.areas[at]);
        let Some(area) = area.filter(|area| !area.settled) else {
            return;
        };
        area.settled = true;
        let footholds = footholds_of(graph, mesh, place);
        // A bake leaves islands inside pillars and chests, where nobody can be seen.
        let free_floor = |point: Vec3| {
            let reachable = |&from| mesh.nearest_reachable(from, point, FARTHEST_SHIFT);
            let anywhere = || mesh.nearest(point, FARTHEST_SHIFT);
            let gap = |free: &navmesh::MeshPoint| free.position.distance(point);
            let free = footholds.iter().filter_map(reachable);
            let free = free.min_by(|a, b| gap(a).total_cmp(&gap(b)));
            Some(free.or_else(anywhere)?.position).filter(|&free| graph.room_at(free) == place)
        };
        // The floor runs on under the walls, where the nearest free floor may be next door.
        let middle = place.and_then(|room| graph.centre_of(room));
        for spot in self.all[area.spots.clone()]
            .iter_mut()
            .filter(|spot| !spot.marked)
        {
            let from_inward = || {
                free_floor(
                    spot.origin
                        .move_towards(middle?.with_y(spot.origin.y), INWARD),
                )
            };
            if let Some(free) = free_floor(spot.origin).or_else(from_inward) {
                // A navigation mesh may float above the floor.
                let is_level = (free.y - spot.origin.y).abs() <= HIGHEST_FLOAT;
                spot.position = if is_level {
                    free.with_y(spot.origin.y)
                } else {
                    free
                };
            }
        }
    }

    /// Carries them along with a level that has moved as a whole.
    pub fn follow(&mut self, graph: &RoomGraph) {
        let before = std::mem::replace(&mut self.placement, graph.placement());
        if before != self.placement {
            let motion = self.placement * before.inverse();
            for spot in &mut self.all {
                spot.position = motion.transform_point3(spot.position);
                spot.origin = motion.transform_point3(spot.origin);
            }
        }
    }

    pub(super) fn area_index(&self, place: Place) -> Option<usize> {
        self.area_indices.get(&place).copied()
    }

    pub(super) fn indices_in(&self, place: Place) -> Range<usize> {
        self.area_index(place)
            .map_or(0..0, |at| self.areas[at].spots.clone())
    }

    fn add_area(&mut self, place: Place, marked: &[Vec3], automatic: &[Vec3], spacing: f32) {
        let start = self.all.len();
        let weight = (MARKER_REACH / spacing).clamp(1.0, MARKER_REACH).powi(2);
        let whole = marked.len() as f32 * weight + automatic.len() as f32;
        for (points, marked, weight) in [(marked, true, weight), (automatic, false, 1.0)] {
            let spot = |&position| SearchSpot {
                place,
                position,
                marked,
                origin: position,
                share: weight / whole,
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

/// Leaves space for more, so that a room which is streamed in does not have them all moved.
pub(super) fn with_room<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::with_capacity(items.len() + items.len() / 8);
    all.extend(items);
    all
}

pub(super) fn by_place(graph: &RoomGraph, markers: &[Vec3]) -> HashMap<Place, Vec<Vec3>> {
    let mut marked: HashMap<Place, Vec<Vec3>> = HashMap::default();
    for &marker in markers.iter().filter(|marker| marker.is_finite()) {
        marked
            .entry(graph.room_at(marker))
            .or_default()
            .push(marker);
    }
    marked
}

/// The `markers` of `place` that are in or beside `extent`.
pub(super) fn marked_in(
    graph: &RoomGraph,
    place: Place,
    extent: Option<Extent>,
    markers: &[Vec3],
) -> Vec<Vec3> {
    let is_near = |marker| extent.is_some_and(|extent| extent.grown(FOOTING).contains(marker));
    (markers.iter().copied())
        .filter(|&marker| is_near(marker) && graph.room_at(marker) == place)
        .collect()
}

fn beyond_doors(graph: &RoomGraph) -> impl Iterator<Item = Vec3> {
    (graph.doors_of(None))
        .filter(|door| !door.is_open_way())
        .map(|door| {
            let entry = door.entry_in(None);
            entry + door.doorway.side_of(entry) * OUTSIDE_REACH
        })
        .filter(|&point| graph.room_at(point).is_none())
}

/// The ground outside that can be walked to from an outer door, or from where a hunter has his `stand`.
pub(super) fn open_ground(
    graph: &RoomGraph,
    mesh: &NavMesh,
    stand: Option<navmesh::MeshPoint>,
) -> Floor {
    let mut footholds = footholds_of(graph, mesh, None);
    footholds.extend(stand);
    reached(graph, mesh, &footholds, mesh.faces().map(|face| face.0))
}

/// Those of `faces` that are outside, and can be walked to from any of the `footholds`.
fn reached(
    graph: &RoomGraph,
    mesh: &NavMesh,
    footholds: &[navmesh::MeshPoint],
    faces: impl Iterator<Item = Triangle>,
) -> Floor {
    let is_open_ground = |corners: &Triangle| {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        let is_reached =
            |&from: &navmesh::MeshPoint| mesh.nearest_reachable(from, middle, 0.01).is_some();
        !footholds.is_empty() && graph.room_at(middle).is_none() && footholds.iter().any(is_reached)
    };
    let mut grounds = Floor::default();
    grounds.add_tops(&Vec::from_iter(faces.filter(is_open_ground)), 0.0);
    grounds
}

/// Where one stands on coming into `place`.
fn footholds_of(graph: &RoomGraph, mesh: &NavMesh, place: Place) -> Vec<navmesh::MeshPoint> {
    (graph.doors_of(place))
        .filter_map(|door| mesh.nearest(door.entry_in(place), FOOTING))
        .collect()
}

/// Takes, again and again, the point of the floor that is farthest from every spot so far.
fn cover(
    floor: &Floor,
    marked: &[Vec3],
    spacing: f32,
    most: usize,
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
        && added.len() < most
    {
        added.push(point);
        farthest = farthest_after(point);
    }
    added
}
