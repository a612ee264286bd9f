//! The addon's own files, wherever its folder has been put.

use godot::classes::{GDExtensionManager, GDScript, ResourceLoader};
use godot::prelude::*;

/// The path of `prowl.gdextension`.
pub fn manifest() -> Option<GString> {
    let extensions = GDExtensionManager::singleton().get_loaded_extensions();
    let is_own = |path: &GString| path.ends_with("/prowl.gdextension");
    extensions.to_vec().into_iter().find(is_own)
}

/// The script at `path` in the addon, if it is there and can run.
pub fn script(path: &str) -> Option<Gd<GDScript>> {
    let path = manifest()?.get_base_dir().path_join(path);
    let exists = ResourceLoader::singleton().exists(&path);
    let script: Gd<GDScript> = exists.then(|| try_load(&path).ok())??;
    script.can_instantiate().then_some(script)
}

/// A new instance of that [`script`].
pub fn instantiate<T: GodotClass>(path: &str, arguments: &[Variant]) -> Option<Gd<T>> {
    script(path)?.call("new", arguments).try_to().ok()
}
