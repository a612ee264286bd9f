//! Movers: the nodes that carry out a tree's orders to walk. They adapt the core's `motion`.

mod avoided;
mod bump;
mod colliders_2d;
pub(crate) mod errand;
mod feelers_2d;
mod feelers_3d;
mod finder;
mod floor;
mod floor_ray;
mod glide;
mod legs;
mod mover;
pub(crate) mod mover_2d;
mod mover_3d;
mod navigator;
mod navigator_2d;
mod navigator_3d;
pub(crate) mod routes;
mod shared;
mod squeezes;
pub(crate) mod waypoints;

pub(crate) use avoided::SavedAvoidance;
pub(crate) use finder::{could_reach, stands_at};
pub(crate) use mover::Mover;
pub(crate) use mover_3d::NavigationMover3D;
pub(crate) use routes::traveller_of;
