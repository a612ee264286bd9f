//! Places that agents take turns at: doors, chairs, switches and hiding places.

mod hiding;
mod reservations;

use glam::Vec3;

pub use hiding::{Witness, ways_out, ways_round};
pub use reservations::{Reservations, Standing, Turn};

/// Where one agent stands to use a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// On the floor.
    pub position: Vec3,
    /// The level unit vector that it faces along.
    pub facing: Vec3,
}

/// The numbers of `slots`, the nearest to `point` first.
pub fn nearest_first(slots: &[Slot], point: Vec3) -> Vec<usize> {
    let distance = |&index: &usize| slots[index].position.distance_squared(point);
    let mut order = Vec::from_iter(0..slots.len());
    order.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    order
}
