//! Prowl's classes for Godot: adapters between the engine and the crates behind `prowl-core`.
//!
//! The modules are layers, and each names only those before it: `engine`, `tree`, `world`, `nodes`,
//! `crowd`, `server`, `tools`.
//!
//! Its one public Rust item is [`register_nodes!`]. What is marked `#[doc(hidden)]` serves that macro.

mod crowd;
mod engine;
mod nodes;
mod server;
mod tools;
mod tree;
mod world;

use godot::prelude::*;
#[doc(hidden)]
pub use inventory;
#[doc(hidden)]
pub use tree::registry::Extension;

use crate::engine::identity::Locator;
use crate::engine::{logging, state};
use crate::nodes::host::NodeHost;
use crate::tree::behaviour_tree::HostFactory;
use crate::tree::blackboard;
use crate::tree::resource::Formats;

struct Prowl;

#[gdextension]
unsafe impl ExtensionLibrary for Prowl {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            logging::start();
            engine::space::declare_scale();
            blackboard::start();
            tree::behaviour_tree::register_methods();
            nodes::script_bases::declare_hooks();
            state::global::<Formats>();
            state::global().replace(HostFactory(Some(NodeHost::boxed)));
            state::global().replace(Locator(Some(server::locate)));
        } else if stage == InitStage::MainLoop {
            tools::debug::start();
        }
        if matches!(stage, InitStage::Scene | InitStage::MainLoop) {
            tools::name_clash::check();
        }
    }

    /// Scripts must go before their language does, and Godot's values before the engine.
    fn on_stage_deinit(stage: InitStage) {
        if matches!(stage, InitStage::MainLoop | InitStage::Scene) {
            state::shut_down();
        }
    }
}
