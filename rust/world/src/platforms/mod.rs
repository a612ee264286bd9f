//! Finding a way through a 2D level from its colliders alone: over platforms, or seen from above.
//!
//! Here a point is `(x, y)` in metres, and +Y is down, as on the screen. Each [`Solid`] is grown by the
//! body's shape, so that the body is a point, its feet. An [`Atlas`] keeps the result as upright
//! columns, which are read from the [`Scenery`] as they are needed. A [`Course`] answers questions
//! about it, and a [`Runner`] follows its routes, frame by frame.

mod atlas;
mod floors;
mod leap;
mod overhead;
mod route;
mod runner;
mod solid;

#[cfg(test)]
mod tests;

pub use atlas::{Athlete, Atlas, Course, Scenery};
pub use runner::{Action, Blocker, Motion, Runner, Stance, Target};
pub use solid::{Solid, rounded};
