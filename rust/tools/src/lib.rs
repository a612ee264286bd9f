//! What people do with trees, apart from playing them.

#![forbid(unsafe_code)]

pub mod disk;
pub mod draw;
pub mod edit;
pub mod format;
pub mod import;
pub mod run;
pub mod state;
pub mod trace;

/// A user's text on one line, with nothing that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
