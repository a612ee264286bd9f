//! Prowl's logic, free of any engine: behaviour trees, blackboards, rooms and senses.
//!
//! This crate holds no code. It shows what is public of the crates below it: running a tree, with
//! the items here, and declaring your own nodes, with the [`prelude`], [`node!`] and the [`parts`].
//! All else, and whatever is marked `#[doc(hidden)]`, may change in any release.
//!
//! # Running a tree
//!
//! [`compile()`] a tree once into a [`Program`], and give that to any number of [`Agent`]s. They act
//! through your [`Host`]. A node that needs a part which the host does not [`offer!`] fails with a
//! warning.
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

pub use glam;
pub use prowl_nodes::standard_registry;
pub use prowl_tree::compile::compile;
pub use prowl_tree::diagnostic::{Diagnostic, Severity};
pub use prowl_tree::{
    Agent, BareHost, Compiled, EventError, Files, Host, NoFiles, NodeInfo, NodeRef, Program,
    Registry, Status, Text, Value, WrongType, choice, node, offer, part,
};

/// Everything that a node's file needs. Start at [`node!`].
pub mod prelude {
    #[doc(no_inline)]
    pub use glam::Vec3;
    pub use prowl_tree::prelude::{
        Behaviour, Child, Children, Condition, Exit, Formula, HostView, KeyOf, Local, Look,
        Outlook, Param, PerChild, Scratch, Target, Test, Tick,
    };

    #[doc(no_inline)]
    pub use crate::{NodeRef, Status, Text, Value, choice, node};
}

/// What a node can ask its host for, as in `cx.part::<dyn Body>()`. Declare your own with [`part!`].
pub mod parts {
    pub use prowl_nodes::parts::{Body, Senses, Waypoint};
    pub use prowl_tree::parts::{Part, Request};
    pub use prowl_world::motion::{Goal, Order, Progress};
}
