//! A node argument that a script may leave out.

use godot::prelude::*;

use crate::value::Optional;

/// The node, if one was given. Anything else but null is reported against `method`.
pub(super) fn optional_node<T: Inherits<Node>>(argument: &Optional, method: &str) -> Option<Gd<T>> {
    let node = argument.0.try_to::<Gd<T>>().ok();
    if node.is_none() && !argument.0.is_nil() {
        godot_error!("{method} takes a living {} or null.", T::class_id());
    }
    node
}
