//! The core's log goes to Godot's output, and Godot's script errors are counted.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::logger::ErrorType;
use godot::classes::{ClassDb, ILogger, Os, ScriptBacktrace};
use godot::prelude::*;

use crate::engine::state::global;

/// How many script errors this thread has seen.
#[derive(Default)]
struct Count(u64);

/// Counts them for as long as it lives. Release builds of Godot report only C#'s exceptions.
struct Counting(Option<Gd<ProwlErrorCounter>>);

impl Default for Counting {
    fn default() -> Self {
        let has_csharp = ClassDb::singleton().class_exists("CSharpScript");
        let counter =
            (Os::singleton().is_debug_build() || has_csharp).then(ProwlErrorCounter::new_gd);
        Self(counter.inspect(|counter| Os::singleton().add_logger(counter)))
    }
}

impl Drop for Counting {
    fn drop(&mut self) {
        if let Some(counter) = &self.0 {
            Os::singleton().remove_logger(counter);
        }
    }
}

/// Warns of `problem` only for the first `subject` that has it, as a crowd of NPCs would all have it.
pub fn warn_once(subject: &str, problem: String) {
    #[derive(Default)]
    struct Warned(foldhash::HashSet<String>);
    const MOST: usize = 1000;

    let warned = super::state::global::<Warned>();
    let is_new = warned.borrow().0.len() < MOST && warned.borrow_mut().0.insert(problem.clone());
    if is_new {
        godot::global::godot_warn!("{subject}: {problem}");
    }
}

pub fn start() {
    if log::set_logger(&Output).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}

/// The errors that scripts have hit on this thread.
pub struct ScriptErrors(Rc<RefCell<Count>>);

impl ScriptErrors {
    /// They are counted from the first call on.
    pub fn counted() -> Self {
        global::<Counting>();
        Self(global())
    }

    /// What `work` gives, and whether a script hit an error meanwhile.
    #[inline]
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.0.borrow().0;
        (work(), self.0.borrow().0 != before)
    }
}

struct Output;

impl log::Log for Output {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() <= log::Level::Info
    }

    fn log(&self, record: &log::Record<'_>) {
        match record.level() {
            log::Level::Error => godot_error!("{}", record.args()),
            log::Level::Warn => godot_warn!("{}", record.args()),
            _ => godot_print!("{}", record.args()),
        }
    }

    fn flush(&self) {}
}

/// A failed call returns as if nothing had happened, so the log is the only witness.
#[derive(GodotClass)]
#[class(init, internal, tool, base = Logger)]
struct ProwlErrorCounter;

#[godot_api]
impl ILogger for ProwlErrorCounter {
    fn log_error(
        &mut self,
        _function: GString,
        _file: GString,
        _line: i32,
        code: GString,
        _rationale: GString,
        _editor_notify: bool,
        error_type: i32,
        _backtraces: Array<Gd<ScriptBacktrace>>,
    ) {
        // C# logs an exception as a plain error, with a stack trace that ends where it was caught.
        if error_type == ErrorType::SCRIPT.ord() || code.contains("CSharpInstanceBridge.Call(") {
            global::<Count>().borrow_mut().0 += 1;
        }
    }
}
