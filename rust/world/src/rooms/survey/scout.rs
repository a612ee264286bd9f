//! Finds [`Trails`] by feeling over the level's floors, where rooms and doors need a way that the
//! navmesh lacks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use glam::{IVec3, Vec3};

use super::zones::{Sets, Zones};
use super::{Doorsteps, passes_door};
use crate::rooms::trails::Trails;
use crate::rooms::{Place, RoomGraph};

/// Metres between the points that are tried.
const PITCH: f32 = 0.1;
/// Metres that the floor may rise or fall from one to the next.
const STEP: f32 = 0.33;
/// Metres by which the navmesh may be above or below the floor.
const ROUGHNESS: f32 = 0.6;
/// How many times as far one would go on the navmesh, to save walking off it.
const OFF_MESH_COST: u32 = 4;
/// The most points in one search, and in all of them: 1,500 and 4,000 square metres.
const MOST_POINTS: [usize; 2] = [150_000, 400_000];
/// Points to each side of a trail among which it takes the middle.
const BERTH: u8 = 3;
/// Metres from the middle of a foot to its toe. It lies askew, so as to span a crack along either axis.
const TOE: Vec3 = Vec3::new(0.04, 0.0, 0.03);

/// The level's solid geometry.
pub trait Terrain {
    /// The floor within `reach` metres above or below `point`, if a slim body could stand there.
    fn stand(&mut self, point: Vec3, reach: f32) -> Option<Vec3>;
}

/// Somewhere that must be joined to the rest: a room's floor, or one side of a door.
#[derive(Clone, Copy)]
struct Terminal {
    place: Place,
    position: Vec3,
    /// Its zone, or if it is off the navmesh, a number of its own.
    ground: usize,
    /// The same, as it would be with no links.
    piece: usize,
}

/// A point of a way that is being searched for.
#[derive(Clone, Copy)]
struct Point {
    position: Vec3,
    surface: Surface,
    before: Option<usize>,
}

/// What a point lies on.
#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Zone(usize),
    /// The index of a point of a trail.
    Trail(usize),
    Floor,
}

pub(super) struct Scout<'a> {
    graph: &'a RoomGraph,
    zones: &'a Zones,
    terrain: &'a mut dyn Terrain,
    terminals: Vec<Terminal>,
    /// The ground that is joined without a door, and that which is joined at all.
    walked: Sets,
    travelled: Sets,
    /// The pieces that doors join.
    unlinked: Sets,
    trails: Trails,
    /// The ground that each point of a trail is joined to.
    trail_grounds: Vec<usize>,
    points_left: usize,
}

impl<'a> Scout<'a> {
    /// `doorsteps` are those of each door of `graph`, and `owners` those of each cell.
    pub fn explore(
        graph: &'a RoomGraph,
        zones: &'a Zones,
        doorsteps: impl Iterator<Item = Doorsteps>,
        owners: &[Option<Place>],
        terrain: &'a mut dyn Terrain,
    ) -> Trails {
        let grounds = Sets::new(owners.len() + 2 * graph.doors().len());
        let mut scout = Self {
            graph,
            zones,
            terrain,
            terminals: Vec::new(),
            walked: grounds.clone(),
            travelled: grounds.clone(),
            unlinked: grounds,
            trails: Trails::default(),
            trail_grounds: Vec::new(),
            points_left: MOST_POINTS[1],
        };
        scout.note_doors(doorsteps);
        scout.note_floors(owners);
        scout.join_all();
        scout.note_footholds();
        scout.trails
    }

    fn note_doors(&mut self, doorsteps: impl Iterator<Item = Doorsteps>) {
        for (door, doorsteps) in self.graph.doors().iter().zip(doorsteps) {
            let first = self.terminals.len();
            for (place, entry) in [door.front, door.back].into_iter().zip(doorsteps.entries) {
                let (position, ground, piece) = if let Some(spot) = self.zones.spot_over(entry) {
                    let piece = self.zones.pieces[self.zones.cell_at(spot)];
                    (spot.position, self.zones.at(spot), piece)
                } else if let Some(position) = self.stand(entry, STEP) {
                    let ground = self.zones.of_cells.len() + self.terminals.len();
                    self.add_point(position, ground);
                    (position, ground, ground)
                } else {
                    continue;
                };
                self.terminals.push(Terminal {
                    place,
                    position,
                    ground,
                    piece,
                });
            }
            if let [front, back] = self.terminals[first..] {
                self.travelled.merge(front.ground, back.ground);
                self.unlinked.merge(front.piece, back.piece);
            }
        }
    }

