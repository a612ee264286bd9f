//! Spreading through a building, door by door, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use glam::Vec3;

use crate::rooms::{Door, DoorId, Place, RoomGraph, Stop};

/// The cheapest way into a place by one of its doors, or the start itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub place: Place,
    pub position: Vec3,
    /// Metres from the start, in straight lines from door to door.
    pub distance: f32,
    /// The sum of the doors' tolls, in metres.
    pub tolls: f32,
    pub first_door: Option<DoorId>,
}

impl Arrival {
    /// Distance and tolls from the start to `point` in this place.
    pub fn cost_to(&self, point: Vec3) -> f32 {
        self.distance + self.tolls + self.position.distance(point)
    }

    /// Going on through `door`.
    pub fn through(&self, door: &Door, toll: f32) -> Self {
        Self {
            place: door.other_side(self.place),
            position: door.doorway.centre,
            distance: self.distance + self.position.distance(door.doorway.centre),
            tolls: self.tolls + toll.max(0.0),
            first_door: self.first_door.or(Some(door.id)),
        }
    }
}

/// Every arrival that costs at most `limit` metres, cheapest first. `toll` prices leaving a place
/// by a door, and gives `None` where there is no way through.
pub(crate) fn flood(
    graph: &RoomGraph,
    from: Stop,
    limit: f32,
    toll: impl Fn(&Door, Place) -> Option<f32>,
) -> Vec<Arrival> {
    let mut here = Arrival {
        place: from.place,
        position: from.position,
        distance: 0.0,
        tolls: 0.0,
        first_door: None,
    };
    let mut arrivals = Vec::new();
    let mut offers = Vec::new();
    let mut frontier = BinaryHeap::new();
    let mut passed = HashSet::default();
    loop {
        arrivals.push(here);
        for door in graph.doors_of(here.place) {
            let Some(toll) = toll(door, here.place) else {
                continue;
            };
            let next = here.through(door, toll);
            let cost = next.distance + next.tolls;
            if cost <= limit && !passed.contains(&door.id) {
                // The bits of floats that are not negative sort as the floats do.
                frontier.push(Reverse((cost.to_bits(), offers.len())));
                offers.push((door.id, next));
            }
        }
        let mut cheapest = std::iter::from_fn(|| frontier.pop().map(|Reverse((_, at))| offers[at]));
        match cheapest.find(|(door, _)| passed.insert(*door)) {
            Some((_, next)) => here = next,
            None => return arrivals,
        }
    }
}
