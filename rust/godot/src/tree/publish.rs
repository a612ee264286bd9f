//! How an NPC's parts tell its tree what they know.

use godot::prelude::*;

use crate::engine::scene::agent_of;
use crate::tree::blackboard::write;
use crate::tree::upcalls::trees;
use crate::tree::value::{to_key, to_value};

/// Writes the blackboard of the agent that `part` belongs to. Empty keys are left out.
pub fn publish(part: &Gd<Node>, entries: impl IntoIterator<Item = (StringName, Variant)>) {
    let Some(agent) = agent_of(part) else {
        return;
    };
    for (key, value) in entries {
        if !key.is_empty() && agent.is_instance_valid() {
            write_for(&agent, &key, value);
        }
    }
}

/// Writes a key on the blackboard of each tree that drives `agent`.
pub fn write_for(agent: &Gd<Node>, key: &StringName, value: Variant) {
    for board in (trees().boards_of)(agent) {
        write(&board, &to_key(key), to_value(&value), agent);
    }
}
