//! Rooms and doors: their classes, and the building that they make up in each world.

mod building;
mod door;
mod floors;
mod gizmos;
mod graph;
mod leaves;
mod level;
mod lights;
mod optional;
mod room;
mod warnings;

pub(crate) use building::traveller_of;
pub(crate) use door::Door;
pub(crate) use level::{graph_of, id_of, node_of, with_graph};
pub(crate) use room::Room3D;
