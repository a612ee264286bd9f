//! Rooms and doors: their classes, and the building that they make up in each world.

mod bake;
mod bodies;
mod door;
mod door_links;
mod graph;
mod leaves;
mod level;
mod lights;
mod placing;
mod room;
mod saving;
mod snapshot;
mod surveyor;
mod terrain;
mod warnings;

pub(crate) use bake::{Changes, is_bake_pending, is_baked, opening_near};
pub(crate) use door::{Door, Door2D, DoorControls, DoorNode, can_act};
pub(crate) use graph::{GraphNode, RoomGraph, RoomGraph2D};
pub(crate) use level::{
    building_of, graph_node_of, graph_of, has_any_rooms, warn_if_unlinked, with_graph,
};
pub(crate) use lights::undimmed_energy;
pub(crate) use placing::transform_value;
pub(crate) use room::{Room2D, Room3D, RoomNode};
pub(crate) use saving::SavedDoors;
pub(crate) use warnings::{MOVERS, why_shut_out};
