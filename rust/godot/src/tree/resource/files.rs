//! The project's files, as the compiler sees them.

use godot::classes::{DirAccess, FileAccess, ProjectSettings, ResourceLoader, ResourceUid};
use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;
use prowl_tree::compile::Files;
use prowl_tree::diagnostic::suggest;

use super::mentions::is_quoted_in_a_script;

/// Reads through Godot, so it works in an exported game too.
pub struct ProjectFiles;

impl Files for ProjectFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if !FileAccess::file_exists(path) {
            return Err("there is no such file".to_owned());
        }
        Ok(FileAccess::get_file_as_bytes(path).to_vec())
    }

    fn script(&self, path_or_class: &str) -> Result<Option<String>, String> {
        let path = script_path(path_or_class)?;
        // An exported script has no source.
        Ok(self
            .read(&path)
            .ok()
            .and_then(|bytes| String::from_utf8(bytes).ok()))
    }

    fn path_of_uid(&self, uid: &str) -> Result<String, String> {
        let uids = ResourceUid::singleton();
        let id = Some(uids.text_to_id(uid)).filter(|id| uids.has_id(*id));
        id.map(|id| uids.get_id_path(id).to_string())
            .ok_or_else(|| "no file in the project has that uid".to_owned())
    }

    /// A release export was checked as it was made.
    fn names_in(&self, folder: &str) -> Vec<String> {
        let listing = cfg!(feature = "editor").then(|| DirAccess::open(folder));
        let Some(listing) = listing.flatten() else {
            return Vec::new();
        };
        let names = [listing.get_files(), listing.get_directories()];
        let names = names.iter().flat_map(PackedStringArray::as_slice);
        names.map(GString::to_string).collect()
    }

    /// Only the editor shows warnings, and a game must not read all its scripts for one.
    fn is_key_in_scripts(&self, key: &str) -> bool {
        is_editor_hint() && is_main_thread() && is_quoted_in_a_script(key)
    }
}

/// The file of a script that a tree names.
pub fn script_path(path_or_class: &str) -> Result<String, String> {
    if path_or_class.contains('/') {
        let exists = ResourceLoader::singleton().exists(path_or_class);
        return exists
            .then(|| path_or_class.to_owned())
            .ok_or_else(|| "there is no such file".to_owned());
    }
    let classes = ProjectSettings::singleton().get_global_class_list();
    let field = |class: &AnyDictionary, name: &str| class.get(name).unwrap_or_default().to_string();
    let classes: Vec<_> = classes
        .iter_shared()
        .map(|class| (field(&class, "class"), field(&class, "path")))
        .collect();
    classes
        .iter()
        .find(|(name, _)| name == path_or_class)
        .map(|(_, path)| path.clone())
        .ok_or_else(|| {
            let advice = suggest(
                path_or_class,
                classes.iter().map(|(name, _)| name.as_str()),
                "check the spelling, or give its path",
            );
            format!("no script has that `class_name`; {advice}")
        })
}
