use std::cell::RefCell;

use glam::Vec3;

use super::Host;
use crate::blackboard::NodeRef;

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

    /// Where `node` is.
    pub fn position_of(&self, node: NodeRef) -> Option<Vec3> {
        self.0.borrow_mut().position_of(node)
    }

    /// The node at `path` from the agent.
    pub fn find_node(&self, path: &str) -> Option<NodeRef> {
        self.0.borrow_mut().find_node(path)
    }
}
