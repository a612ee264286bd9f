//! Reports broken trees in Project > Export, which would otherwise ship them without a word.

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;
use prowl_core::compile::{Files, compile_bytes};
use prowl_core::diagnostic::Severity;

use crate::registry::registry;
use crate::resource::{ProjectFiles, is_tree_path};

#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorPlugin)]
struct ProwlExportPlugin {
    base: Base<EditorPlugin>,
    #[init(val = ProwlExportCheck::new_gd())]
    check: Gd<ProwlExportCheck>,
}

#[godot_api]
impl IEditorPlugin for ProwlExportPlugin {
    fn enter_tree(&mut self) {
        let check = self.check.clone();
        self.base_mut().add_export_plugin(&check);
    }

    fn exit_tree(&mut self) {
        let check = self.check.clone();
        self.base_mut().remove_export_plugin(&check);
    }
}

#[derive(GodotClass)]
#[class(init, internal, tool, base = EditorExportPlugin)]
struct ProwlExportCheck {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for ProwlExportCheck {
    fn get_name(&self) -> GString {
        "Prowl".into()
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        let path = path.to_string();
        if !is_tree_path(&path) {
            return;
        }
        let Some(mut platform) = self.base().get_export_platform() else {
            return;
        };
        // The file is what ships, whatever the editor holds of it.
        let compiled = compile_bytes(
            &path,
            &ProjectFiles.read(&path).unwrap_or_default(),
            registry(),
            &ProjectFiles,
        );
        for error in compiled
            .diagnostics
            .iter()
            .filter(|found| found.severity == Severity::Error)
        {
            platform.add_message(ExportMessageType::ERROR, "Prowl", &error.to_string());
        }
    }

    // Godot asks these only of a plugin that offers to customise, but gdext requires them.

    fn customize_resource(
        &mut self,
        _resource: Gd<Resource>,
        _path: GString,
    ) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
