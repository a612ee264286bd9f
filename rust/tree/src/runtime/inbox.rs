//! Events on their way to state machines. They wait in a private slot of each machine, and so they
//! wake the agent and are saved as any key is.

use std::collections::BTreeSet;

use super::{Instance, Scratch, Tick};
use crate::blackboard::{Memory, Slot, Text, Value};
use crate::declare::NodeId;

/// The events that may wait for one machine.
pub const MAX_WAITING_EVENTS: usize = 256;

/// Why an event was not sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EventError {
    /// No transition names it.
    #[error("no transition of the tree has the event \"{0}\"; {1}")]
    Unknown(Text, String),
    /// The tree has not ticked for a long time.
    #[error(
        "the event \"{0}\" is lost, as {MAX_WAITING_EVENTS} are already waiting for the tree; send fewer"
    )]
    TooMany(Text),
}

pub(crate) struct Sent {
    pub name: Text,
    pub value: Value,
}

/// Where one machine's events wait.
pub(crate) struct Inbox {
    pub machine: NodeId,
    pub slot: Slot,
    /// Those that its transitions have.
    pub names: BTreeSet<Text>,
}

/// The slot holds an array of names and values in turn, or nothing.
fn items_in(memory: &dyn Memory, slot: Slot) -> Vec<Value> {
    match memory.read(slot).into_plain() {
        Value::Array(items) => items.to_vec(),
        _ => Vec::new(),
    }
}

impl Inbox {
    /// The waiting events, oldest first. The next one wakes the agent.
    pub fn read(cx: &mut Tick, scratch: Scratch) -> Vec<Sent> {
        cx.pass.watch.add_slots(scratch.0.bit());
        let items = items_in(cx.surroundings.memory, scratch.0);
        let events = items
            .chunks_exact(2)
            .filter_map(|pair| match pair[0].clone().into_plain() {
                Value::String(name) => Some(Sent {
                    name,
                    value: pair[1].clone(),
                }),
                _ => None,
            });
        events.collect()
    }

    pub fn write(cx: &mut Tick, scratch: Scratch, events: &[Sent]) {
        let items = events
            .iter()
            .flat_map(|event| [Value::String(event.name.clone()), event.value.clone()]);
        cx.keep(
            scratch,
            (!events.is_empty()).then(|| Value::Array(items.collect())),
        );
    }

    /// Keeps the event that leads into `state`, and those before it, from the machines in that.
    pub fn withhold(cx: &mut Tick, state: NodeId, name: &str) {
        let (program, branch) = (cx.0.program, cx.branch(state));
        let first = program
            .inboxes
            .partition_point(|inbox| inbox.machine.0 < branch.start);
        for inbox in program.inboxes[first..]
            .iter()
            .take_while(|inbox| inbox.machine.0 < branch.end)
        {
            let events = Self::read(cx, Scratch(inbox.slot));
            if let Some(place) = events.iter().position(|event| &*event.name == name) {
                Self::write(cx, Scratch(inbox.slot), &events[place + 1..]);
            }
        }
    }

    /// Forgets the events of the machines that are not running at the end of a tick.
    #[inline]
    pub(super) fn clear_idle(cx: &mut Tick) {
        for inbox in &cx.0.program.inboxes {
            if !cx.is_running(inbox.machine) {
                inbox.clear(cx);
            }
        }
    }

    #[inline(never)]
    fn clear(&self, cx: &mut Tick) {
        if !Self::read(cx, Scratch(self.slot)).is_empty() {
            Self::write(cx, Scratch(self.slot), &[]);
        }
    }
}

impl Instance {
    /// Leaves an event for its state machines, which take it on the next tick. It may be called in one.
    pub fn send_event(
        &self,
        memory: &dyn Memory,
        name: &str,
        value: &Value,
    ) -> Result<(), EventError> {
        let is_taken = self.deliver(memory, name, value)?;
        // A subtree that is chosen at run time may have any event.
        if is_taken || !self.program.mappings.is_empty() {
            return Ok(());
        }
        let known = self.program.inboxes.iter().flat_map(|inbox| &inbox.names);
        let otherwise = format!("add `To(state: ..., event: {name:?})` to a `StateMachine`");
        let advice = crate::diagnostic::suggest(name, known.map(|known| &**known), &otherwise);
        Err(EventError::Unknown(name.into(), advice))
    }

    /// Gives whether any machine has a transition for it.
    pub(super) fn deliver(
        &self,
        memory: &dyn Memory,
        name: &str,
        value: &Value,
    ) -> Result<bool, EventError> {
        let mut is_taken = self.deliver_to_nested(memory, name, value)?;
        for inbox in self
            .program
            .inboxes
            .iter()
            .filter(|inbox| inbox.names.contains(name))
        {
            let mut items = items_in(memory, inbox.slot);
            if items.len() >= 2 * MAX_WAITING_EVENTS {
                return Err(EventError::TooMany(name.into()));
            }
            items.extend([name.into(), value.clone()]);
            is_taken |= memory.write(inbox.slot, items.into()).is_ok();
        }
        Ok(is_taken)
    }
}
