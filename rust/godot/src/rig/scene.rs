//! Finding the nodes around a character.

use std::collections::VecDeque;
use std::iter::successors;

use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;

/// The character that `node` is part of: the nearest physics body above it, or else the nearest
/// node above it that has a behaviour tree for a child.
pub fn character_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    successors(node.get_parent(), |above| above.get_parent()).find(|above| {
        is_body(above)
            || above
                .get_children()
                .iter_shared()
                .any(|c| c.is_class("BehaviourTree"))
    })
}

fn is_body(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<PhysicsBody3D>().is_ok()
        || node.clone().try_cast::<PhysicsBody2D>().is_ok()
}

/// Everything under `root`, nearest first.
pub fn descendants(root: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let mut queue: VecDeque<_> = root.get_children().iter_shared().collect();
    std::iter::from_fn(move || {
        let node = queue.pop_front()?;
        queue.extend(node.get_children().iter_shared());
        Some(node)
    })
}

/// Everything of class `T` under `root`, nearest first.
pub fn descendants_of<T: Inherits<Node>>(root: &Gd<Node>) -> impl Iterator<Item = Gd<T>> + use<T> {
    descendants(root).filter_map(|node| node.try_cast().ok())
}

/// The node at `path`, or `None` if the path is empty or leads nowhere.
pub fn node_at(from: &Gd<Node>, path: &NodePath) -> Option<Gd<Node>> {
    let can_resolve = !path.is_empty() && (from.is_inside_tree() || !path.is_absolute());
    can_resolve.then(|| from.get_node_or_null(path)).flatten()
}

/// The object with this id, unless it has been freed.
pub fn revive<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}
