//! Getting a body to a goal, in metres, on a ground plane with a height.
//!
//! A [`Pilot`] decides each frame. It follows a [`Walk`], whose one judge of progress is `headway`.
//! Where that is blocked it finds a way round by `search`, or settles with the other walkers in
//! [`Traffic`] who gives way. It knows the level only through [`Clearance`].

mod arrival;
mod aside;
mod clearance;
mod drift;
mod headway;
mod jam;
mod leap;
mod obstacle;
mod order;
mod path;
mod perch;
mod pilot;
mod remedy;
mod room_rules;
mod search;
mod shove;
mod squeeze;
mod steering;
mod storeys;
mod traffic;
mod walk;

#[cfg(test)]
mod tests;

pub use arrival::{Destination, is_near, leads_to};
pub use clearance::Clearance;
pub use drift::{Drift, Pins};
pub use leap::Manner;
pub use obstacle::Obstacle;
pub use order::{Goal, Order, Progress};
pub use path::{Link, Way};
pub use perch::way_down;
pub use pilot::{Collision, Pilot, Situation};
pub use room_rules::{keep_to_rooms, wait_for_leaves};
pub use shove::Shove;
pub use squeeze::{Origin, Squeeze};
pub use traffic::Traffic;
pub use walk::{Stride, Walk};
