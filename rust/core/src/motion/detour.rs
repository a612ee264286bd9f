//! Keeps paths out of doorways. A navmesh knows nothing of doors, so its shortest way across a
//! U-shaped room may lead through the room next door, or through one that is forbidden.

use glam::{Vec3, Vec3Swizzles};

use super::path::length;
use crate::rooms::{Access, Door, DoorKind, Doorway, Place, RoomGraph, Stop, Traveller};

/// How many points of a room are tried as a way round.
const TRIES: u8 = 16;
/// Metres between the points of a path whose rooms are looked up.
const STRIDE: f32 = 0.2;
/// Metres before a forbidden room's open border at which a path stops.
const STAND_OFF: f32 = 0.6;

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
    let (from, to) = (graph.stop_at(from), graph.stop_at(to));
    let rules = Rules {
        graph,
        traveller,
        ends: [from, to],
        is_walk: graph.is_walk(from, to, traveller),
    };
    let arrives = |path: &[Vec3]| {
        path.last()
            .is_none_or(|end| end.distance(to.position) < 0.7)
    };
    let by_trails = graph.path_by_trails(from.position, to.position, &mut find);
    let is_off_mesh = path
        .first()
        .is_some_and(|start| start.xz().distance(from.position.xz()) > 0.1);
    let path = match by_trails {
        Some(way) if is_off_mesh || !arrives(&path) || rules.first_fault(&path).is_some() => way,
        _ => path,
    };
    let mut find = |from, to| {
        graph
            .path_by_trails(from, to, &mut find)
            .unwrap_or_else(|| find(from, to))
    };
    let fault = rules.first_fault(&path);
    let is_shut = |door: &Door| door.openness == 0.0;
    let meets_shut_door =
        |path: &[Vec3]| (path.windows(2)).any(|leg| doors_crossed(graph, leg).any(is_shut));
    let Some(&end) = path.last().filter(|_| {
        fault.is_some()
            || meets_shut_door(&path)
            || graph.has_trails() && !rules.is_walk && !arrives(&path)
    }) else {
        return path;
    };
    let mut by_way_of = |waypoints: &[Vec3]| {
        let mut way = Vec::new();
        for &next in waypoints.iter().chain([&to.position]) {
            let leg = find(way.last().copied().unwrap_or(from.position), next);
            way.extend(Some(leg).filter(|leg| !leg.is_empty())?);
        }
        let shortfall = way.last()?.distance(to.position) - end.distance(to.position);
        (shortfall < 0.5 && rules.first_fault(&way).is_none() && !meets_shut_door(&way))
            .then_some(way)
    };
    let is_wanted = |door: &Door| door.is_open_way() || !rules.is_walk && !is_shut(door);
    let route = graph
        .ways(from, to, traveller, is_wanted)
        .unwrap_or_default();
    let entries: Vec<Vec3> = (route.iter())
        .flat_map(|&(door, into)| [door.other_side(into), into].map(|place| door.entry_in(place)))
        .collect();
    let by_route = (!entries.is_empty()).then(|| by_way_of(&entries)).flatten();
    let round = by_route.or_else(|| {
        (0..if rules.is_walk && fault.is_some() {
            TRIES
        } else {
            0
        })
            .filter_map(|attempt| by_way_of(&[waypoint_in(graph, from.place, attempt)]))
            .min_by(|a, b| length(a).total_cmp(&length(b)))
    });
    round.unwrap_or_else(|| match fault {
        Some((leg, stop)) => path[..=leg].iter().copied().chain([stop]).collect(),
        None => path,
    })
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
    /// The last waypoint of `path` that may be kept, and where to stop after it.
    fn first_fault(&self, path: &[Vec3]) -> Option<(usize, Vec3)> {
        let door = (path.windows(2).enumerate())
            .find_map(|(index, leg)| Some((index, self.forbidden_door(leg)?)));
        let allowed = door.map_or(path, |(index, _)| &path[..=index]);
        self.trespass(allowed).or(door)
    }

    /// The entry point of the first door on `leg` that may not be passed.
    fn forbidden_door(&self, leg: &[Vec3]) -> Option<Vec3> {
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
            .map(|door| door.entry_near(leg[0]))
    }

    /// Where `path` must stop, if it enters a forbidden room by an open way.
    fn trespass(&self, path: &[Vec3]) -> Option<(usize, Vec3)> {
        let Self {
            graph, traveller, ..
        } = *self;
        let start = self.ends[0].place;
        let is_forbidden = |place| graph.admission(start, place, traveller) != Access::Free;
        let borders = graph
            .doors()
            .iter()
            .rev()
            .take_while(|door| door.is_open_way());
        let borders: Vec<&Door> = borders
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
