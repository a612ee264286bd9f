//! Godot itself, made safe and short to use. Nothing here knows any of Prowl's classes.

pub mod checks;
pub mod convert;
pub mod direct;
pub mod disk;
pub mod frames;
pub mod logging;
pub mod saving;
pub mod scene;
pub mod shapes;
