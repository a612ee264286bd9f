//! Doing a node's work on each frame, wherever the game has put the node.

use godot::init::is_main_thread;
use godot::prelude::*;

use crate::engine::scene::{is_present, lookup};

/// Prowl's nodes share state that lives on the main thread. So in a thread group on another, `step`
/// waits for the end of the frame's processing.
pub fn on_main_thread<T: Inherits<Node>>(node: Gd<T>, step: fn(Gd<T>)) {
    if is_main_thread() {
        step(node)
    } else {
        defer(&node, step)
    }
}

/// A script's `_physics_process` overrides that of the class it extends, and cannot call it. Call this
/// on the notification, which still arrives. It defers `step`, so that handlers find nothing bound.
pub fn step_if_overridden<T: Inherits<Node>>(node: &Gd<T>, step: fn(Gd<T>)) {
    if has_scripted_step(node) {
        defer(node, step);
    }
}

/// Turns physics frames on or off for `node`, unless its script wants them.
pub fn set_stepping<T: Inherits<Node>>(node: &Gd<T>, is_wanted: bool) {
    let is_on = is_wanted || has_scripted_step(node);
    node.clone().upcast::<Node>().set_physics_process(is_on);
}

fn has_scripted_step<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    let node = node.upcast_ref::<Node>();
    node.get_script().is_some() && node.has_method("_physics_process")
}

fn defer<T: Inherits<Node>>(node: &Gd<T>, step: fn(Gd<T>)) {
    let id = node.instance_id();
    let later = move |_: &[&Variant]| _ = lookup(id).filter(is_present).map(step);
    Callable::from_sync_fn("Prowl", later).call_deferred(&[]);
}
