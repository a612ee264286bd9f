//! Telling of a node's mistakes: in the scene dock, and once in a running game.

use godot::obj::WithBaseField;

use super::prelude::*;

/// Physics frames in which a level is built, placed and given its input actions.
const SETTLING: u32 = 30;

/// A class, or the struct that two twins hold.
pub trait Examined {
    fn node(&self) -> Gd<Node>;
}

impl<T: Inherits<Node> + WithBaseField> Examined for T {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }
}

/// A node that can be set up wrongly. It calls [`begin_checkup`] when it is ready, and
/// [`advance_checkup`] on each internal physics frame.
pub trait Checkup: Examined {
    /// What is wrong, and what to do about it.
    fn mistakes(&self) -> Vec<String>;

    /// Counts the frames that it has waited.
    fn frames_waited(&mut self) -> &mut u32;

    /// For `get_configuration_warnings`.
    fn warnings(&self) -> PackedStringArray {
        self.mistakes().iter().map(GString::from).collect()
    }
}

pub fn begin_checkup<T: Checkup>(node: &T) {
    let mut node = node.node();
    node.set_physics_process_internal(!is_editor_hint());
}

pub fn advance_checkup<T: Checkup>(node: &mut T) {
    *node.frames_waited() += 1;
    if *node.frames_waited() >= SETTLING && is_main_thread() {
        let mut this = node.node();
        this.set_physics_process_internal(false);
        for mistake in node.mistakes() {
            godot_warn!("{}: {mistake}", describe(&this));
        }
    }
}

/// Has the scene dock ask again.
pub fn renew_warnings<T: Checkup>(node: &T) {
    if is_editor_hint() {
        let mut node = node.node();
        node.call_deferred("update_configuration_warnings", &[]);
    }
}