    /// Each room's floor is the zone that has most of it.
    fn note_floors(&mut self, owners: &[Option<Place>]) {
        let mut shares: HashMap<Place, Vec<(usize, f32, usize)>> = HashMap::default();
        let cells = self.zones.cells.all.iter().zip(&self.zones.of_cells);
        for (index, ((cell, &zone), owner)) in cells.zip(owners).enumerate() {
            let Some(place) = owner.filter(|_| cell.marking.is_on_floor()) else {
                continue;
            };
            let shares = shares.entry(place).or_default();
            match shares.iter_mut().find(|share| share.0 == zone) {
                Some(share) => share.1 += cell.area(),
                None => shares.push((zone, cell.area(), index)),
            }
        }
        for place in self.graph.rooms().iter().map(|room| Some(room.id)) {
            let shares = shares.get(&place).into_iter().flatten();
            if let Some(&(ground, _, cell)) = shares.max_by(|a, b| a.1.total_cmp(&b.1)) {
                self.terminals.push(Terminal {
                    place,
                    position: self.zones.cells.all[cell].centre(),
                    ground,
                    piece: self.zones.pieces[cell],
                });
            }
        }
    }

    /// Joins up each room, then each part of the building to the largest, and then the parts that
    /// only links join, lest a ladder outside be taken for the only way upstairs.
    fn join_all(&mut self) {
        let (mut terminals, mut tried) = (self.terminals.clone(), HashSet::default());
        terminals.sort_by_key(|terminal| terminal.place);
        let mut linked = self.travelled.clone();
        for room in terminals.chunk_by(|a, b| a.place == b.place) {
            for own in room.iter().filter(|terminal| terminal.place.is_some()) {
                while room.iter().any(|other| self.is_apart(own, other))
                    && !tried.contains(&self.walked.of(own.ground))
                {
                    if !self.join(own, |_, _| true) {
                        tried.insert(self.walked.of(own.ground));
                    }
                }
            }
        }
        let largest = commonest(terminals.iter().map(|at| self.travelled.of(at.ground)));
        for own in &terminals {
            while self.travelled.of(own.ground) != self.travelled.of(largest)
                && !tried.contains(&self.walked.of(own.ground))
            {
                if !self.join(own, |scout, other| {
                    scout.travelled.of(other.ground) != scout.travelled.of(own.ground)
                }) {
                    tried.insert(self.walked.of(own.ground));
                }
            }
        }
        let largest = commonest(terminals.iter().map(|at| self.unlinked.of(at.piece)));
        for own in terminals.iter().filter(|terminal| terminal.place.is_some()) {
            while self.unlinked.of(own.piece) != largest
                && !tried.contains(&self.walked.of(own.ground))
            {
                if !self.join(own, |scout, other| {
                    linked.of(other.ground) == linked.of(own.ground)
                        && scout.unlinked.of(other.piece) != scout.unlinked.of(own.piece)
                }) {
                    tried.insert(self.walked.of(own.ground));
                }
            }
        }
    }

    fn note_footholds(&mut self) {
        let terminals = self.terminals.clone();
        for own in (terminals.iter()).filter(|at| at.ground >= self.zones.of_cells.len()) {
            let mut room = terminals.iter().filter(|other| other.place == own.place);
            if !room.any(|other| self.is_apart(own, other)) {
                self.trails.footholds.push(own.position);
            }
        }
    }

    fn is_apart(&mut self, one: &Terminal, other: &Terminal) -> bool {
        self.walked.of(one.ground) != self.walked.of(other.ground)
    }

    /// Lays trails from `own` to the nearest terminal that is apart from it and `is_wanted`.
    fn join(
        &mut self,
        own: &Terminal,
        mut is_wanted: impl FnMut(&mut Self, &Terminal) -> bool,
    ) -> bool {
        let mut wanted = HashSet::default();
        for index in 0..self.terminals.len() {
            let other = self.terminals[index];
            if self.is_apart(own, &other) && is_wanted(self, &other) {
                wanted.insert(self.walked.of(other.ground));
            }
        }
        if wanted.is_empty() {
            return false;
        }
        let Some(way) = self.search(own, &wanted) else {
            return false;
        };
        let known: Vec<usize> = (0..way.len())
            .filter(|&at| way[at].surface != Surface::Floor)
            .collect();
        for stretch in known.windows(2) {
            self.lay(&way[stretch[0]..=stretch[1]]);
        }
        self.ground_of(way[0].surface)
            .is_some_and(|end| end == self.walked.of(own.ground))
    }

    fn ground_of(&mut self, surface: Surface) -> Option<usize> {
        match surface {
            Surface::Zone(zone) => Some(self.walked.of(zone)),
            Surface::Trail(point) => Some(self.walked.of(self.trail_grounds[point])),
            Surface::Floor => None,
        }
    }

