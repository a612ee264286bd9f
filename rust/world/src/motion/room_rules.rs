//! Keeps paths out of doorways. A navmesh knows nothing of doors, so its shortest way across a
//! U-shaped room may lead through the room next door, or through one that is forbidden.

use glam::{Vec3, Vec3Swizzles};

use super::path::length;
use crate::bulk::Bulk;
use crate::rooms::{Access, Door, DoorKind, Doorway, Place, RoomGraph, Stop, Traveller};

/// How many points of a room are tried as a way round.
const TRIES: u8 = 16;
/// Metres from its goal at which a path over a navmesh may end.
const ARRIVAL: f32 = 0.7;
/// Metres between the points of a path whose rooms are looked up.
const STRIDE: f32 = 0.2;
/// Metres before a forbidden room's open border at which a path stops.
const STAND_OFF: f32 = 0.6;
/// The openness below which a door has no room for a body.
const AJAR: f32 = 0.7;

/// What a body may take of one frame's `step`. Leaves that swing are not solid, so it stops at them
/// by itself. It is then in their way, and they open for it.
pub fn wait_for_leaves(graph: &RoomGraph, bulk: &Bulk, step: Vec3) -> Vec3 {
    let doors = graph.doors_near(bulk.feet, bulk.feet + step);
    let swinging = doors.filter(|door| door.openness < AJAR && !is_shut(door));
    swinging.fold(step, |step, Door { doorway, .. }| {
        if !doorway.contains(bulk.feet, bulk.radius + step.length()) {
            return step;
        }
        let back = doorway.side_of(bulk.feet);
        let free = (doorway.depth_of(bulk.feet).abs() - bulk.radius).max(0.0);
        step + back * (-step.dot(back) - free).max(0.0)
    })
}

/// Mends `path`, which leads from `from` towards `to`. Where the best way has no door it passes no
/// doorway. Otherwise it passes none that `traveller` may not use, nor a shut one if open ones would
/// do. It enters no forbidden room. It goes round, by paths from `find`, or stops short. Where the
/// navmesh has a gap, it takes the building's trails.
pub fn keep_to_rooms(
    graph: &RoomGraph,
    traveller: &Traveller,
    (from, to): (Vec3, Vec3),
    path: Vec<Vec3>,
    mut find: impl FnMut(Vec3, Vec3) -> Vec<Vec3>,
) -> Vec<Vec3> {
    let ends = [graph.stop_at(from), graph.stop_at(to)];
    let rules = Rules {
        graph,
        traveller,
        ends,
        is_walk: graph.is_walk(ends[0], ends[1], traveller),
    };
    let path = rules.complete(path, &mut find);
    let fault = rules.first_fault(&path);
    // Trails are tried only as far as the next door, so a way with doors is put together here.
    let lacks_trail = graph.has_trails() && !rules.is_walk && !rules.arrives(&path);
    let is_wrong = fault.is_some() || lacks_trail || rules.meets_shut_door(&path);
    let end = path.last().filter(|_| is_wrong);
    let round = end.and_then(|&end| rules.way_round(end, fault.is_some(), &mut find));
    round.unwrap_or_else(|| match fault {
        Some((leg, stop)) => path[..=leg].iter().copied().chain([stop]).collect(),
        None => path,
    })
}

/// Gives the path over the navmesh between two points.
type Find<'a> = &'a mut dyn FnMut(Vec3, Vec3) -> Vec<Vec3>;

fn is_shut(door: &Door) -> bool {
    door.openness == 0.0
}

fn doors_crossed<'a>(
    graph: &'a RoomGraph,
    leg: &[Vec3],
) -> impl Iterator<Item = &'a Door> + use<'a> {
    let (from, to) = (leg[0], leg[1]);
    (graph.doors_near(from, to))
        .filter(move |door| door.is_linked() && door.doorway.is_crossed_by(from, to))
}

/// Where a path may go.
struct Rules<'a> {
    graph: &'a RoomGraph,
    traveller: &'a Traveller,
    ends: [Stop; 2],
    /// Whether it has no need of a door.
    is_walk: bool,
}

