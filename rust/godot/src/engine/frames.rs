//! Doing a node's work on each frame, wherever the game has put the node.

use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::engine::internals::direct;
use crate::engine::scene::present;

/// Prowl's nodes share state that lives on the main thread. So in a thread group on another, `step`
/// waits for the end of the frame's processing.
pub fn on_main_thread<T: Inherits<Node>>(node: Gd<T>, step: fn(Gd<T>)) {
    if is_main_thread() {
        step(node)
    } else {
        defer(&node, step)
    }
}

/// As [`on_main_thread`], from a notification. `node` is not bound meanwhile.
pub fn step_unbound<T: Inherits<Node> + WithBaseField>(node: &mut T, step: fn(Gd<T>)) {
    let this = node.to_gd();
    let _unbound = node.base_mut();
    on_main_thread(this, step);
}

/// The number of the present physics frame.
pub fn physics_frame() -> u64 {
    direct(&Engine::singleton()).get_physics_frames()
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

/// Takes `step` at the end of the frame's processing, if `node` is then in the scene tree.
pub fn defer<T: Inherits<Node>>(node: &Gd<T>, step: fn(Gd<T>)) {
    let id = node.instance_id();
    let later = move |_: &[&Variant]| _ = present(id).map(step);
    Callable::from_sync_fn("Prowl", later).call_deferred(&[]);
}
