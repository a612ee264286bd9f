//! Which rooms the trails lead through.

use std::collections::VecDeque;

use glam::Vec3;

use super::cells::RAISED;
use super::zones::Zones;
use super::{DIP, Step, WAY_DEPTH};
use crate::rooms::trails::Trails;
use crate::rooms::{Door, DoorKind, Place, RoomGraph, Triangle};

/// The ground that one point of a trail stands for.
const SCRAP: Triangle = [
    Vec3::new(-0.2, 0.0, -0.12),
    Vec3::new(0.2, 0.0, -0.12),
    Vec3::new(0.0, 0.0, 0.23),
];

/// Gives each point that has no label that of the nearest along the trails that has.
fn fill<T: Copy>(trails: &Trails, mut labels: Vec<Option<T>>) -> Vec<Option<T>> {
    let mut frontier: VecDeque<usize> = (0..labels.len())
        .filter(|&at| labels[at].is_some())
        .collect();
    while let Some(point) = frontier.pop_front() {
        for &next in &trails.neighbours[point] {
            if labels[next].is_none() {
                labels[next] = labels[point];
                frontier.push_back(next);
            }
        }
    }
    labels
}

/// Each pair of neighbours whose labels differ, once.
fn changes<T: Copy + PartialEq>(
    trails: &Trails,
    labels: &[Option<T>],
) -> impl Iterator<Item = ([usize; 2], [T; 2])> {
    let pairs = (trails.neighbours.iter().enumerate())
        .flat_map(|(at, around)| around.iter().map(move |&next| [at, next]));
    pairs
        .filter(|[at, next]| at < next && labels[*at] != labels[*next])
        .filter_map(|pair| Some((pair, [labels[pair[0]]?, labels[pair[1]]?])))
}

/// The cell under each point that is a trail's head.
fn head_cells(trails: &Trails, zones: &Zones) -> Vec<Option<usize>> {
    let mut cells = vec![None; trails.points.len()];
    for &(head, _) in &trails.heads {
        cells[head] = zones
            .spot_over(trails.points[head])
            .map(|spot| zones.cell_at(spot));
    }
    cells
}

/// The steps between cells that the trails make possible.
pub(super) fn steps_by(trails: &Trails, zones: &Zones) -> Vec<Step> {
    let cells = fill(trails, head_cells(trails, zones));
    let step = |([at, _], cells): ([usize; 2], _)| Step {
        cells,
        at: trails.points[at],
        link: None,
    };
    changes(trails, &cells).map(step).collect()
}

/// The ground under the trails that no floor covers, and the ways where they change room.
pub(super) fn tread(
    trails: &Trails,
    zones: &Zones,
    marked: &RoomGraph,
    owners: &[Option<Place>],
) -> (Vec<(Place, Triangle)>, Vec<Door>) {
    let room_of = |&point: &Vec3| {
        let (room, level) = marked.floor_under(point)?;
        (-DIP..RAISED)
            .contains(&(point.y - level))
            .then_some(Some(room))
    };
    let known: Vec<Option<Place>> = trails.points.iter().map(room_of).collect();
    let heads = head_cells(trails, zones)
        .into_iter()
        .map(|cell| owners[cell?]);
    let places = fill(
        trails,
        heads
            .zip(&known)
            .map(|(head, &known)| head.or(known))
            .collect(),
    );
    let ground = (0..known.len())
        .filter(|&at| known[at].is_none())
        .filter_map(|at| Some((places[at]?, SCRAP.map(|corner| trails.points[at] + corner))));
    let ways = changes(trails, &places).map(|([one, other], places)| {
        let entries = [walk_on(trails, other, one), walk_on(trails, one, other)];
        Door::open_way(DoorKind::Opening, places, trails.points[one], entries)
    });
    (ground.collect(), ways.collect())
}

/// Where one is a little way along a trail, having gone from one point to the next.
fn walk_on(trails: &Trails, mut from: usize, mut at: usize) -> Vec3 {
    let start = trails.points[at];
    for _ in 0..trails.points.len() {
        let next = trails.neighbours[at].iter().find(|&&next| next != from);
        match next.filter(|_| trails.points[at].distance(start) < WAY_DEPTH) {
            Some(&next) => (from, at) = (at, next),
            None => break,
        }
    }
    trails.points[at]
}
