//! How nodes reach the world. A Godot node, a crowd member and a test double each implement [`Host`].

pub mod body;
pub mod building;
pub mod combat;
pub mod ground;
pub mod hunt;
pub mod presentation;
mod scene;
mod scripts;
pub mod senses;

use glam::Vec3;

pub use body::Body;
pub use building::Building;
pub use combat::Combat;
pub use ground::Ground;
pub use hunt::Hunt;
pub use presentation::Presentation;
pub use scene::{Scene, Site};
pub use scripts::{Progress, Role, ScriptNode, Scripts};
pub use senses::Senses;

use crate::blackboard::{NodeRef, Value};
use crate::bulk::Bulk;
use crate::diagnostic::Severity;
use crate::program::NodeInfo;

/// A part of [`Host`] that a kind of node cannot do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Need {
    Body,
    Building,
    Combat,
    Hunt,
    Presentation,
    Scene,
    Scripts,
    Senses,
}

/// One agent's world. Every method has a default, which offers nothing.
pub trait Host {
    /// Tells the user that `node` cannot work. It comes once for each node and agent.
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        let level = if severity == Severity::Error {
            log::Level::Error
        } else {
            log::Level::Warn
        };
        log::log!(
            level,
            "{}:{}: {}: {message}",
            node.path,
            node.line,
            node.title()
        );
    }

    /// What the user must add to meet `need`.
    #[doc(hidden)]
    fn advice(&mut self, need: Need) -> String {
        format!("this agent's host offers no {need:?}")
    }

    /// The value whose [`Opaque::encode`](crate::blackboard::Opaque::encode) gave `bytes`.
    #[doc(hidden)]
    fn decode(&mut self, _bytes: &[u8]) -> Value {
        Value::Unset
    }

    /// Prints a line for the `Log` node.
    fn log(&mut self, message: &str) {
        log::info!("{message}");
    }

    /// The agent's own node.
    fn agent(&mut self) -> Option<NodeRef> {
        None
    }

    /// Whether `node` has not been freed.
    fn is_alive(&mut self, _node: NodeRef) -> bool {
        true
    }

    /// Where `node` is. 2D nodes are at `(x, 0, y)`.
    fn position_of(&mut self, _node: NodeRef) -> Option<Vec3> {
        None
    }

    /// The room that `node` takes up, or the body that it is a part of.
    #[doc(hidden)]
    fn bulk_of(&mut self, node: NodeRef) -> Option<Bulk> {
        self.position_of(node).map(Bulk::person)
    }

    /// The node at `path` from the agent.
    fn find_node(&mut self, _path: &str) -> Option<NodeRef> {
        None
    }

    /// A path that [`find_node`](Self::find_node) will understand in another process.
    #[doc(hidden)]
    fn path_of(&mut self, _node: NodeRef) -> Option<String> {
        None
    }

    /// Passes a named signal to whoever listens.
    fn send_signal(&mut self, _name: &str, _value: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Moving the agent.
    #[doc(hidden)]
    fn body(&mut self) -> Option<&mut dyn Body> {
        None
    }

    /// Rooms and doors.
    #[doc(hidden)]
    fn building(&mut self) -> Option<&mut dyn Building> {
        None
    }

    /// Health and blows.
    #[doc(hidden)]
    fn combat(&mut self) -> Option<&mut dyn Combat> {
        None
    }

    /// The walkable ground.
    #[doc(hidden)]
    fn ground(&mut self) -> Option<&mut dyn Ground> {
        None
    }

    /// Beliefs about where the target is.
    #[doc(hidden)]
    fn hunt(&mut self) -> Option<&mut dyn Hunt> {
        None
    }

    /// Animation and sound.
    #[doc(hidden)]
    fn presentation(&mut self) -> Option<&mut dyn Presentation> {
        None
    }

    /// Methods, properties and signals of nodes.
    #[doc(hidden)]
    fn scene(&mut self) -> Option<&mut dyn Scene> {
        None
    }

    /// The user's script nodes.
    #[doc(hidden)]
    fn scripts(&mut self) -> Option<&mut dyn Scripts> {
        None
    }

    /// Sight and hearing.
    #[doc(hidden)]
    fn senses(&mut self) -> Option<&mut dyn Senses> {
        None
    }
}

/// A host for trees that only decide.
pub struct BareHost;

impl Host for BareHost {}
