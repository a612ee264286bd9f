//! Keeps paths out of doorways. A navmesh knows nothing of doors, so its shortest way across a
//! U-shaped room may lead through the room next door, or through one that is forbidden.

use glam::{Vec3, Vec3Swizzles};

use super::path::length;
use crate::rooms::{Access, Door, Doorway, Place, RoomGraph, Traveller};

/// How many points of a room are tried as a way round.
const TRIES: u8 = 16;

/// Mends `path`, which leads from `from` towards `to`. Within one room it passes no doorway, and
/// otherwise none that `traveller` may not use: it goes round, by paths from `find`, or stops short.
pub fn keep_to_rooms(
    graph: &RoomGraph,
    traveller: &Traveller,
    (from, to): (Vec3, Vec3),
    mut path: Vec<Vec3>,
    mut find: impl FnMut(Vec3, Vec3) -> Vec<Vec3>,
) -> Vec<Vec3> {
    let place = graph.room_at(from);
    let stays = place == graph.room_at(to);
    let first_fault = |path: &[Vec3]| {
        let mut here = place;
        for (index, leg) in path.windows(2).enumerate() {
            let mut start = leg[0];
            while let Some(door) = graph
                .doors_of(here)
                .find(|door| is_left_by(door, here, start, leg[1]))
            {
                let stands_in = |point| door.doorway.contains(point, Doorway::REACH);
                let is_free = graph.access(door, here, traveller) == Access::Free;
                if !is_free || stays && !stands_in(from) && !stands_in(to) {
                    return Some((index, door.entry_in(here)));
                }
                let (near, far) = (door.doorway.depth_of(start), door.doorway.depth_of(leg[1]));
                start = start.lerp(leg[1], near / (near - far));
                here = door.other_side(here);
            }
        }
        None
    };
    let Some((index, entry)) = first_fault(&path) else {
        return path;
    };
    let meets = |path: &[Vec3], end: Vec3| {
        path.last()
            .is_some_and(|last| last.xz().distance(end.xz()) < 1.0)
    };
    let ways_round = (0..if stays { TRIES } else { 0 }).filter_map(|attempt| {
        let mut way = find(from, waypoint_in(graph, place, attempt));
        way.extend(find(*way.last()?, to));
        (meets(&way, *path.last()?) && first_fault(&way).is_none()).then_some(way)
    });
    ways_round
        .min_by(|a, b| length(a).total_cmp(&length(b)))
        .unwrap_or_else(|| {
            path.truncate(index + 1);
            path.push(entry);
            path
        })
}

fn is_left_by(door: &Door, place: Place, from: Vec3, to: Vec3) -> bool {
    door.place_near(to) != place && door.doorway.is_crossed_by(from, to)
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
