//! Finding nodes: by id, around a character, and in the same world.

use std::collections::VecDeque;
use std::iter::successors;

use glam::Vec3;
use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tree::blackboard::NodeRef;

use crate::engine::convert::to_core;
use crate::engine::internals::{direct, object_with};

pub use super::id::Id;

/// The object with this id, if it still lives and is a `T`.
pub fn lookup<T: GodotClass>(id: impl Id) -> Option<Gd<T>> {
    object_with(InstanceId::try_from_i64(id.number().cast_signed())?)
}

/// Whether the object with this id has not been freed. It costs less than a [`lookup`].
pub fn is_alive(id: impl Id) -> bool {
    InstanceId::try_from_i64(id.number().cast_signed()).is_some_and(InstanceId::lookup_validity)
}

/// The node with this id, if it is a `T` in the scene tree.
pub fn present<T: Inherits<Node>>(id: impl Id) -> Option<Gd<T>> {
    lookup(id).filter(is_present)
}

pub trait Downcast<U: GodotClass> {
    /// Another handle to it, if it is a `T`.
    fn as_a<T: Inherits<U>>(&self) -> Option<Gd<T>>;
}

impl<U: GodotClass> Downcast<U> for Gd<U> {
    fn as_a<T: Inherits<U>>(&self) -> Option<Gd<T>> {
        object_with(self.instance_id_unchecked())
    }
}

/// As `node.clone().upcast()`, but quicker.
pub fn as_node<T: Inherits<Node>>(node: &Gd<T>) -> Gd<Node> {
    object_with(node.instance_id_unchecked()).unwrap_or_else(|| node.clone().upcast())
}

/// The ids of `nodes`. Walking them as nodes would cast each.
pub fn ids_in(nodes: Array<Gd<Node>>) -> impl Iterator<Item = u64> {
    let nodes = nodes.upcast_any_array();
    (0..nodes.len()).filter_map(move |index| Some(nodes.at(index).object_id_unchecked()?.number()))
}

/// As `nodes.iter_shared()`, but quicker.
pub fn nodes_in(nodes: Array<Gd<Node>>) -> impl Iterator<Item = Gd<Node>> {
    ids_in(nodes).filter_map(lookup)
}

/// A stored object, unless it has been freed. Even cloning a freed one panics.
pub fn living<T: GodotClass>(stored: &Option<Gd<T>>) -> Option<Gd<T>> {
    stored
        .as_ref()
        .filter(|object| object.is_instance_valid())
        .cloned()
}

/// The core's handle to an object.
pub fn node_ref<T: GodotClass>(object: &Gd<T>) -> NodeRef {
    NodeRef(object.instance_id_unchecked().number())
}

/// Where a 3D node that is in the scene tree is.
pub fn origin_of(node: &Node3D) -> Vec3 {
    to_core(node.get_global_position())
}

/// Where a [`component`] may be.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    /// Directly under the node.
    Children,
    /// The node itself, or anywhere under it.
    Subtree,
}

/// The `T` that is nearest to `root`, hidden ones included.
pub fn component<T: Inherits<Node>>(root: &Gd<impl Inherits<Node>>, among: Among) -> Option<Gd<T>> {
    let children = |node: &Node| node.get_children_ex().include_internal(true).done();
    if among == Among::Children {
        return ids_in(children(root.upcast_ref())).find_map(lookup);
    }
    let mut queue = VecDeque::from([as_node(root)]);
    while let Some(node) = queue.pop_front() {
        match lookup(id_of(&node)) {
            Some(found) => return Some(found),
            None => queue.extend(nodes_in(children(&node))),
        }
    }
    None
}

/// A node's path or, outside the scene tree, its name.
pub fn describe<T: Inherits<Node>>(node: &Gd<T>) -> String {
    if !node.is_instance_valid() {
        return "a freed node".to_owned();
    }
    let node = node.clone().upcast::<Node>();
    if is_main_thread() && node.is_inside_tree() {
        node.get_path().to_string()
    } else {
        format!("{} \"{}\"", node.get_class(), node.get_name())
    }
}

/// The number by which the core knows a node.
pub fn id_of<T: GodotClass>(node: &Gd<T>) -> u64 {
    node_ref(node).0
}

/// Whether `node` can still be used, after a script or a signal handler has run.
pub fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    direct(node).is_inside_tree()
}

/// Emits a signal of `node`, unless an earlier handler has freed it.
pub fn emit<T: Inherits<Node>>(node: &Gd<T>, signal: &str, arguments: &[Variant]) {
    if node.is_instance_valid() {
        as_node(node).emit_signal(signal, arguments);
    }
}

/// Everything above `node`, nearest first.
pub fn ancestors(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    successors(node.get_parent(), |above| above.get_parent())
}

/// Whether `node` is a `T`.
pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.as_a::<T>().is_some()
}

/// Whether the name of `node` starts with the lower-case `word`, in any case.
pub fn name_starts_with(node: &Node, word: &str) -> bool {
    node.get_name().to_string().to_lowercase().starts_with(word)
}

/// The id of the world that `node` is in: a `World2D` for a 2D node, and otherwise a `World3D`.
pub fn world_id(node: &Gd<Node>) -> Option<InstanceId> {
    let viewport = node.get_viewport()?;
    if is::<Node2D>(node) {
        Some(viewport.find_world_2d()?.instance_id())
    } else {
        Some(viewport.find_world_3d()?.instance_id())
    }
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

/// `root`, and then its [`descendants`].
pub fn family<T: Inherits<Node>>(root: &Gd<T>) -> impl Iterator<Item = Gd<Node>> + use<T> {
    let root = root.clone().upcast();
    std::iter::once(root.clone()).chain(descendants(&root))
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

/// The members of `group` that are in the same 3D world as `node`, in scene order.
pub fn group_members(node: &Gd<Node3D>, group: &StringName) -> Vec<Gd<Node3D>> {
    let Some(tree) = node.get_tree_or_null() else {
        return Vec::new();
    };
    let world = node.get_world_3d();
    (tree.get_nodes_in_group(group).iter_shared())
        .filter_map(|member| member.try_cast::<Node3D>().ok())
        .filter(|member| member.is_inside_tree() && member.get_world_3d() == world)
        .collect()
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}
