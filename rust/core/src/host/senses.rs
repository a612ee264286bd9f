//! Sight and hearing.

use crate::blackboard::NodeRef;

/// Sight and hearing. An error says what the user should add.
pub trait Senses {
    /// Whether `target` is seen, or with `None` whether any target is.
    fn sees(&mut self, target: Option<NodeRef>) -> Result<bool, String>;

    /// Whether a noise made by `source` is remembered, or with `None` whether any noise is.
    fn hears(&mut self, source: Option<NodeRef>) -> Result<bool, String>;

    /// The members of `group` in the agent's world, sensed or not, in a stable order and without
    /// the agent. With `None`, the targets that the agent looks for.
    fn members(&mut self, group: Option<&str>) -> Result<Vec<NodeRef>, String>;
}
