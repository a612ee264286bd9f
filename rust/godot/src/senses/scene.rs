//! Finding an agent's parts, and the nodes that share its world.

use godot::classes::{CollisionObject2D, CollisionObject3D};
use godot::prelude::*;

pub(crate) use crate::rooms::id_of;

/// The NPC that `part` belongs to: the nearest ancestor that is a body or has a behaviour tree.
pub fn agent_of(part: &Gd<Node>) -> Option<Gd<Node>> {
    let is_agent = |node: &Gd<Node>| {
        node.clone().try_cast::<CollisionObject3D>().is_ok()
            || node.clone().try_cast::<CollisionObject2D>().is_ok()
            || node
                .get_children()
                .iter_shared()
                .any(|child| child.is_class("BehaviourTree"))
    };
    std::iter::successors(part.get_parent(), |node| node.get_parent())
        .find(is_agent)
        .or_else(|| part.get_parent())
}

/// Everything under `node`, the shallowest first.
pub fn descendants(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let mut queue: std::collections::VecDeque<_> = node.get_children().iter_shared().collect();
    std::iter::from_fn(move || {
        let next = queue.pop_front()?;
        queue.extend(next.get_children().iter_shared());
        Some(next)
    })
}

/// The shallowest `T` under `agent`.
pub fn part_of<T: Inherits<Node>>(agent: &Gd<Node>) -> Option<Gd<T>> {
    descendants(agent).find_map(|node| node.try_cast().ok())
}

/// The members of `group` that are in the same 3D world as `node`, in scene order.
pub fn members(node: &Gd<Node3D>, group: &StringName) -> Vec<Gd<Node3D>> {
    let Some(tree) = node.get_tree_or_null() else {
        return Vec::new();
    };
    let world = node.get_world_3d();
    (tree.get_nodes_in_group(group).iter_shared())
        .filter_map(|member| member.try_cast::<Node3D>().ok())
        .filter(|member| member.is_inside_tree() && member.get_world_3d() == world)
        .collect()
}

/// The node that the core knows as `id`, if it still exists and is in the scene tree.
pub fn node_of<T: Inherits<Node>>(id: u64) -> Option<Gd<T>> {
    let node = crate::rooms::node_of::<T>(id)?;
    node.upcast_ref::<Node>().is_inside_tree().then_some(node)
}

/// Whether `node` can still be used, after a script or a signal handler has run.
pub fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}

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

/// Emits a signal of `node`, unless an earlier handler has freed it.
pub fn announce<T: Inherits<Node>>(node: &Gd<T>, signal: &str, arguments: &[Variant]) {
    if node.is_instance_valid() {
        node.clone().upcast::<Node>().emit_signal(signal, arguments);
    }
}
