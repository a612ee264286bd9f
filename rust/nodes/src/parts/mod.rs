//! What these nodes ask a host for. A Godot node, a crowd member and a test double each offer some.

mod body;
mod building;
mod combat;
mod ground;
mod hunt;
mod noises;
mod places;
mod presentation;
mod scouting;
mod senses;
mod shapes;

pub use body::{Body, Waypoint};
pub use building::{Building, DoorUse};
pub use combat::{Blow, Combat};
pub use ground::{Ground, OnMesh, Platforms};
pub use hunt::Hunt;
pub use noises::Noises;
pub use places::{PlaceInfo, PlaceUse, Places};
pub use presentation::{Playback, Presentation, Timing};
pub use scouting::Scouting;
pub use senses::{Leads, Senses};
pub use shapes::Shapes;
