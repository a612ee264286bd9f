//! Starts the editor's controls. Godot enables an extension's plugins by itself.

use godot::classes::{ConfigFile, EditorPlugin, IEditorPlugin, Texture2D};
use godot::prelude::*;

use crate::engine::addon;
use crate::tree::resource::{BehaviourTreeResource, is_tree_path};

const CONTROLS: &str = "editor/plugin.gd";

/// Adds Prowl's tab to the editor.
#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorPlugin)]
struct ProwlEditorPlugin {
    base: Base<EditorPlugin>,
    /// An instance of [`CONTROLS`].
    controls: Option<Gd<RefCounted>>,
}

impl ProwlEditorPlugin {
    /// The controls may call back into the editor, and so into this plugin.
    fn tell(&mut self, method: &str, arguments: &[Variant]) {
        if let Some(mut controls) = self.controls.clone() {
            let _released = self.base_mut();
            controls.call(method, arguments);
        }
    }

    fn ask<T: FromGodot>(&self, method: &str) -> Option<T> {
        self.controls.clone()?.call(method, &[]).try_to().ok()
    }
}

#[godot_api]
impl IEditorPlugin for ProwlEditorPlugin {
    fn enter_tree(&mut self) {
        self.controls = addon::instantiate(CONTROLS, &[]);
        if self.controls.is_none() {
            godot_error!("Prowl's editor folder is missing or damaged. Install the addon again.");
        }
        self.tell("start", vslice![self.to_gd()]);
    }

    fn exit_tree(&mut self) {
        self.tell("stop", vslice![self.to_gd()]);
        self.controls = None;
    }

    fn has_main_screen(&self) -> bool {
        true
    }

    fn get_plugin_name(&self) -> GString {
        "Prowl".into()
    }

    /// Godot asks before the plugin enters the tree.
    fn get_plugin_icon(&self) -> Option<Gd<Texture2D>> {
        addon::script(CONTROLS)?
            .call("make_icon", &[])
            .try_to()
            .ok()
    }

    fn make_visible(&mut self, is_visible: bool) {
        self.tell("make_visible", vslice![is_visible]);
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        let tree = object.try_cast::<BehaviourTreeResource>();
        tree.is_ok_and(|tree| is_tree_path(&tree.get_path().to_string()))
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        if let Some(Ok(tree)) = object.map(Gd::try_cast::<Resource>) {
            self.tell("open", vslice![tree.get_path()]);
        }
    }

    /// Trees belong to no scene, so only quitting asks about them.
    fn get_unsaved_status(&self, for_scene: GString) -> GString {
        let status = for_scene.is_empty().then(|| self.ask("describe_unsaved"));
        status.flatten().unwrap_or_default()
    }

    fn save_external_data(&mut self) {
        self.tell("save_all", &[]);
    }

    fn get_window_layout(&mut self, layout: Option<Gd<ConfigFile>>) {
        self.tell("store_layout", vslice![layout]);
    }

    fn set_window_layout(&mut self, layout: Option<Gd<ConfigFile>>) {
        self.tell("restore_layout", vslice![layout]);
    }
}
