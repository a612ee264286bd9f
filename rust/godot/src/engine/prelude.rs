//! What nearly every class needs: gdext's prelude, and this layer's everyday items.

pub use glam::Vec3;
pub use godot::classes::notify::{Node3DNotification, NodeNotification};
pub use godot::global::Error;
pub use godot::init::{is_editor_hint, is_main_thread};
pub use godot::prelude::*;
pub use prowl_tree::blackboard::NodeRef;

pub use super::checks::*;
pub use super::convert::*;
pub use super::frames::*;
pub use super::internals::direct;
pub(crate) use super::internals::{node_setters, number_setters, plain_setters};
pub use super::scene::*;
pub use super::setters::*;
pub use super::shapes::*;
pub use super::space::*;
pub use super::state::global;
