//! A host with no tree, which finds nodes and names them. Saved values need no more.

use prowl_tree::blackboard::Value;
use prowl_tree::host::Host;

use crate::engine::prelude::*;
use crate::engine::{identity, typed};
use crate::tree::value::{to_value, to_variant};

/// Its paths start from this node.
pub struct SceneHost(pub NodeRef);

impl Host for SceneHost {
    fn agent(&mut self) -> Option<NodeRef> {
        Some(self.0).filter(|origin| self.is_alive(*origin))
    }

    fn is_alive(&mut self, node: NodeRef) -> bool {
        is_alive(node)
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        global_position(lookup::<Node>(node)?)
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        let origin = lookup(self.0)?;
        match path.contains('"') {
            true => identity::from_text(&origin, path).map(NodeRef),
            false => identity::at_path(&origin, path).as_ref().map(node_ref),
        }
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        identity::to_text(&lookup(self.0)?, node.0)
    }

    fn with_types(&mut self, collection: Value, types: &str) -> Value {
        typed::restore(&to_variant(&collection), types).map_or(collection, |typed| to_value(&typed))
    }

    fn decode(&mut self, bytes: &[u8]) -> Value {
        to_value(&godot::global::bytes_to_var(&bytes.into()))
    }
}
