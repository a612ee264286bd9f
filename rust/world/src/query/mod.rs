//! Choosing a position: lay out points, drop some, score the rest, and pick one.

mod layout;
mod ranking;

pub use layout::{Ring, beside_doorway, grid};
pub use ranking::{Candidate, Criterion, Preference, best, pick};

/// The most points in one query.
pub const MOST_POINTS: usize = 2048;
