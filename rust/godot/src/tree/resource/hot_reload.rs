//! Notices when a running tree's file, or one of its subtrees, is saved. Release builds do not look.

use std::time::{Duration, Instant, SystemTime};

use godot::classes::{FileAccess, Os};
use prowl_tree::compile::{Compiled, Files};

use super::{BehaviourTreeResource, ProjectFiles, is_tree_path};
use crate::engine::prelude::*;

/// Files are looked at after this many physics frames or this long, whichever comes first.
const FRAMES_BETWEEN_LOOKS: u32 = 30;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// Godot gives file times in whole seconds, so a file this recent may have changed unnoticed.
const UNCERTAIN_SECONDS: u64 = 2;

struct WatchedFile {
    path: String,
    /// Seconds since 1970. `None` while that proves nothing.
    modified: Option<u64>,
    bytes: Option<Vec<u8>>,
}

struct Watched {
    resource: InstanceId,
    own_file: Option<WatchedFile>,
    subtrees: Vec<WatchedFile>,
}

#[derive(Default)]
struct Watcher {
    watched: Vec<Watched>,
    frames: u32,
    last_look: Option<Instant>,
}

pub(super) fn watch(resource: &Gd<BehaviourTreeResource>, compiled: &Compiled) {
    let (id, path) = (resource.instance_id(), resource.get_path().to_string());
    let own_path = is_tree_path(&path).then_some(path);
    if !Os::singleton().is_debug_build() || (own_path.is_none() && compiled.subtrees.is_empty()) {
        return;
    }
    let subtrees = compiled
        .subtrees
        .iter()
        .cloned()
        .map(WatchedFile::new)
        .collect();
    let watcher = global::<Watcher>();
    let mut watcher = watcher.borrow_mut();
    match watcher.watched.iter_mut().find(|old| old.resource == id) {
        Some(old) => old.subtrees = subtrees,
        None => watcher.watched.push(Watched {
            resource: id,
            own_file: own_path.map(WatchedFile::new),
            subtrees,
        }),
    }
}

/// Call it on every physics frame.
pub fn poll() {
    let changes = global::<Watcher>().borrow_mut().changes();
    for (id, new_bytes) in changes {
        if let Some(mut resource) = lookup::<BehaviourTreeResource>(id) {
            let mut resource = resource.bind_mut();
            if let Some(bytes) = new_bytes {
                resource.take_bytes(&bytes);
            }
            resource.invalidate();
        }
    }
}

impl Watcher {
    /// The resources to compile again, each with its own file's bytes if those changed.
    fn changes(&mut self) -> Vec<(InstanceId, Option<Vec<u8>>)> {
        self.frames += 1;
        let is_recent = || {
            self.last_look
                .is_some_and(|last| last.elapsed() < TIME_BETWEEN_LOOKS)
        };
        if self.watched.is_empty() || (self.frames < FRAMES_BETWEEN_LOOKS && is_recent()) {
            return Vec::new();
        }
        (self.frames, self.last_look) = (0, Some(Instant::now()));
        self.watched
            .retain(|watched| watched.resource.lookup_validity());
        let change = |watched: &mut Watched| {
            let new_bytes = watched
                .own_file
                .as_mut()
                .and_then(|file| file.update().then(|| file.bytes.clone())?);
            let changed_subtrees = watched
                .subtrees
                .iter_mut()
                .map(WatchedFile::update)
                .filter(|changed| *changed)
                .count();
            (new_bytes.is_some() || changed_subtrees > 0).then_some((watched.resource, new_bytes))
        };
        self.watched.iter_mut().filter_map(change).collect()
    }
}

impl WatchedFile {
    fn new(path: String) -> Self {
        Self {
            bytes: ProjectFiles.read(&path).ok(),
            modified: None,
            path,
        }
    }

    /// Gives whether its content has changed. A file that is gone for a moment, as during a save, has not.
    fn update(&mut self) -> bool {
        if !FileAccess::file_exists(&self.path) {
            return false;
        }
        let modified = FileAccess::get_modified_time(&self.path);
        if self.modified == Some(modified) {
            return false;
        }
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |since| since.as_secs());
        self.modified =
            Some(modified).filter(|modified| now.abs_diff(*modified) > UNCERTAIN_SECONDS);
        let bytes = ProjectFiles.read(&self.path).ok();
        std::mem::replace(&mut self.bytes, bytes) != self.bytes
    }
}
