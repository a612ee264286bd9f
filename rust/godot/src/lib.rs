//! Prowl's classes for Godot: adapters between the engine and the crates behind `prowl-core`.
//!
//! Its one public Rust item is [`register_nodes!`]. What is marked `#[doc(hidden)]` serves that macro.

mod crowd;
mod engine;
mod nodes;
mod server;
mod tools;
mod tree;
mod world;

use engine::{internals, logging};
use godot::prelude::*;
#[doc(hidden)]
pub use inventory;
use nodes::{behaviour_tree, host};
use tools::debug;
#[doc(hidden)]
pub use tree::registry::Extension;
use tree::{blackboard, resource, value};
use world::{motion, navmesh};

struct Prowl;

#[gdextension]
unsafe impl ExtensionLibrary for Prowl {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            blackboard::start();
            behaviour_tree::start();
            logging::start();
            resource::start();
        } else if stage == InitStage::MainLoop {
            debug::start();
        }
    }

    /// Godot's values must go before the engine does, and scripts before their language.
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            behaviour_tree::monitors::remove();
            debug::shut_down();
            host::shut_down();
        } else if stage == InitStage::Scene {
            host::shut_down();
            blackboard::shut_down();
            navmesh::shut_down();
            motion::shut_down();
            internals::shut_down();
            value::shut_down();
            resource::shut_down();
            logging::shut_down();
        }
    }
}
