//! Changes to a scene, which the editor can undo as one.

use godot::classes::EditorInterface;
use godot::classes::undo_redo::MergeMode;

use crate::engine::prelude::*;

enum Change {
    Add(Gd<Node>, Gd<Node>),
    Remove(Gd<Node>),
    Set(Gd<Node>, String, Variant),
}

#[derive(Default)]
pub(crate) struct Changes(Vec<Change>);

impl Changes {
    pub fn add(&mut self, parent: &Gd<impl Inherits<Node>>, node: Gd<Node>) {
        self.0.push(Change::Add(parent.clone().upcast(), node));
    }

    pub fn remove(&mut self, node: &Gd<impl Inherits<Node>>) {
        self.0.push(Change::Remove(node.clone().upcast()));
    }

    pub fn set(&mut self, node: &Gd<impl Inherits<Node>>, property: &str, value: Variant) {
        self.0.push(Change::Set(
            node.clone().upcast(),
            property.to_owned(),
            value,
        ));
    }

    /// In the editor, they are one step of that `name`, in the scene of `subject`.
    pub fn apply(self, name: &str, subject: &Gd<Node>) {
        let scene = subject
            .get_tree()
            .get_edited_scene_root()
            .filter(|root| root == subject || root.is_ancestor_of(subject));
        match scene.filter(|_| is_editor_hint()) {
            Some(scene) => _ = self.commit(name, &scene),
            None => self.0.into_iter().for_each(Change::make),
        }
    }

    fn commit(self, name: &str, scene: &Gd<Node>) -> Option<()> {
        let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
        history
            .create_action_ex(name)
            .merge_mode(MergeMode::DISABLE)
            .custom_context(scene)
            .done();
        let mut removed = Vec::new();
        for change in self.0 {
            match change {
                Change::Add(parent, node) => {
                    history.add_do_method(&parent, "add_child", vslice![node, true]);
                    history.add_do_method(&node, "set_owner", vslice![*scene]);
                    history.add_do_reference(&node);
                    history.add_undo_method(&parent, "remove_child", vslice![node]);
                }
                Change::Remove(node) => removed.extend(
                    node.get_parent()
                        .map(|parent| (node.get_index(), parent, node)),
                ),
                Change::Set(node, property, value) => {
                    history.add_do_property(&node, &property, &value);
                    history.add_undo_property(&node, &property, &node.get(&property));
                }
            }
        }
        removed.sort_by_key(|(index, ..)| *index);
        for (index, parent, node) in removed {
            history.add_do_method(&parent, "remove_child", vslice![node]);
            history.add_undo_method(&parent, "add_child", vslice![node, true]);
            history.add_undo_method(&parent, "move_child", vslice![node, index]);
            for owned in family(&node).filter(|owned| owned.get_owner().as_ref() == Some(scene)) {
                history.add_undo_method(&owned, "set_owner", vslice![*scene]);
            }
            history.add_undo_reference(&node);
        }
        history.commit_action();
        Some(())
    }
}

impl Change {
    /// Scripts may have freed any of the nodes, as earlier changes were made.
    fn make(self) {
        match self {
            Self::Add(mut parent, node) if parent.is_instance_valid() => {
                parent.add_child_ex(&node).force_readable_name(true).done()
            }
            Self::Add(_, node) => node.free(),
            Self::Remove(mut node) if node.is_instance_valid() => {
                node.get_parent()
                    .into_iter()
                    .for_each(|mut parent| parent.remove_child(&node));
                node.queue_free();
            }
            Self::Set(mut node, property, value) if node.is_instance_valid() => {
                node.set(&property, &value)
            }
            _ => {}
        }
    }
}
