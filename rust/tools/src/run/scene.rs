//! The scene's nodes, which in a run are only names.

use std::cell::RefCell;

use prowl_tree::blackboard::{NodeRef, Value};

#[derive(Default)]
pub struct SceneNodes(RefCell<Vec<String>>);

impl SceneNodes {
    /// Any name makes a node.
    pub fn named(&self, name: &str) -> NodeRef {
        let mut names = self.0.borrow_mut();
        let known = names.iter().position(|known| known == name);
        let index = known.unwrap_or(names.len());
        names.extend(known.is_none().then(|| name.to_owned()));
        NodeRef(index as u64)
    }

    pub fn name_of(&self, node: &Value) -> String {
        match node {
            Value::Node(node) => self.0.borrow()[node.0 as usize].clone(),
            other => other.to_string(),
        }
    }

    /// A value as a scenario would write it.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Node(_) => format!("Node({:?})", self.name_of(value)),
            Value::Array(items) => {
                let shown: Vec<_> = items.iter().map(|item| self.show(item)).collect();
                format!("[{}]", shown.join(", "))
            }
            _ => value.to_string(),
        }
    }
}
