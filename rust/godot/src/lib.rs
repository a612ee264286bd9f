//! Prowl's classes for Godot: thin adapters between the engine and `prowl-core`.
//!
//! Its one public Rust item is [`register_nodes!`]. What is marked `#[doc(hidden)]` serves that macro.

mod blackboard;
mod budgets;
mod checks;
mod combat;
mod convert;
mod crowd;
mod debug;
mod direct;
mod disk;
#[cfg(feature = "editor")]
mod editor;
mod export_check;
mod frames;
mod graph_layout;
mod host;
mod hunt;
mod logging;
mod motion;
mod paths;
mod properties;
mod publish;
mod registry;
mod resource;
mod rig;
mod rooms;
mod saving;
mod scene;
mod script_nodes;
mod senses;
mod server;
mod shapes;
mod tree;
mod upcalls;
mod value;

use godot::prelude::*;

#[doc(hidden)]
pub use inventory;
#[doc(hidden)]
pub use registry::Extension;

struct Prowl;

#[gdextension]
unsafe impl ExtensionLibrary for Prowl {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            blackboard::start();
            tree::start();
            logging::start();
            resource::start();
        } else if stage == InitStage::MainLoop {
            debug::start();
        }
    }

    /// Godot's values must go before the engine does, and scripts before their language.
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            tree::monitors::remove();
            debug::shut_down();
            host::shut_down();
        } else if stage == InitStage::Scene {
            host::shut_down();
            blackboard::shut_down();
            crowd::shut_down();
            motion::shut_down();
            direct::shut_down();
            value::shut_down();
            resource::shut_down();
            logging::shut_down();
        }
    }
}
