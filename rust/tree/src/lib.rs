//! Behaviour trees and blackboards: a tree file is parsed, compiled once, and run by any number of agents.
//!
//! This crate knows no room, sense or crowd. Nodes reach the world through a [`Host`].
//! Users depend on `prowl-core`, which shows what of this is public.

#![forbid(unsafe_code)]

mod agent;
pub mod blackboard;
pub mod compile;
pub mod declare;
pub mod diagnostic;
pub mod expr;
pub mod host;
pub mod nodes;
pub mod outline;
pub mod parts;
pub mod prelude;
pub mod rare;
pub mod runtime;
pub mod save;
pub mod saved_value;
pub mod scheduler;
mod stable_hash;
pub mod syntax;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use agent::Agent;
pub use blackboard::{NodeRef, Text, Value, WrongType};
pub use compile::{Compiled, Files, NoFiles, Registry, compile};
pub use declare::NodeInfo;
pub use host::{BareHost, Host};
pub use nodes::basic_registry;
pub use runtime::{EventError, Program, Status};
