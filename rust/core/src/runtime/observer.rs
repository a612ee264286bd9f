use super::Exit;
use crate::blackboard::{Slot, Value};
use crate::program::{NodeId, Program};

/// Something that happened in a tick.
///
/// Entries, exits and writes are the trace, which does not depend on when the agent slept.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A node was entered.
    Entered(NodeId),
    /// A node exited.
    Exited(NodeId, Exit),
    /// A node wrote a value, or erased one.
    Wrote(NodeId, Slot, &'a Value),
    /// A look at a node found that it would fail. The innermost node comes first.
    Refused(NodeId),
    /// The next aborts make way for this node.
    Preempts(NodeId),
}

/// Follows one agent's ticks.
pub trait Observer {
    /// `program` is another than the agent's own inside a subtree that was chosen at run time.
    fn observe(&mut self, program: &Program, event: Event<'_>);
}
