//! The agents that wait at a door, and those that hold it open.

use prowl_world::rooms::Turn;

use super::{DoorNode, SharedDoor};
use crate::engine::prelude::*;
use crate::world::rooms::bodies::{agents_near, is_loose_object_near};

/// Metres from a door within which another agent may have been in the way.
const CROWD: f32 = 2.5;
/// The same for a loose object, which moves when it is met.
const CLUTTER: f32 = 1.5;
/// The most turns in a row for which either is blamed.
const MOST_RETRIES: usize = 2;

impl SharedDoor {
    /// Whether `agent`, whose turn has failed, should queue again, as what was about may have moved.
    pub(crate) fn offer_retry(&mut self, agent: u64) -> bool {
        let door = self.spatial.clone();
        let is_crowded = door.is_present()
            && ((agents_near(&door, CROWD).iter()).any(|other| other.id() != agent)
                || is_loose_object_near(&door, CLUTTER));
        self.retries.retain(|&other| can_act(other));
        let retries = self.retries.iter().filter(|&&other| other == agent).count();
        let is_offered = is_crowded && retries < MOST_RETRIES;
        if is_offered {
            self.retries.push(agent);
        } else {
            self.forget_retries(agent);
        }
        is_offered
    }

    pub(crate) fn forget_retries(&mut self, agent: u64) {
        self.retries.retain(|&other| other != agent);
    }

    /// Joins the queue, and tells how `agent` stands in it.
    pub(crate) fn ask_turn(&mut self, agent: u64) -> Turn {
        self.turns.retain(can_act);
        self.turns.ask(agent)
    }

    pub(crate) fn queue_length(&self) -> usize {
        self.turns.count()
    }

    pub(crate) fn leave_queue(&mut self, agent: u64) {
        self.turns.retain(|other| other != agent);
    }

    pub(crate) fn let_go(&mut self, agent: u64) {
        self.holders.retain(|other| other != agent);
    }
}

impl DoorNode {
    pub(crate) fn hold_open(mut self, agent: Gd<Node>) {
        self.bind_mut().holders.ask(id_of(&agent));
        self.open_for(Some(agent));
    }
}

/// Whether an agent can still take its turn or hold a door. One that waits in a pool cannot,
/// whether it was removed or disabled.
pub(crate) fn can_act(agent: u64) -> bool {
    present::<Node>(agent).is_some_and(|agent| agent.can_process())
}
