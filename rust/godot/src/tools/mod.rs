//! The editor, the debugger and the check on exports. No game depends on them.

pub mod debug;
#[cfg(feature = "editor")]
mod editor;
mod export_check;
mod gizmos;
mod graph_layout;
