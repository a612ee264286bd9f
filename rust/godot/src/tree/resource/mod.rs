//! Tree files as resources.

mod files;
mod format;
pub mod hot_reload;
mod mentions;
mod name;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

pub use files::{ProjectFiles, script_path};
pub use format::Formats;
use godot::classes::{IResource, Resource};
use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;
pub use name::TreeName;
pub use prowl_tree::compile::is_tree_path;
use prowl_tree::compile::{Compiled, compile, compile_bytes};
use prowl_tree::diagnostic::Severity;
use prowl_tree::runtime::Program;

use crate::engine::state::global;
use crate::tree::registry::registry;

/// Is told, after each edit of a resource, of its newest version without errors.
pub type Follower = fn(&Gd<BehaviourTreeResource>, &Arc<Program>);

/// How often any resource has been edited, on any thread.
static EDITS: AtomicU64 = AtomicU64::new(0);

/// The last answer of `follow`. NPCs are spawned in waves of one tree, and a bind is a twentieth of a spawn.
#[derive(Default)]
struct LastFollowed {
    /// The resource, and [`EDITS`] at the time.
    version: Option<(InstanceId, u64)>,
    program: Weak<Program>,
}

/// A behaviour tree, usually a `*.bt.ron` file. It is compiled once, and shared by every NPC that runs it.
///
/// A file with mistakes still loads. `get_diagnostics` lists them, and a `BehaviourTree` prints them.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct BehaviourTreeResource {
    base: Base<Resource>,
    /// The tree's source. Setting it updates the NPCs that run it, unless it has errors.
    #[var(set = set_text, usage_flags = [STORAGE])]
    text: GString,
    /// The file that the text came from, where relative paths start even in a duplicate.
    #[var(get = _get_origin_path, set = _set_origin_path, usage_flags = [STORAGE, INTERNAL])]
    origin_path: GString,
    /// The file's bytes, if they are not text.
    #[var(get = _get_unreadable_bytes, set = _set_unreadable_bytes, usage_flags = [STORAGE, INTERNAL])]
    unreadable_bytes: PackedByteArray,
    /// The hash of its text when its file was last read or written, which tells whether it has edits of its own.
    #[var(get = _get_saved_hash, set = _set_saved_hash, usage_flags = [STORAGE, INTERNAL])]
    saved_hash: u32,
    compiled: Option<Arc<Compiled>>,
    /// The newest version without errors.
    last_good: Option<Arc<Program>>,
    /// Whether an NPC has asked for it.
    is_in_use: bool,
    follower: Option<Follower>,
    has_reported: bool,
}

#[godot_api]
impl IResource for BehaviourTreeResource {}

#[godot_api]
impl BehaviourTreeResource {
    /// A tree from its source. Paths in it start from `res://`.
    #[func]
    fn from_text(text: GString) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().text = text;
        name::register(resource.instance_id());
        resource
    }

    /// Its errors and warnings, each a dictionary of `line` and `column` (counted from 1),
    /// `severity` ("error" or "warning"), `message`, and `path`, which may be a subtree's.
    #[func]
    fn get_diagnostics(&mut self) -> Array<VarDictionary> {
        let describe = |found: &prowl_tree::diagnostic::Diagnostic| {
            vdict! {
                "line" => found.line as i64,
                "column" => found.column as i64,
                "severity" => found.severity.to_string(),
                "message" => found.message.as_str(),
                "path" => found.path.as_str(),
            }
        };
        self.compiled().diagnostics.iter().map(describe).collect()
    }

    #[func]
    pub fn set_text(&mut self, text: GString) {
        self.text = text;
        self.unreadable_bytes.clear();
        name::register(self.base().instance_id());
        self.invalidate();
    }

    // gdext's own accessors would be listed as public methods.

    #[func]
    fn _get_origin_path(&self) -> GString {
        self.origin_path.clone()
    }

    #[func]
    fn _set_origin_path(&mut self, value: GString) {
        self.origin_path = value;
    }

    #[func]
    fn _get_unreadable_bytes(&self) -> PackedByteArray {
        self.unreadable_bytes.clone()
    }

    #[func]
    fn _set_unreadable_bytes(&mut self, value: PackedByteArray) {
        self.unreadable_bytes = value;
    }

    #[func]
    fn _get_saved_hash(&self) -> u32 {
        self.saved_hash
    }

    #[func]
    fn _set_saved_hash(&mut self, value: u32) {
        self.saved_hash = value;
    }
}

