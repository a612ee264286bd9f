//! Movers: the nodes that carry out a tree's orders to walk.

mod avoided;
mod body;
mod building;
mod errand;
mod legs;
mod mover_2d;
mod mover_3d;
mod navigator;
mod routes;
mod waypoints;

pub(crate) use mover_3d::NavigationMover3D;
pub(crate) use routes::traveller_of;
