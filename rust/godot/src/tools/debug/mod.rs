//! The debugger's side in a running game, and the classes that show it.
//!
//! A view, in the editor or in the game, has a [`Session`](session::Session) that records one agent.
//! The view asks and the session answers, so at most one message is ever under way.

mod agents;
mod hub;
mod monitor;
mod overlay;
mod plugin;
mod protocol;
mod reader;
mod recorder;
mod remote;
mod session;
mod subject;
mod trace_file;
mod value_text;

pub use remote::start;
