//! Refuses an export with a broken tree or without the library, which would otherwise ship a game that cannot run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    ConfigFile, EditorExportPlugin, EditorFileSystemDirectory, EditorInterface, EditorPlugin,
    FileAccess, IEditorExportPlugin, IEditorPlugin, Os,
};
use godot::prelude::*;
use prowl_tree::compile::{Files, compile_bytes};
use prowl_tree::diagnostic::Severity;

use crate::engine::disk::system_path;
use crate::tree::registry::registry;
use crate::tree::resource::{ProjectFiles, is_tree_path};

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
    /// The program, app or pack that Godot is writing.
    build: PathBuf,
    has_errors: bool,
}

#[godot_api]
impl IEditorExportPlugin for ProwlExportCheck {
    fn get_name(&self) -> GString {
        "Prowl".into()
    }

    /// Godot caches a file's dependencies until it changes, but a script that a tree names by class may have moved since.
    fn export_begin(
        &mut self,
        _features: PackedStringArray,
        _is_debug: bool,
        path: GString,
        _flags: u32,
    ) {
        (self.build, self.has_errors) = (system_path(&path), false);
        let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else {
            return;
        };
        for path in files.get_filesystem().iter().flat_map(trees_under) {
            files.update_file(&path);
        }
    }

    fn export_file(&mut self, path: GString, _type: GString, features: PackedStringArray) {
        let text = path.to_string();
        let errors = if is_tree_path(&text) {
            tree_errors(&text)
        } else if path.get_file() == "prowl.gdextension" {
            Vec::from_iter(library_error(&path, &features))
        } else {
            return;
        };
        self.has_errors |= !errors.is_empty();
        errors.iter().for_each(|error| self.report(error));
    }

    /// A plugin cannot stop an export, and its errors count as warnings. So it takes the build away afterwards.
    fn export_end(&mut self) {
        if !self.has_errors {
            return;
        }
        let build = self.build.display();
        self.report(&match remove_build(&self.build, self.has_separate_pack()) {
            Ok(()) => format!("{build} was not kept. Mend the errors above, and export again"),
            Err(why) => format!("Do not ship {build}, which could not be removed: {why}"),
        });
        let arguments = Os::singleton().get_cmdline_args();
        let is_scripted = (arguments.as_slice().iter()).any(|it| it.begins_with("--export-"));
        let editor = EditorInterface::singleton().get_base_control();
        if let Some(editor) = editor.filter(|_| is_scripted) {
            // Godot is about to quit with 0, and the last code counts.
            editor.get_tree().call_deferred("quit", vslice![1]);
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

impl ProwlExportCheck {
    fn report(&self, error: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::ERROR, "Prowl", error);
        }
    }

    /// Whether Godot has written a `.pck` beside the build. Any other of that name is the user's.
    fn has_separate_pack(&self) -> bool {
        let preset = self.base().get_export_preset();
        let is_embedded = preset.map(|preset| preset.get("binary_format/embed_pck"));
        is_embedded == Some(false.to_variant()) && !has_extension(&self.build, "zip")
    }
}

fn remove_build(build: &Path, has_separate_pack: bool) -> io::Result<()> {
    let outcome = if has_extension(build, "app") {
        fs::remove_dir_all(build)
    } else {
        fs::remove_file(build)
    };
    let pack = has_separate_pack.then(|| fs::remove_file(build.with_extension("pck")));
    let mut errors = pack.into_iter().chain([outcome]).filter_map(Result::err);
    let failure = errors.find(|error| error.kind() != io::ErrorKind::NotFound);
    failure.map_or(Ok(()), Err)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|found| found == wanted)
}

fn trees_under(folder: &Gd<EditorFileSystemDirectory>) -> Vec<GString> {
    let own = (0..folder.get_file_count())
        .map(|index| folder.get_file_path(index))
        .filter(|path| is_tree_path(&path.to_string()));
    let below = (0..folder.get_subdir_count())
        .filter_map(|index| folder.get_subdir(index))
        .flat_map(|folder| trees_under(&folder));
    own.chain(below).collect()
}

fn tree_errors(path: &str) -> Vec<String> {
    // The file is what ships, whatever the editor holds of it.
    let bytes = ProjectFiles.read(path).unwrap_or_default();
    compile_bytes(path, &bytes, registry(), &ProjectFiles)
        .diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error)
        .map(ToString::to_string)
        .collect()
}

/// Godot itself only warns of a platform that the manifest does not list.
fn library_error(manifest: &GString, features: &PackedStringArray) -> Option<String> {
    let mut config = ConfigFile::new_gd();
    config.load(manifest);
    let keys = config.get_section_keys("libraries");
    let fits = |key: &&GString| {
        key.to_string()
            .split('.')
            .all(|tag| features.contains(tag.trim()))
    };
    // Of the keys that fit, Godot takes the one with the most tags.
    let fitting = keys.as_slice().iter().filter(fits);
    let Some(key) = fitting.max_by_key(|key| key.to_string().matches('.').count()) else {
        return Some(format!(
            "Prowl has no library for this platform, so the game will not run. \
             Install a copy of the addon whose README.md lists it ({manifest} has none), \
             or exclude the addon's folder from this export"
        ));
    };
    let mut library = config.get_value("libraries", key).stringify();
    if library.is_relative_path() {
        library = manifest.get_base_dir().path_join(&library);
    }
    (!FileAccess::file_exists(&library)).then(|| {
        format!(
            "{library} is missing, so the game will not run. \
             Copy it from the addon's zip, or in Prowl's repository run `cargo xtask export`"
        )
    })
}
