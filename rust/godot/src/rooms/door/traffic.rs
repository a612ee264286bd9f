//! The agents that wait at a door, and those that hold it open.

use godot::prelude::*;
use prowl_core::rooms::Turn;

use super::Door;
use crate::scene::{id_of, present_node};

impl Door {
    /// Joins the queue, and tells how `agent` stands in it.
    pub(crate) fn ask_turn(&mut self, agent: u64) -> Turn {
        self.turns.retain(is_about);
        self.turns.ask(agent)
    }

    pub(crate) fn queue_length(&self) -> usize {
        self.turns.count()
    }

    pub(crate) fn leave_queue(&mut self, agent: u64) {
        self.turns.retain(|other| other != agent);
    }

    pub(crate) fn hold_open(mut this: Gd<Self>, agent: Gd<Node>) {
        this.bind_mut().holders.ask(id_of(&agent));
        Self::open_for(this, Some(agent));
    }

    pub(crate) fn let_go(&mut self, agent: u64) {
        self.holders.retain(|other| other != agent);
    }
}

/// Whether an agent can still take its turn or hold a door. One that waits in a pool cannot,
/// whether it was removed or disabled.
pub(super) fn is_about(agent: u64) -> bool {
    present_node::<Node>(agent).is_some_and(|agent| agent.can_process())
}
