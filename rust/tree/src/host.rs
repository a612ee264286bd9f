//! How nodes reach the world. A Godot node, a crowd member and a test double each implement [`Host`].

use std::cell::RefCell;

use glam::Vec3;

use crate::blackboard::{NodeRef, Value};
use crate::declare::NodeInfo;
use crate::diagnostic::Severity;
use crate::parts::Request;

/// One agent's world. Every method has a default, which offers nothing.
pub trait Host {
    /// Tells the user that `node` cannot work. It comes once for each node and agent.
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        let level = match severity {
            Severity::Error => log::Level::Error,
            Severity::Warning => log::Level::Warn,
        };
        let (path, line) = (&node.path, node.line);
        log::log!(level, "{path}:{line}: {}: {message}", node.title());
    }

    /// The value whose [`Opaque::encode`](crate::blackboard::Opaque::encode) gave `bytes`.
    #[doc(hidden)]
    fn decode(&mut self, _bytes: &[u8]) -> Value {
        Value::Unset
    }

    /// `collection`, with the [`item_types`](crate::blackboard::Opaque::item_types) that it had.
    #[doc(hidden)]
    fn with_types(&mut self, collection: Value, _types: &str) -> Value {
        collection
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

    /// The scale of the agent's level, if that is 2D. Vectors in its keys are then in pixels.
    fn pixels_per_metre(&mut self) -> Option<f32> {
        None
    }

    /// The same for `node`, which may be in a level though the agent has no place in any.
    #[doc(hidden)]
    fn pixels_per_metre_at(&mut self, _node: NodeRef) -> Option<f32> {
        self.pixels_per_metre()
    }

    /// Where `node` is, in metres. 2D nodes are at `(x, 0, y)`.
    fn position_of(&mut self, _node: NodeRef) -> Option<Vec3> {
        None
    }

    /// Where `point` is now, if the ground has moved since the agent first heard of it.
    fn locate(&mut self, point: Vec3) -> Vec3 {
        point
    }

    /// The node at `path` from the agent.
    fn find_node(&mut self, _path: &str) -> Option<NodeRef> {
        None
    }

    /// Text by which [`find_node`](Self::find_node) will know `node` in another process.
    #[doc(hidden)]
    fn path_of(&mut self, _node: NodeRef) -> Option<String> {
        None
    }

    /// Passes a named signal to whoever listens.
    fn send_signal(&mut self, _name: &str, _value: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Hands a node the [part](crate::parts::Part) that it asks for, with [`offer!`](crate::offer).
    fn offer<'a>(&'a mut self, _request: &mut Request<'a, '_>) {}
}

/// A host for trees that only decide.
pub struct BareHost;

impl Host for BareHost {}

/// The questions that a [`Host`] answers, without its actions.
pub struct HostView<'a>(RefCell<&'a mut dyn Host>);

impl<'a> HostView<'a> {
    pub(crate) fn new(host: &'a mut dyn Host) -> Self {
        Self(RefCell::new(host))
    }

    /// The agent's own node.
    pub fn agent(&self) -> Option<NodeRef> {
        self.0.borrow_mut().agent()
    }

    /// Whether `node` has not been freed.
    pub fn is_alive(&self, node: NodeRef) -> bool {
        self.0.borrow_mut().is_alive(node)
    }

    /// Where `node` is, in metres.
    pub fn position_of(&self, node: NodeRef) -> Option<Vec3> {
        self.0.borrow_mut().position_of(node)
    }

    /// The node at `path` from the agent.
    pub fn find_node(&self, path: &str) -> Option<NodeRef> {
        self.0.borrow_mut().find_node(path)
    }
}