impl BehaviourTreeResource {
    /// Compiles it, or gives the result of doing so. Files change under the editor, so there it is always fresh.
    pub fn compiled(&mut self) -> Arc<Compiled> {
        if let Some(compiled) = self.compiled.clone().filter(|_| !is_editor_hint()) {
            return compiled;
        }
        let path = self.file().unwrap_or_else(|| "res://<text>".to_owned());
        let compiled = Arc::new(match self.unreadable_bytes.as_slice() {
            [] => compile(&path, &self.text.to_string(), registry(), &ProjectFiles),
            bytes => compile_bytes(&path, bytes, registry(), &ProjectFiles),
        });
        self.last_good = compiled.program.clone().or(self.last_good.take());
        self.compiled = Some(compiled.clone());
        compiled
    }

    /// What NPCs run: the newest version without errors. Errors are printed once.
    pub fn program(this: &mut Gd<Self>) -> Option<Arc<Program>> {
        Self::program_for(this, None)
    }

    /// As [`Self::program`], for one who must learn of the next version at once.
    pub fn follow(this: &mut Gd<Self>, follower: Follower) -> Option<Arc<Program>> {
        let version = Some((this.instance_id_unchecked(), EDITS.load(Ordering::Acquire)));
        let last = global::<LastFollowed>();
        let known = (last.borrow().program.upgrade()).filter(|_| last.borrow().version == version);
        known.or_else(|| {
            let found = Self::program_for(this, Some(follower))?;
            let program = Arc::downgrade(&found);
            last.replace(LastFollowed { version, program });
            Some(found)
        })
    }

    fn program_for(this: &mut Gd<Self>, follower: Option<Follower>) -> Option<Arc<Program>> {
        let mut resource = this.bind_mut();
        resource.follower = follower.or(resource.follower);
        let (compiled, program) = (resource.compiled(), resource.last_good.clone());
        let is_new = !std::mem::replace(&mut resource.has_reported, true);
        resource.is_in_use = true;
        drop(resource);
        if is_new {
            hot_reload::watch(this, &compiled);
            let outcome = if program.is_some() {
                "\nThe previous version of the tree keeps running."
            } else {
                ""
            };
            for error in compiled
                .diagnostics
                .iter()
                .filter(|found| found.severity == Severity::Error)
            {
                godot_error!("{error}{outcome}");
            }
        }
        program
    }

    fn file(&self) -> Option<String> {
        let path = self.base().get_path().to_string();
        [path.clone(), self.origin_path.to_string()]
            .into_iter()
            .find(|path| is_tree_path(path))
            .or(Some(path).filter(|path| !path.is_empty()))
    }

    fn take_bytes(&mut self, bytes: &[u8]) {
        (self.text, self.unreadable_bytes) = match prowl_tree::syntax::decode(bytes) {
            Ok(text) => (text.as_str().into(), PackedByteArray::new()),
            Err((text, _)) => (text.as_str().into(), bytes.into()),
        };
        self.saved_hash = self.text.hash_u32();
        // Godot's strings end at a null character.
        if bytes.contains(&0) && self.text.to_string().len() < bytes.len() / 2 {
            self.unreadable_bytes = bytes.into();
        }
    }

    /// Its text, or a subtree's, has changed.
    fn invalidate(&mut self) {
        (self.compiled, self.has_reported) = (None, false);
        EDITS.fetch_add(1, Ordering::Release);
        let (mut this, is_in_use, follower) = (self.to_gd(), self.is_in_use, self.follower);
        let mut base = self.base_mut();
        if is_in_use
            && is_main_thread()
            && let Some((program, tell)) = Self::program(&mut this).zip(follower)
        {
            tell(&this, &program);
        }
        base.emit_changed();
    }
}
