//! Finding a target that cannot be sensed, and pacing the hunt.

mod beliefs;
mod director;
mod plan;
mod planner;
mod renewal;
mod sharing;
mod spots;
mod tour;
mod trails;
mod visits;
mod ways;

#[cfg(test)]
mod tests;

pub use beliefs::{Beliefs, Habits, SavedBeliefs};
pub use director::{Cue, Director, Pacing, Pressure};
pub use planner::SpotPlanner;
pub use sharing::{Findings, Mate};
pub use spots::{SearchSpot, Spots};
