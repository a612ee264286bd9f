//! Every use of what gdext hides, for which its version is pinned.

mod calls;
mod setters;

pub use calls::{Name, call, emit, identity};
pub(crate) use setters::{node_setters, number_setters};
