//! The core's log goes to Godot's output, and Godot's script errors are counted.

use std::cell::{Cell, RefCell};

use godot::classes::logger::ErrorType;
use godot::classes::{ILogger, Os, ScriptBacktrace};
use godot::prelude::*;

thread_local! {
    static SCRIPT_ERRORS: Cell<u64> = const { Cell::new(0) };
    static COUNTER: RefCell<Option<Gd<ProwlErrorCounter>>> = const { RefCell::new(None) };
}

pub fn start() {
    if log::set_logger(&Output).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}

/// Starts counting script errors. Release builds of Godot report none.
pub fn count_script_errors() {
    if COUNTER.with_borrow(Option::is_none) && Os::singleton().is_debug_build() {
        let counter = ProwlErrorCounter::new_gd();
        Os::singleton().add_logger(&counter);
        COUNTER.set(Some(counter));
    }
}

/// How many script errors this thread has seen.
pub fn script_errors() -> u64 {
    SCRIPT_ERRORS.get()
}

pub fn shut_down() {
    if let Some(counter) = COUNTER.take() {
        Os::singleton().remove_logger(&counter);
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
        _code: GString,
        _rationale: GString,
        _editor_notify: bool,
        error_type: i32,
        _backtraces: Array<Gd<ScriptBacktrace>>,
    ) {
        if error_type == ErrorType::SCRIPT.ord() {
            SCRIPT_ERRORS.set(SCRIPT_ERRORS.get() + 1);
        }
    }
}
