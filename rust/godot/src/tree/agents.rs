//! Which NPC a part works for, and how the part tells that NPC's trees what it knows.

use godot::classes::{PhysicsBody2D, PhysicsBody3D};

use super::behaviour_tree::{BehaviourTree, runners_driving};
use super::blackboard::write;
use super::value::{to_key, to_value};
use crate::engine::prelude::*;

/// The character that `node` is part of: the nearest node above it that is a physics body or has
/// a behaviour tree for a child.
pub fn character_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    ancestors(node).find(|above| {
        is::<PhysicsBody3D>(above)
            || is::<PhysicsBody2D>(above)
            || component::<BehaviourTree>(above, Among::Children).is_some()
    })
}

/// The NPC that `part` works for: its character, or failing that its parent.
pub fn agent_of(part: &Gd<Node>) -> Option<Gd<Node>> {
    character_of(part).or_else(|| part.get_parent())
}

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
    let runners = runners_driving(agent);
    for board in runners.iter().filter_map(|runner| runner.board()) {
        write(&board, &to_key(key), to_value(&value), agent);
    }
}
