//! The scene's nodes, which in a run are only names.

use std::cell::RefCell;

use prowl_tree::blackboard::{NodeRef, Value};

#[derive(Default)]
pub struct SceneNodes(RefCell<Vec<String>>);

impl SceneNodes {
    /// Any name makes a node.
    pub fn named(&self, name: &str) -> NodeRef {
        let mut names = self.0.borrow_mut();
        let index = names
            .iter()
            .position(|known| known == name)
            .unwrap_or_else(|| {
                names.push(name.to_owned());
                names.len() - 1
            });
        NodeRef(index as u64)
    }

    /// A value as a scenario would write it.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Node(node) => format!("Node({:?})", self.0.borrow()[node.0 as usize]),
            Value::Array(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(|item| self.show(item))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            _ => value.to_string(),
        }
    }
}