    /// The cheapest way from `own` to `wanted` ground that passes no door, from its end back.
    fn search(&mut self, own: &Terminal, wanted: &HashSet<usize>) -> Option<Vec<Point>> {
        let key = |position: Vec3| {
            let offset = position - own.position;
            (offset / Vec3::new(PITCH, 1.0, PITCH)).round().as_ivec3()
        };
        let mut points = vec![self.point_near(own.position, STEP, None)?];
        let mut seen = HashSet::from_iter([IVec3::ZERO]);
        let mut frontier = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((cost, index))) = frontier.pop() {
            let here: Point = points[index];
            if self
                .ground_of(here.surface)
                .is_some_and(|ground| wanted.contains(&ground))
            {
                let back = std::iter::successors(Some(here), |point| Some(points[point.before?]));
                return Some(back.collect());
            }
            self.points_left = self
                .points_left
                .checked_sub(1)
                .filter(|_| points.len() < MOST_POINTS[0])?;
            let reach = if matches!(here.surface, Surface::Zone(_)) {
                ROUGHNESS
            } else {
                STEP
            };
            for (x, z) in [
                (1, 0),
                (0, 1),
                (-1, 0),
                (0, -1),
                (1, 1),
                (1, -1),
                (-1, 1),
                (-1, -1),
            ] {
                let column = (key(here.position) + IVec3::new(x, 0, z)).as_vec3();
                let ahead = (own.position + column * PITCH).with_y(here.position.y);
                if seen.contains(&key(ahead)) || passes_door(self.graph, here.position, ahead) {
                    continue;
                }
                let next = self.point_near(ahead, reach, Some(index));
                if let Some(next) = next.filter(|next| seen.insert(key(next.position))) {
                    let length = if x * z == 0 { 10 } else { 14 };
                    let rate = if next.surface == Surface::Floor {
                        OFF_MESH_COST
                    } else {
                        1
                    };
                    frontier.push(Reverse((cost + length * rate, points.len())));
                    points.push(next);
                }
            }
        }
        None
    }

    /// The floor under a foot at `point`. The terrain is felt at a mere point, which may fall into
    /// the seam between two steps, or meet the edge of one.
    fn stand(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.terrain.stand(point, reach).or_else(|| {
            let toe = self.terrain.stand(point + TOE, reach)?;
            let heel = self.terrain.stand(point - TOE, reach)?;
            Some(point.with_y(toe.y.max(heel.y)))
        })
    }

    fn point_near(&mut self, point: Vec3, reach: f32, before: Option<usize>) -> Option<Point> {
        let (position, surface) = if let Some(spot) = self.zones.mesh.spot_over(point, ROUGHNESS) {
            (spot.position, Surface::Zone(self.zones.at(spot)))
        } else {
            let position = self.stand(point, reach)?;
            let trail = self.trails.nearest(position, 1.5 * PITCH);
            (position, trail.map_or(Surface::Floor, Surface::Trail))
        };
        Some(Point {
            position,
            surface,
            before,
        })
    }

    /// Makes a trail of a `stretch` of bare floor, unless its ends are joined already.
    fn lay(&mut self, stretch: &[Point]) {
        let ends = [stretch[0], stretch[stretch.len() - 1]];
        let [Some(start), Some(end)] = ends.map(|end| self.ground_of(end.surface)) else {
            return;
        };
        if start == end {
            return;
        }
        let [mut last, finish] = ends.map(|end| match end.surface {
            Surface::Trail(point) => point,
            surface => {
                let point = self.add_point(end.position, start);
                if let Surface::Zone(zone) = surface {
                    self.trails.heads.push((point, zone));
                }
                point
            }
        });
        let middles: Vec<Vec3> = (0..stretch.len())
            .map(|at| self.middle(stretch, at))
            .collect();
        for three in middles.windows(3) {
            let point = self.add_point(three.iter().sum::<Vec3>() / 3.0, start);
            self.trails
                .connect(std::mem::replace(&mut last, point), point);
        }
        self.trails.connect(last, finish);
        self.walked.merge(start, end);
        self.travelled.merge(start, end);
    }

    /// A point of `stretch`, moved sideways from the wall or the edge that the shortest way hugs.
    fn middle(&mut self, stretch: &[Point], at: usize) -> Vec3 {
        let around = [at.saturating_sub(3), (at + 3).min(stretch.len() - 1)];
        let along = stretch[around[1]].position - stretch[around[0]].position;
        let point = stretch[at].position;
        let side = Vec3::Y.cross(along).normalize_or_zero() * PITCH;
        let [left, right] = [side, -side].map(|side| {
            let is_free = |&n: &u8| self.stand(point + side * f32::from(n), STEP).is_some();
            (1..=2 * BERTH).take_while(is_free).count() as f32
        });
        point + side * (left - right) / 2.0
    }

    fn add_point(&mut self, position: Vec3, ground: usize) -> usize {
        self.trail_grounds.push(ground);
        self.trails.add(position)
    }
}

/// The part that is named most often, and of several, the last.
fn commonest(parts: impl Iterator<Item = usize>) -> usize {
    let (parts, mut counts) = (Vec::from_iter(parts), HashMap::<usize, usize>::default());
    for &part in &parts {
        *counts.entry(part).or_default() += 1;
    }
    let commonest = parts.into_iter().max_by_key(|part| counts[part]);
    commonest.unwrap_or_default()
}
