//! Adds the Prowl tab to the editor's debugger, with nothing to enable.

use godot::classes::{EditorDebuggerPlugin, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::engine::addon;

const SCRIPT: &str = "editor/debugger/plugin.gd";

#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorPlugin)]
struct ProwlDebuggerPlugin {
    debugger: Option<Gd<EditorDebuggerPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwlDebuggerPlugin {
    fn enter_tree(&mut self) {
        self.debugger = addon::instantiate(SCRIPT, &[]);
        if let Some(debugger) = self.debugger.clone() {
            self.base_mut().add_debugger_plugin(&debugger);
        }
    }

    fn exit_tree(&mut self) {
        if let Some(debugger) = self.debugger.take() {
            self.base_mut().remove_debugger_plugin(&debugger);
        }
    }
}
