//! Changes to a scene that have yet to be made, and telling a part as it was fitted from one that the
//! user has changed.

use godot::classes::ClassDb;

use crate::engine::prelude::*;

/// The metadata in which a part keeps what it was fitted with. The inspector hides it.
const MARK: &str = "_fitted";

enum Edit {
    Set {
        node: Gd<Node>,
        property: String,
        value: Variant,
    },
    Add {
        parent: Gd<Node>,
        node: Gd<Node>,
        index: Option<i32>,
    },
}

/// In order. They own the nodes that they would add, and so must be made.
#[derive(Default)]
pub struct Edits(Vec<Edit>);

impl Edits {
    pub fn set(&mut self, node: &Gd<impl Inherits<Node>>, property: &str, value: impl ToGodot) {
        self.0.push(Edit::Set {
            node: node.clone().upcast(),
            property: property.into(),
            value: value.to_variant(),
        });
    }

    pub fn add(
        &mut self,
        parent: &Gd<impl Inherits<Node>>,
        node: &Gd<impl Inherits<Node>>,
        index: Option<i32>,
    ) {
        self.0.push(Edit::Add {
            parent: parent.clone().upcast(),
            node: node.clone().upcast(),
            index,
        });
    }

    /// Notes the `state` in which `node` is left, for [`is_untouched`].
    pub fn mark(&mut self, node: &Gd<impl Inherits<Node>>, state: Variant) {
        self.set(node, &format!("metadata/{MARK}"), state);
    }

    /// Each change may run a script that frees what a later one names.
    pub fn apply(self, scene: &mut impl Scene) {
        for edit in self.0 {
            match edit {
                Edit::Set { node, .. } if !node.is_instance_valid() => {}
                Edit::Set {
                    node,
                    property,
                    value,
                } => scene.set(node, &property, &value),
                Edit::Add {
                    parent,
                    node,
                    index,
                } => {
                    if parent.is_instance_valid() {
                        scene.add(parent, &node, index);
                    }
                    // A parent refuses children while it sets up its own.
                    if node.is_instance_valid() && node.get_parent().is_none() {
                        node.free();
                    }
                }
            }
        }
    }
}

/// A way of changing a scene.
pub trait Scene {
    fn set(&mut self, node: Gd<Node>, property: &str, value: &Variant);

    /// `index` is the node's place among the children, if not the last.
    fn add(&mut self, parent: Gd<Node>, node: &Gd<Node>, index: Option<i32>);
}

/// That of a running game, which has nothing to undo.
pub struct Game;

impl Scene for Game {
    fn set(&mut self, mut node: Gd<Node>, property: &str, value: &Variant) {
        node.set(property, value);
    }

    fn add(&mut self, mut parent: Gd<Node>, node: &Gd<Node>, index: Option<i32>) {
        parent.add_child_ex(node).force_readable_name(true).done();
        if let Some(index) = index.filter(|_| is_present(node) && is_present(&parent)) {
            parent.move_child(node, index);
        }
    }
}

/// Whether `node` has been fitted, or came with the ready-made stalker.
pub fn is_marked(node: &Gd<impl Inherits<Node>>) -> bool {
    node.upcast_ref::<Node>().has_meta(MARK)
}

/// Whether `node`, which is now in this `state`, is as it was left. If not, it is the user's.
pub fn is_untouched(node: &Gd<impl Inherits<Node>>, state: &Variant) -> bool {
    is_marked(node) && node.upcast_ref::<Node>().get_meta(MARK) == *state
}

/// A new `T`, as the scene dock would make it.
pub fn new_node<T: Inherits<Node>>() -> Gd<T> {
    let class = T::class_id().to_string_name();
    ClassDb::singleton().instantiate(&class).to()
}