impl Rules<'_> {
    fn arrives(&self, path: &[Vec3]) -> bool {
        (path.last()).is_none_or(|end| end.distance(self.ends[1].position) < ARRIVAL)
    }

    fn meets_shut_door(&self, path: &[Vec3]) -> bool {
        (path.windows(2)).any(|leg| doors_crossed(self.graph, leg).any(is_shut))
    }

    /// Makes up for the gaps in the navmesh that gave `path`.
    fn complete(&self, mut path: Vec<Vec3>, find: Find) -> Vec<Vec3> {
        let [from, to] = self.ends.map(|end| end.position);
        let is_off_mesh = (path.first()).is_some_and(|start| start.xz().distance(from.xz()) > 0.1);
        if self.graph.has_trails()
            && (is_off_mesh || !self.arrives(&path) || self.first_fault(&path).is_some())
        {
            path = self.graph.path_by_trails(from, to, find).unwrap_or(path);
        }
        // The navmesh that is nearest to a point in a doorway may be on the other side of it.
        for end in [from, to] {
            if let Some(door) = self.graph.door_around(end)
                && path
                    .first()
                    .is_some_and(|&first| door.place_near(first) != door.place_near(end))
                && let Some(leg) = path
                    .windows(2)
                    .position(|leg| door.doorway.is_crossed_by(leg[0], leg[1]))
            {
                path.splice(..=leg, [end]);
            }
            path.reverse();
        }
        path
    }

    /// A way that breaks no rule, passes no shut door, and gets as near to the goal as `end` is.
    fn way_round(&self, end: Vec3, is_needed: bool, find: Find) -> Option<Vec<Vec3>> {
        let (graph, [from, to]) = (self.graph, self.ends);
        let mut by_way_of = |waypoints: &[Vec3]| {
            let mut way = Vec::new();
            for &next in waypoints.iter().chain([&to.position]) {
                let start = way.last().copied().unwrap_or(from.position);
                let leg = (graph.path_by_trails(start, next, &mut *find))
                    .unwrap_or_else(|| find(start, next));
                way.extend(Some(leg).filter(|leg| !leg.is_empty())?);
            }
            let shortfall = way.last()?.distance(to.position) - end.distance(to.position);
            let is_right = self.first_fault(&way).is_none() && !self.meets_shut_door(&way);
            (shortfall < ARRIVAL && is_right).then_some(way)
        };
        let is_wanted = |door: &Door| door.is_open_way() || !self.is_walk && !is_shut(door);
        let route = graph.ways(from, to, self.traveller, is_wanted);
        if let Some(route) = route.filter(|route| !route.is_empty()) {
            // The near entry points come second, as the body may be past the first of them already.
            let far: Vec<Vec3> = route
                .iter()
                .map(|&(door, into)| door.entry_in(into))
                .collect();
            let both = route.iter().flat_map(|&(door, into)| {
                [door.other_side(into), into].map(|place| door.entry_in(place))
            });
            if let Some(way) = by_way_of(&far).or_else(|| by_way_of(&Vec::from_iter(both))) {
                return Some(way);
            }
        }
        let tries = if self.is_walk && is_needed { TRIES } else { 0 };
        (0..tries)
            .filter_map(|attempt| by_way_of(&[waypoint_in(graph, from.place, attempt)]))
            .min_by(|a, b| length(a).total_cmp(&length(b)))
    }

    /// The last waypoint of `path` that may be kept, and where to stop after it.
    fn first_fault(&self, path: &[Vec3]) -> Option<(usize, Vec3)> {
        let door = path.windows(2).enumerate().find_map(|(index, leg)| {
            let door = self.forbidden_door(leg)?;
            let entry = door.entry_near(leg[0]);
            // From the threshold, a wide turn or a new path would take the body through.
            let depth = door.doorway.depth_of(entry).abs();
            let is_clear = |&point: &Vec3| !door.doorway.contains(point, depth);
            let last = path[..=index].iter().rposition(is_clear);
            Some((last.unwrap_or(0), entry))
        });
        let allowed = door.map_or(path, |(index, _)| &path[..=index]);
        self.trespass(allowed).or(door)
    }

    /// The first door on `leg` that may not be passed.
    fn forbidden_door(&self, leg: &[Vec3]) -> Option<&Door> {
        let is_forbidden = |door: &&Door| {
            let stands_in = |end: &Stop| door.doorway.contains(end.position, Doorway::REACH);
            let access = self
                .graph
                .access(door, door.place_near(leg[0]), self.traveller);
            access != Access::Free || self.is_walk && !self.ends.iter().any(stands_in)
        };
        let distance = |door: &&Door| door.doorway.centre.distance(leg[0]);
        (doors_crossed(self.graph, leg).filter(is_forbidden))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Where `path` must stop, if it enters a forbidden room by an open way.
    fn trespass(&self, path: &[Vec3]) -> Option<(usize, Vec3)> {
        let Self {
            graph, traveller, ..
        } = *self;
        let start = self.ends[0].place;
        let is_forbidden = |place| graph.admission(start, place, traveller) != Access::Free;
        let borders: Vec<&Door> = (graph.open_ways())
            .filter(|way| is_forbidden(way.front) != is_forbidden(way.back))
            .collect();
        if borders.is_empty() {
            return None;
        }
        let mut passed: Vec<(usize, Vec3)> = Vec::new();
        for (index, leg) in path.windows(2).enumerate() {
            let strides = (leg[0].distance(leg[1]) / STRIDE).ceil().clamp(1.0, 4096.0) as u16;
            for stride in 0..=strides {
                let point = leg[0].lerp(leg[1], f32::from(stride) / f32::from(strides));
                let place = graph.room_at(point);
                let distance = |way: &&&Door| way.doorway.centre.distance(point);
                let near = borders
                    .iter()
                    .filter(|way| is_forbidden(place) && way.touches(place));
                match near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                    Some(way) if way.kind == DoorKind::Link => return Some((index, leg[0])),
                    Some(_) => {
                        let stop = passed
                            .iter()
                            .rfind(|(_, at)| at.distance(point) >= STAND_OFF);
                        return Some(stop.copied().unwrap_or((0, path[0])));
                    }
                    None => passed.push((index, point)),
                }
            }
        }
        None
    }
}

/// Points spread over a room's floor, or round the building for the outside.
fn waypoint_in(graph: &RoomGraph, place: Place, attempt: u8) -> Vec3 {
    let share = (f32::from(attempt) + 0.5) / f32::from(TRIES);
    if let Some(room) = place.and_then(|id| graph.room(id)) {
        return room
            .floor
            .point(share, (share * 7.0).fract(), (share * 11.0).fract());
    }
    let corners = || {
        graph
            .rooms()
            .iter()
            .flat_map(|room| room.floor.triangles())
            .flatten()
    };
    let least = corners().reduce(Vec3::min).unwrap_or_default();
    let greatest = corners()
        .reduce(Vec3::max)
        .unwrap_or_default()
        .with_y(least.y);
    let (sin, cos) = (share * std::f32::consts::TAU).sin_cos();
    let to_edge = Vec3::new(cos, 0.0, sin) / cos.abs().max(sin.abs());
    least.midpoint(greatest) + to_edge * ((greatest - least) / 2.0 + 2.0)
}
