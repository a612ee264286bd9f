use super::{Exit, Instance, Time};
use crate::blackboard::{Memory, Slot, Value};
use crate::declare::NodeId;
use crate::expr::Term;
use crate::runtime::Program;

/// Something that happened in a tick.
///
/// Entries, exits and writes are the trace, which does not depend on when the agent slept.
/// The rest is the evidence for its decisions.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A node was entered.
    Entered(NodeId),
    /// A node exited.
    Exited(NodeId, Exit),
    /// A node wrote a value, or erased one.
    Wrote(NodeId, Slot, &'a Value),
    /// A look at a node begins.
    Looks(NodeId),
    /// A look at a node found that it would fail. The innermost node comes first.
    Refused(NodeId),
    /// A look at a node found that it would succeed or reach an action.
    Passed(NodeId),
    /// The next aborts make way for this node.
    Preempts(NodeId),
    /// A transition fires. The next exits are those of the state that it leaves.
    Fires(Firing<'a>),
    /// A node evaluated a test, with this answer and these terms.
    Tested(NodeId, bool, &'a [Term]),
    /// A node read a key.
    Read(NodeId, Slot, &'a Value),
    /// A node asked whether this time had come, and got this answer.
    Timed(NodeId, f64, bool),
    /// A node gave its parent this score.
    Scored(NodeId, f64),
    /// A node cannot work, for this reason. Unlike the host's report, it comes every time.
    Faulted(NodeId, &'a str),
    /// A node is about to fail, and says why in its own words.
    Reasoned(NodeId, &'a str),
    /// Until `Unnests`, events are from the tree that this node chose at run time.
    Nests(NodeId),
    /// Ends the latest `Nests`.
    Unnests,
}

/// A transition of a state machine, and the conditions that it has met.
#[derive(Clone, Copy, Debug)]
pub struct Firing<'a> {
    /// The state that is left.
    pub from: NodeId,
    /// The state that is entered.
    pub to: NodeId,
    /// Whether it is among the machine's transitions, and not among those of `from`.
    pub is_from_any: bool,
    /// Its place in that list, as the file has it.
    pub place: usize,
    /// The event that it takes.
    pub event: Option<&'a str>,
    /// Whether the state's child succeeded, if it waited for that to end.
    pub result: Option<bool>,
    /// Whether it has `after`.
    pub has_waited: bool,
    /// Whether it has `when`, which is then the machine's last test.
    pub has_tested: bool,
}

/// Follows one agent's ticks.
pub trait Observer {
    /// A tick, or an abort of the whole tree, is about to run.
    fn begin(&mut self, _instance: &Instance, _memory: &dyn Memory, _time: Time) {}

    /// `program` is another than the agent's own inside a subtree that was chosen at run time.
    fn observe(&mut self, program: &Program, event: Event<'_>);

    /// What `begin` announced is over.
    fn end(&mut self, _instance: &Instance, _memory: &dyn Memory) {}
}
