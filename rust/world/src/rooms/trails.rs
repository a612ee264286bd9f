//! Ways over floor that a bake has left out, as it does narrow stairs and landings. Only Prowl's
//! own paths take them: the navmesh stays as the designer made it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::RoomGraph;
use super::survey::Zones;

/// Metres from a trail or the navmesh within which a point is on it.
const NEAR: f32 = 1.2;
/// Metres from a door's entry point to the floor that is found for it.
const UNDERFOOT: f32 = 0.35;
/// Metres by which a path may cut the bends of a trail.
const TOLERANCE: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    pub points: Vec<Vec3>,
    pub neighbours: Vec<SmallVec<[usize; 2]>>,
    /// Each point at which a trail meets the navmesh, and the zone there.
    pub heads: Vec<(usize, usize)>,
    /// The entry points that are off the navmesh, yet have floor and are cut off from nothing in their room.
    pub footholds: Vec<Vec3>,
    /// The navmesh, if there are any trails.
    pub zones: Option<Arc<Zones>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Zone(usize),
    Trail(usize),
}

impl Trails {
    pub fn add(&mut self, position: Vec3) -> usize {
        self.points.push(position);
        self.neighbours.push(SmallVec::new());
        self.points.len() - 1
    }

    pub fn connect(&mut self, one: usize, other: usize) {
        self.neighbours[one].push(other);
        self.neighbours[other].push(one);
    }

    pub fn nearest(&self, point: Vec3, within: f32) -> Option<usize> {
        let distance = |&at: &usize| self.points[at].distance_squared(point);
        (0..self.points.len())
            .filter(|at| distance(at) <= within * within)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn locate(&self, point: Vec3) -> Option<Whereabouts> {
        let zones = self.zones.as_ref()?;
        let spot = zones.mesh.nearest(point, NEAR);
        // A navmesh follows the floor's height only roughly.
        let gap = spot.map_or(NEAR, |spot| (spot.position - point).with_y(0.0).length());
        let trail = self.nearest(point, NEAR).filter(|&at| {
            (self.points[at] - point).with_y(0.0).length() < gap && !self.neighbours[at].is_empty()
        });
        (trail.map(Whereabouts::Trail)).or(spot.map(|spot| Whereabouts::Zone(zones.at(spot))))
    }

    /// The points at `whereabouts` by which one joins or leaves the trails.
    fn gates(&self, whereabouts: Whereabouts) -> Vec<usize> {
        match whereabouts {
            Whereabouts::Trail(point) => vec![point],
            Whereabouts::Zone(zone) => {
                let heads = self.heads.iter().filter(|head| head.1 == zone);
                heads.map(|head| head.0).collect()
            }
        }
    }

    /// The points of the shortest way, which crosses the navmesh between those that are not neighbours.
    fn route(
        &self,
        (from, start): (Vec3, Whereabouts),
        (to, end): (Vec3, Whereabouts),
    ) -> Option<Vec<usize>> {
        let centimetres = |at: usize, other: Vec3| (self.points[at].distance(other) * 100.0) as u64;
        let offer = |at| Reverse((centimetres(at, from), at, None));
        let mut frontier: BinaryHeap<_> = self.gates(start).into_iter().map(offer).collect();
        let mut reached: Vec<Option<(u64, Option<usize>)>> = vec![None; self.points.len()];
        while let Some(Reverse((cost, at, before))) = frontier.pop() {
            if reached[at].is_some() {
                continue;
            }
            reached[at] = Some((cost, before));
            let zone = self.heads.iter().find(|head| head.0 == at);
            let across = zone.map(|head| self.gates(Whereabouts::Zone(head.1)));
            for next in self.neighbours[at]
                .iter()
                .copied()
                .chain(across.unwrap_or_default())
            {
                frontier.push(Reverse((
                    cost + centimetres(next, self.points[at]),
                    next,
                    Some(at),
                )));
            }
        }
        let totals = self.gates(end).into_iter();
        let (_, last) = totals
            .filter_map(|at| Some((reached[at]?.0 + centimetres(at, to), at)))
            .min()?;
        let mut route: Vec<usize> =
            std::iter::successors(Some(last), |&at| reached[at]?.1).collect();
        route.reverse();
        Some(route)
    }
}

impl RoomGraph {
    pub(crate) fn has_trails(&self) -> bool {
        self.trails.zones.is_some()
    }

    /// Whether the survey found floor at `point` that the navmesh lacks: by a trail, or at a door
    /// that needs none, such as a cupboard's.
    pub fn is_on_found_floor(&self, point: Vec3) -> bool {
        let point = self.placement().inverse().transform_point3(point);
        matches!(self.trails.locate(point), Some(Whereabouts::Trail(_)))
            || (self.trails.footholds.iter()).any(|foothold| foothold.distance(point) < UNDERFOOT)
    }

    /// A path by way of trails, if it takes any to get from one point to the other without a door.
    /// `find` gives the parts that are on the navmesh.
    pub fn path_by_trails(
        &self,
        from: Vec3,
        to: Vec3,
        mut find: impl FnMut(Vec3, Vec3) -> Vec<Vec3>,
    ) -> Option<Vec<Vec3>> {
        let trails = self.has_trails().then_some(&self.trails)?;
        let (placement, back) = (self.placement(), self.placement().inverse());
        let [start, end] = [from, to].map(|point| {
            let point = back.transform_point3(point);
            Some((point, trails.locate(point)?))
        });
        let (start, end) = (start?, end?);
        let is_on_mesh = |whereabouts| matches!(whereabouts, Whereabouts::Zone(_));
        if is_on_mesh(start.1) && start.1 == end.1 {
            return None;
        }
        let route = trails.route(start, end)?;
        let at = |point: usize| placement.transform_point3(trails.points[point]);
        let (mut path, mut may_find) = (vec![from], is_on_mesh(start.1));
        for stretch in route.chunk_by(|&a, b| trails.neighbours[a].contains(b)) {
            if std::mem::replace(&mut may_find, true) {
                path.extend(find(path[path.len() - 1], at(stretch[0])));
                path.push(at(stretch[0]));
            }
            path.extend(bends(&Vec::from_iter(stretch.iter().copied().map(at))));
        }
        if is_on_mesh(end.1) {
            path.extend(find(path[path.len() - 1], to));
        }
        path.dedup();
        Some(path)
    }
}

/// The points of `line` at which it turns, and its last.
fn bends(line: &[Vec3]) -> Vec<Vec3> {
    let (mut kept, mut start) = (Vec::new(), 0);
    for end in 2..line.len() {
        let along = (line[end] - line[start]).with_y(0.0).normalize_or_zero();
        let strays = |point: &Vec3| (*point - line[start]).cross(along).y.abs() > TOLERANCE;
        let slope = |point: Vec3| {
            let share = (point - line[start]).dot(along) / (line[end] - line[start]).dot(along);
            (point.y - line[start].lerp(line[end], share).y).abs() > 4.0 * TOLERANCE
        };
        if line[start..end]
            .iter()
            .any(|point| strays(point) || slope(*point))
        {
            start = end - 1;
            kept.push(line[start]);
        }
    }
    kept.extend(line.last());
    kept
}
