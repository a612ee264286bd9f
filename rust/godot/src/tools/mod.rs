//! The editor, its gizmos, the debugger and the check on exports.

pub mod debug;
#[cfg(feature = "editor")]
mod editor;
mod export_check;
mod gizmos;
mod graph_layout;
pub mod name_clash;
