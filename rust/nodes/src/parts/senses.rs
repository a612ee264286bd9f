//! Sight and hearing.

use prowl_tree::blackboard::NodeRef;

/// Sight and hearing. An error says what the user should add.
pub trait Senses {
    /// Whether `target` is seen, or with `None` whether any target is.
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String>;

    /// Whether a noise made by `source` is remembered, or with `None` whether any noise is.
    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String>;

    /// The members of `group` in the agent's world, sensed or not, in a stable order and without
    /// the agent. With `None`, the targets that the agent looks for.
    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String>;
}

prowl_tree::part!(Senses);

/// What the agent has noticed, and has yet to look into.
pub trait Leads {
    /// Takes it that the surest of those has been looked into.
    fn dismiss_lead(&mut self);
}

prowl_tree::part!(Leads);
