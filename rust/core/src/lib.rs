//! Prowl's logic, free of any engine: behaviour trees, blackboards, rooms and senses.
//!
//! # What is promised
//!
//! Only what these pages show is public: running a tree, with the items here, and declaring your
//! own nodes, with the [`prelude`] and [`node!`]. Everything marked `#[doc(hidden)]` is internal.
//! It is `pub` so that Prowl's Godot classes, its command and its macros can reach it, and may
//! change in any release.
//!
//! # Running a tree
//!
//! [`compile()`] a tree once into a [`Program`], and give that to any number of [`Agent`]s. They act
//! through your [`Host`]. The built-in nodes that walk, see or fight need Godot's, and fail with a
//! warning under any other.
//!
//! ```
//! use prowl_core::{Agent, Host, NoFiles, Value, compile, standard_registry};
//!
//! struct Game {
//!     signals: Vec<String>,
//! }
//!
//! impl Host for Game {
//!     fn send_signal(&mut self, name: &str, _value: &Value) -> Result<(), String> {
//!         self.signals.push(name.to_owned());
//!         Ok(())
//!     }
//! }
//!
//! let text = r#"Tree(
//!     blackboard: {"health": Float(1.0)},
//!     root: ReactiveSelector(children: [
//!         Guard(when: "health < 0.2", child: SendSignal(signal: "surrender")),
//!         Idle(name: "Stand guard"),
//!     ]),
//! )"#;
//! let compiled = compile("guard.bt.ron", text, &standard_registry(), &NoFiles);
//! assert!(compiled.diagnostics.is_empty());
//!
//! let mut game = Game { signals: Vec::new() };
//! let mut guard = Agent::new(compiled.program.unwrap(), 7);
//! guard.tick(&mut game, 0.1);
//! assert_eq!(guard.running_nodes().last().unwrap(), "Stand guard");
//!
//! guard.set("health", 0.1)?;
//! guard.tick(&mut game, 0.1);
//! assert_eq!(game.signals, ["surrender"]);
//! # Ok::<(), prowl_core::WrongType>(())
//! ```

#![forbid(unsafe_code)]

mod agent;
pub mod prelude;
mod stable_hash;
mod stored;
#[cfg(test)]
mod testing;

pub use agent::Agent;
pub use blackboard::{NodeRef, Text, Value, WrongType};
pub use compile::{Compiled, Files, NoFiles, compile};
pub use declare::Registry;
pub use diagnostic::{Diagnostic, Severity};
pub use glam;
pub use host::{BareHost, Host};
pub use nodes::standard_registry;
pub use program::{NodeInfo, Program};
pub use runtime::Status;

#[doc(hidden)]
pub mod blackboard;
#[doc(hidden)]
pub mod bulk;
#[doc(hidden)]
pub mod combat;
#[doc(hidden)]
pub mod compile;
#[doc(hidden)]
pub mod crowd;
#[doc(hidden)]
pub mod declare;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod expr;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod hunt;
#[doc(hidden)]
pub mod motion;
#[doc(hidden)]
pub mod navmesh;
#[doc(hidden)]
pub mod nodes;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod rig;
#[doc(hidden)]
pub mod rooms;
#[doc(hidden)]
pub mod runtime;
#[doc(hidden)]
pub mod save;
#[doc(hidden)]
pub mod scheduler;
#[doc(hidden)]
pub mod sealed;
#[doc(hidden)]
pub mod senses;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod trace;
