//! Godot itself, made safe and short to use. Nothing here knows any of Prowl's classes.

pub mod addon;
pub mod checks;
pub mod checkup;
pub mod connection;
pub mod convert;
pub mod disk;
pub mod drawing;
pub mod frames;
pub mod gauge;
pub mod id;
pub mod id_map;
pub mod identity;
pub mod internals;
pub mod logging;
pub mod prefix;
pub mod prelude;
pub mod rota;
pub mod saving;
pub mod scene;
pub mod setters;
pub mod shapes;
pub mod space;
pub mod state;
pub mod tracked;
pub mod twins;
pub mod typed;
