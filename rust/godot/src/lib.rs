//! Prowl's classes for Godot: thin adapters between the engine and `prowl-core`.

mod combat;
mod convert;
mod graph_layout;
mod hunt;
mod motion;
mod rig;
mod rooms;
mod senses;

use godot::prelude::*;

struct Prowl;

#[gdextension]
unsafe impl ExtensionLibrary for Prowl {}
