//! The visual editor's side in Rust. Its controls are in `addons/prowl/editor`.
//!
//! Only the editor's library has this module.

mod describe;
mod document;
mod file;
mod fitting;
mod import;
mod plugin;
mod project;
mod request;
