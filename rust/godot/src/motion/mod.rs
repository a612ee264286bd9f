//! Movers: the nodes that carry out a tree's orders to walk.

mod avoided;
pub(crate) mod errand;
mod legs;
pub(crate) mod mover_2d;
mod mover_3d;
pub(crate) mod navigator;
pub(crate) mod routes;
pub(crate) mod waypoints;

pub(crate) use mover_3d::NavigationMover3D;
pub(crate) use routes::traveller_of;
