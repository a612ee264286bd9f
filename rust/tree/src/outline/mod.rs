//! What a save remembers of a tree, so that its state can find its place in an edited one.

mod matching;
mod pairing;

pub(crate) use matching::{Matching, NodeEdit};
use serde::{Deserialize, Serialize};

use crate::blackboard::Text;

/// A tree's nodes and keys, without their behaviour.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeOutline {
    /// Parents first. A node's number is its place here.
    pub(crate) nodes: Vec<NodeOutline>,
    /// One for each slot.
    pub(crate) keys: Vec<KeyOutline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NodeOutline {
    /// With its script, if it has one: a node with another script is another node.
    pub kind: Text,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    pub parent: Option<u32>,
    /// A hash of its fields, but for its name and its children.
    pub fields: u32,
    /// The same, but for the names of keys too.
    #[serde(default)]
    pub wording: u32,
}

/// A key, or a node's scratch space under its field's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeyOutline {
    pub name: Text,
    pub is_shared: bool,
    /// If it is private, its node or its use of a subtree. `None` is the outermost file.
    pub owner: Option<u32>,
    /// The nodes that name it.
    pub users: Vec<u32>,
}

impl NodeOutline {
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.kind)
    }
}
