//! How an NPC's parts tell its tree what they know.

use godot::prelude::*;

use crate::scene::agent_of;

/// Writes the blackboard of the agent that `part` belongs to. Empty keys are left out.
pub fn publish(part: &Gd<Node>, entries: impl IntoIterator<Item = (StringName, Variant)>) {
    let Some(agent) = agent_of(part) else {
        return;
    };
    for (key, value) in entries {
        if !key.is_empty() && agent.is_instance_valid() {
            crate::blackboard::write_for(&agent, &key, value);
        }
    }
}
