//! A host with no tree, which finds nodes and names them. Saved values need no more.

use prowl_tree::blackboard::Value;
use prowl_tree::host::Host;

use crate::engine::prelude::*;
use crate::engine::{identity, typed};
use crate::tree::value::{to_value, to_variant};

/// The name of a tree's own board. It is fixed, so that saved states find it.
pub const OWN_BOARD_NAME: &str = "Blackboard";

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
        if path.contains('"') {
            let origin = lookup(self.0)?;
            if path.contains(OWN_BOARD_NAME)
                && let Some(path) = identity::path_in(path)
            {
                make_blackboard_at(&origin, &path);
            }
            return identity::from_text(&origin, path).map(NodeRef);
        }
        let origin = lookup::<Node>(self.0)
            .filter(|origin| !path.starts_with('/') || origin.is_inside_tree())?;
        make_blackboard_at(&origin, path);
        origin.get_node_or_null(path).map(|node| node_ref(&node))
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

/// A saved key may point to a tree's own `Blackboard`, which is made when the tree is first asked for it.
fn make_blackboard_at(origin: &Gd<Node>, path: &str) -> Option<Variant> {
    let tree = match path.strip_suffix(OWN_BOARD_NAME)? {
        "" => origin.clone(),
        above => node_at(origin, &above.strip_suffix('/')?.into())?,
    };
    Some(tree.get("blackboard"))
}
