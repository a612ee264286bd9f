//! The project's files, as far as they concern its trees.

use std::collections::BTreeMap;

use godot::classes::{DirAccess, FileAccess, Time};
use godot::prelude::*;
use prowl_tools::edit::{Document, Project};
use prowl_tree::compile::Files;

use super::describe;
use super::document::ProwlTreeDocument;
use crate::engine::addon;
use crate::tree::registry::registry;
use crate::tree::resource::{ProjectFiles, is_tree_path};

/// What Prowl's editor knows of the project around a tree. It is not meant for games, and exports lack it.
#[derive(GodotClass)]
#[class(tool)]
struct ProwlProject {
    project: Project,
    /// When each file was changed, in seconds. It is 0 for one that may have changed again in that second.
    times: BTreeMap<String, u64>,
    is_stale: bool,
}

#[godot_api]
impl IRefCounted for ProwlProject {
    fn init(_: Base<RefCounted>) -> Self {
        let addon = addon::manifest().unwrap_or_default().get_base_dir();
        Self {
            project: Project::new(registry(), &addon.to_string()),
            times: BTreeMap::new(),
            is_stale: true,
        }
    }
}

#[godot_api]
impl ProwlProject {
    /// Files may have changed. They are read when they are next needed.
    #[func]
    fn forget(&mut self) {
        self.is_stale = true;
    }

    /// Every tree file. The editor's own list lags behind a move.
    #[func]
    fn find_trees() -> PackedStringArray {
        let mut paths = Vec::new();
        list_files("res://", &mut paths);
        describe::strings(paths.iter().filter(|path| is_tree_path(path)))
    }

    /// The findings of `document`, each with the `node` or `key` that it is about. From now on, its
    /// unsaved edits count for the other trees too.
    #[func]
    fn check(&mut self, document: Option<Gd<ProwlTreeDocument>>) -> Array<VarDictionary> {
        let Some(open) = document.as_ref().map(Gd::bind) else {
            return Array::new();
        };
        let project = self.fresh();
        project.set_unsaved(&open.document, open.is_modified());
        project
            .findings(&open.document, &ProjectFiles)
            .iter()
            .map(describe::finding)
            .collect()
    }

    /// The keys of the tree at `path`, as `ProwlTreeDocument.get_keys` gives them.
    #[func]
    fn get_keys_of(&mut self, path: String) -> Array<VarDictionary> {
        let keys = self.fresh().tree(&path).map(Document::keys);
        keys.iter().flatten().map(describe::key).collect()
    }

    /// The tree at `path`, and those that run it as a subtree.
    #[func]
    fn get_users_of(&mut self, path: String) -> PackedStringArray {
        describe::strings(self.fresh().users_of(&path))
    }

    /// The `name`, `declaration`, `class` and `property` of each key that sensors write for the tree at `path`.
    #[func]
    fn get_sensor_keys(&mut self, path: String) -> Array<VarDictionary> {
        let keys = self.fresh().sensor_keys(&path).into_iter();
        keys.map(|key| {
            vdict! {
                "name" => key.name,
                "declaration" => key.declaration,
                "class" => key.class,
                "property" => key.property,
            }
        })
        .collect()
    }

    /// How `document` had best declare the key `name`, which it uses.
    #[func]
    fn get_declaration(&mut self, document: Option<Gd<ProwlTreeDocument>>, name: String) -> String {
        let Some(open) = document.as_ref().map(Gd::bind) else {
            return String::new();
        };
        let sensors = self.fresh().sensor_keys(open.document.path());
        let sensor = sensors.iter().find(|key| key.name == name);
        let guess = || open.document.declaration_for(&name, &ProjectFiles);
        sensor.map_or_else(guess, |key| key.declaration).to_owned()
    }

    /// The `texts` of the trees that a renaming changes, by their paths, or its `refusal`.
    #[func]
    fn rename_key(&mut self, path: String, old: String, new: String) -> VarDictionary {
        self.forget();
        let (mut texts, mut refusal) = (VarDictionary::new(), String::new());
        match self.fresh().rename_key(&path, &old, &new) {
            Ok(trees) => trees
                .iter()
                .for_each(|tree| texts.set(tree.path(), tree.text())),
            Err(why) => refusal = why.to_string(),
        }
        vdict! { "texts" => &texts, "refusal" => refusal }
    }

    /// The `path`, `line` and `what` of each place that still has a renamed key's old name.
    #[func]
    fn get_leftovers(&mut self, path: String, old: String, new: String) -> Array<VarDictionary> {
        let found = self.fresh().leftovers(&path, &old, &new).into_iter();
        found
            .map(|left| vdict! { "path" => left.path, "line" => left.line as i64, "what" => left.what })
            .collect()
    }
}

impl ProwlProject {
    fn fresh(&mut self) -> &mut Project {
        if std::mem::take(&mut self.is_stale) {
            self.read_changed_files();
        }
        &mut self.project
    }

    fn read_changed_files(&mut self) {
        let now = Time::singleton().get_unix_time_from_system() as u64;
        let mut paths = Vec::new();
        list_files("res://", &mut paths);
        paths.retain(|path| self.project.wants(path));
        let mut known = std::mem::take(&mut self.times);
        for path in paths {
            let time = FileAccess::get_modified_time(&path);
            if known.remove(&path) != Some(time) {
                let bytes = ProjectFiles.read(&path).unwrap_or_default();
                let text = match is_tree_path(&path) {
                    true => prowl_tree::syntax::decode(&bytes)
                        .unwrap_or_default()
                        .into(),
                    false => String::from_utf8_lossy(&bytes),
                };
                self.project.set_file(&path, &text);
            }
            self.times.insert(path, if time < now { time } else { 0 });
        }
        known.keys().for_each(|gone| self.project.remove_file(gone));
    }
}

/// The files under `folder` that Godot does not ignore.
fn list_files(folder: &str, paths: &mut Vec<String>) {
    let Some(mut listing) = DirAccess::open(folder) else {
        return;
    };
    if listing.file_exists(".gdignore") {
        return;
    }
    let path = |name: &GString| GString::from(folder).path_join(name).to_string();
    paths.extend(listing.get_files().as_slice().iter().map(path));
    for inner in listing.get_directories().as_slice() {
        if !inner.begins_with(".") && !listing.is_link(inner) {
            list_files(&path(inner), paths);
        }
    }
}
