//! Prowl's logic, free of any engine: behaviour trees, blackboards, rooms and senses.
//!
//! A tree is compiled once into a shared [`Program`](program::Program). Each agent owns a small
//! [`Instance`](runtime::Instance) of it, which acts through a [`Host`](host::Host).
//!
//! ```
//! use prowl_core::blackboard::{Board, Key, Value, View};
//! use prowl_core::compile::{NoFiles, compile};
//! use prowl_core::host::BareHost;
//! use prowl_core::nodes::standard_registry;
//! use prowl_core::runtime::{Instance, Surroundings, Time};
//!
//! let text = r#"Tree(blackboard: {"laps": Int(0)}, root: Set(key: "laps", to: "laps + 1"))"#;
//! let program = compile("laps.bt.ron", text, &standard_registry(), &NoFiles).program.unwrap();
//!
//! let board = Board::new();
//! let view = View::attach(&board, program.layout(), None);
//! let agent = Instance::new(program, 7);
//! let time = Time { now: 0.1, delta: 0.1 };
//! agent.tick(Surroundings::new(&*view, &mut BareHost, time));
//! assert_eq!(board.get(&Key::new("laps")), Value::Int(1));
//! ```

#![forbid(unsafe_code)]

pub mod blackboard;
pub mod combat;
pub mod compile;
pub mod crowd;
pub mod declare;
pub mod diagnostic;
pub mod edit;
pub mod expr;
pub mod host;
pub mod hunt;
pub mod motion;
pub mod navmesh;
pub mod nodes;
pub mod prelude;
pub mod program;
pub mod random;
pub mod rig;
pub mod rooms;
pub mod runtime;
pub mod save;
pub mod scheduler;
pub mod sealed;
pub mod senses;
mod stable_hash;
pub mod syntax;
#[cfg(test)]
mod testing;
pub mod trace;

pub use glam;
