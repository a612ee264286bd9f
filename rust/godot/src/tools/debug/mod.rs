//! The debugger's side in a running game, and the classes that show it.
//!
//! A view, in the editor or in the game, has a [`Session`](session::Session) that records one agent.
//! The view asks and the session answers, so at most one message is ever under way.

mod exchange;
mod hub;
mod monitor;
mod overlay;
mod plugin;
mod reader;
mod recorder;
mod remote;
mod roster;
mod session;
mod subject;
mod trace_file;
mod words;

use godot::classes::{GDExtensionManager, GDScript, ResourceLoader};
use godot::prelude::*;
pub use remote::start;

/// Makes an instance of one of the addon's scripts, wherever the addon's folder has been put.
fn instantiate<T: GodotClass>(script: &str, arguments: &[Variant]) -> Option<Gd<T>> {
    let extensions = GDExtensionManager::singleton().get_loaded_extensions();
    let beside = |path: &GString| {
        Some(format!(
            "{}/{script}",
            path.to_string().strip_suffix("/prowl.gdextension")?
        ))
    };
    let path = extensions
        .as_slice()
        .iter()
        .find_map(beside)
        .filter(|path| ResourceLoader::singleton().exists(path))?;
    let mut script = try_load::<GDScript>(&path)
        .ok()
        .filter(|script| script.can_instantiate())?;
    script.call("new", arguments).try_to().ok()
}
