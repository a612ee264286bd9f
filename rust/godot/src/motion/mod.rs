//! Movers: the nodes that carry out a tree's orders to walk.

mod avoided;
mod body;
mod errand;
mod legs;
mod mover_2d;
mod mover_3d;
mod navigator;
mod waypoints;

pub(crate) use legs::body_radius;
pub(crate) use mover_3d::{MOVERS, NavigationMover3D};
pub(crate) use navigator::child_of;
