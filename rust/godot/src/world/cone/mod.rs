//! The ground that an NPC sees, drawn for the player or in the debugger.

mod class;
mod view;

pub(crate) use view::{Palette, View};
