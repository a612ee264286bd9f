//! Walking a body to a goal: following a path, stepping round obstacles and knowing when to give up.

mod detour;
mod dodge;
mod order;
mod path;
mod walk;

#[cfg(test)]
mod tests;

pub use detour::keep_to_rooms;
pub use order::{Goal, Order, Progress};
pub use walk::{Situation, Stride, Walk, is_near, leads_to};
