//! Rooms, the doors between them, and routes from one to another.
//!
//! ```
//! use glam::{Vec2, Vec3};
//! use prowl_world::rooms::*;
//!
//! let room = |id, x| Room::new(RoomId(id), Floor::rectangle(Vec3::X * x, Vec2::splat(6.0)));
//! let door = Door::new(DoorId(7), Doorway::new(Vec3::ZERO, Vec3::X));
//! let graph = RoomGraph::new(vec![room(1, -3.0), room(2, 3.0)], vec![door]);
//!
//! let (from, to) = (graph.stop_at(Vec3::X * -4.0), graph.stop_at(Vec3::X * 4.0));
//! assert_eq!(graph.route(from, to, &Traveller::ANYONE), Some(vec![DoorId(7)]));
//! ```

mod door;
mod edit;
mod extent;
mod floor;
mod graph;
mod hull;
mod index;
mod leaf;
mod locate;
mod route;
mod spawning;
mod survey;
mod swing;
mod trails;
mod traveller;
mod visibility;

#[cfg(any(test, feature = "testing"))]
pub mod fixtures;
#[cfg(test)]
mod tests;

pub use door::{Door, DoorId, DoorKind, Doorway};
pub use edit::Change;
pub use extent::Extent;
pub use floor::{Floor, Triangle};
pub use graph::{Place, Room, RoomGraph, RoomId};
pub use hull::hull;
pub(crate) use index::Grid;
pub use leaf::angle_clear_of;
pub use route::{RouteMode, Stop};
pub use spawning::Spawner;
pub use survey::{Doorsteps, Link, Survey, Terrain};
pub use swing::Swing;
pub use traveller::{Access, Traveller};

pub use crate::places::Turn;
