//! Loading and saving `*.bt.ron`. Godot calls these on any thread.

use std::collections::BTreeSet;

use godot::classes::{
    FileAccess, IResourceFormatLoader, IResourceFormatSaver, ResourceLoader, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;
use prowl_tree::compile::{Files, compile_bytes};

use super::{BehaviourTreeResource, ProjectFiles, is_tree_path, script_path};
use crate::engine::addon;
use crate::engine::disk::write_atomically;
use crate::tree::registry::registry;

const CLASS: &str = "BehaviourTreeResource";

/// Godot loads and saves trees for as long as this lives.
pub struct Formats(Gd<ProwlTreeLoader>, Gd<ProwlTreeSaver>);

impl Default for Formats {
    fn default() -> Self {
        let (loader, saver) = (ProwlTreeLoader::new_gd(), ProwlTreeSaver::new_gd());
        ResourceLoader::singleton().add_resource_format_loader(&loader);
        ResourceSaver::singleton().add_resource_format_saver(&saver);
        Self(loader, saver)
    }
}

impl Drop for Formats {
    fn drop(&mut self) {
        ResourceLoader::singleton().remove_resource_format_loader(&self.0);
        ResourceSaver::singleton().remove_resource_format_saver(&self.1);
    }
}

/// Godot's file system goes by the last extension, and its dialogs by the whole one.
fn extensions() -> PackedStringArray {
    ["bt.ron", "ron"].map(GString::from).into()
}

#[derive(GodotClass)]
#[class(init, internal, tool, base = ResourceFormatLoader)]
struct ProwlTreeLoader;

#[godot_api]
impl IResourceFormatLoader for ProwlTreeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        extensions()
    }

    fn recognize_path(&self, path: GString, _type: StringName) -> bool {
        is_tree_path(&path.to_string())
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_tree_path(&path.to_string()) {
            CLASS.into()
        } else {
            GString::new()
        }
    }

    /// Exports of selected resources take what this lists.
    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        let path = path.to_string();
        let compiled = compile_bytes(
            &path,
            &ProjectFiles.read(&path).unwrap_or_default(),
            registry(),
            &ProjectFiles,
        );
        let scripts = compiled.scripts.into_iter().filter_map(|script| {
            script_path(&script)
                .ok()
                .or(script.contains('/').then_some(script))
        });
        let exists = |named: &String| *named != path && FileAccess::file_exists(named);
        let named = compiled.named_trees.into_iter().filter(exists);
        let trees: BTreeSet<_> = named.chain(compiled.subtrees).collect();
        let paths = trees.into_iter().chain(scripts);
        // Without the extension, such an export could not load the tree at all.
        paths
            .map(|path| GString::from(&path))
            .chain(addon::manifest())
            .collect()
    }

    /// A file with mistakes loads too, or scenes would silently lose their reference to it.
    fn load(
        &self,
        path: GString,
        _original_path: GString,
        _use_sub_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        let Ok(bytes) = ProjectFiles.read(&path.to_string()) else {
            return Error::ERR_FILE_NOT_FOUND.to_variant();
        };
        let mut resource = BehaviourTreeResource::new_gd();
        resource.bind_mut().take_bytes(&bytes);
        resource.bind_mut().origin_path = path;
        resource.to_variant()
    }
}

#[derive(GodotClass)]
#[class(init, internal, tool, base = ResourceFormatSaver)]
struct ProwlTreeSaver;

fn as_tree(resource: Option<Gd<Resource>>) -> Option<Gd<BehaviourTreeResource>> {
    resource?.try_cast().ok()
}

#[godot_api]
impl IResourceFormatSaver for ProwlTreeSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        as_tree(resource).is_some()
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        as_tree(resource)
            .map(|_| ["bt.ron".into()].into())
            .unwrap_or_default()
    }

    fn recognize_path(&self, resource: Option<Gd<Resource>>, path: GString) -> bool {
        as_tree(resource).is_some() && is_tree_path(&path.to_string())
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let Some(mut tree) = as_tree(resource) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        let text = tree.bind().text.to_string();
        let unreadable = tree.bind().unreadable_bytes.clone();
        // The editor saves every resource that it has loaded, and the file may be newer than this one.
        let hash = tree.bind().text.hash_u32();
        let is_own_file = tree.bind().origin_path == path && FileAccess::file_exists(&path);
        if is_own_file && hash == tree.bind().saved_hash {
            return Error::OK;
        }
        let on_disk = ProjectFiles
            .read(&path.to_string())
            .ok()
            .and_then(|bytes| prowl_tree::syntax::decode(&bytes).ok());
        let outcome = match unreadable.is_empty() {
            _ if on_disk.as_ref() == Some(&text) => Error::OK,
            true => write_atomically(&path, text.as_bytes().into()),
            false => write_atomically(&path, unreadable),
        };
        if is_own_file && outcome == Error::OK {
            tree.bind_mut().saved_hash = hash;
        }
        outcome
    }
}
