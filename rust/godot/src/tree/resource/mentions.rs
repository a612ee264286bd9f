//! What the project's scripts have in quotes, so that the editor knows a key that only they use.

use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use godot::classes::{DirAccess, FileAccess};
use prowl_tree::compile::quoted_words;

use crate::engine::prelude::*;

/// A tree is checked on every edit, and the project's folders are not listed that often.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Scripts {
    /// By path, with the time of its last change, in seconds since 1970.
    words: HashMap<GString, (u64, HashSet<String>)>,
    last_look: Option<Instant>,
}

/// Call it on the main thread.
pub(super) fn is_quoted_in_a_script(word: &str) -> bool {
    let scripts = global::<Scripts>();
    let mut scripts = scripts.borrow_mut();
    if (scripts.last_look).is_none_or(|last| last.elapsed() > TIME_BETWEEN_LOOKS) {
        let mut old = std::mem::take(&mut scripts.words);
        for path in scripts_under(&"res://".into()) {
            let modified = FileAccess::get_modified_time(&path);
            let known = old.remove(&path).filter(|(time, _)| *time == modified);
            let entry = known.unwrap_or_else(|| {
                let bytes = FileAccess::get_file_as_bytes(&path);
                let source = String::from_utf8_lossy(bytes.as_slice());
                (modified, quoted_words(&source).map(str::to_owned).collect())
            });
            scripts.words.insert(path, entry);
        }
        scripts.last_look = Some(Instant::now());
    }
    scripts.words.values().any(|(_, all)| all.contains(word))
}

/// Without Prowl's own, and the folders that Godot leaves out.
fn scripts_under(folder: &GString) -> Vec<GString> {
    let is_left_out = [".gdignore", "prowl.gdextension"]
        .iter()
        .any(|sign| FileAccess::file_exists(&folder.path_join(*sign)));
    let Some(listing) = DirAccess::open(folder).filter(|_| !is_left_out) else {
        return Vec::new();
    };
    let is_script = |file: &GString| file.ends_with(".gd") || file.ends_with(".cs");
    let files = listing.get_files().to_vec().into_iter().filter(is_script);
    let mut found: Vec<_> = files.map(|file| folder.path_join(&file)).collect();
    for inner in listing.get_directories().as_slice() {
        if !inner.begins_with(".") && !listing.is_link(inner) {
            found.extend(scripts_under(&folder.path_join(inner)));
        }
    }
    found
}
