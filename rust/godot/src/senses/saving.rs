//! What the `save_state` and `load_state` methods of an NPC's parts have in common.

use godot::global::Error;
use godot::prelude::*;
use prowl_core::sealed;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::scene::{id_of, node_of};

/// One kind of saved state.
pub struct Format {
    pub tag: &'static [u8; 4],
    pub version: u16,
}

impl Format {
    pub fn save(&self, state: &impl Serialize) -> PackedByteArray {
        sealed::seal(self.tag, self.version, state).into()
    }

    /// Hands the state to `apply`, or reports why `bytes` cannot be loaded into `node`.
    pub fn load<T: DeserializeOwned>(
        &self,
        node: &Gd<Node>,
        bytes: &PackedByteArray,
        apply: impl FnOnce(T) -> Error,
    ) -> Error {
        match sealed::open(self.tag, self.version, bytes.as_slice()) {
            Ok(state) => apply(state),
            Err(error) => {
                let (class, name) = (node.get_class(), node.get_name());
                godot_error!("{class} \"{name}\": load_state() changed nothing: {error}.");
                Error::ERR_INVALID_DATA
            }
        }
    }
}

/// Names the node `id` in a way that holds in another process: by its path from `from`.
pub fn path_to(from: &Gd<Node>, id: u64) -> Option<String> {
    let node = node_of::<Node>(id).filter(|_| from.is_inside_tree())?;
    Some(from.get_path_to(&node).to_string())
}

/// The inverse of [`path_to`].
pub fn id_at(from: &Gd<Node>, path: &str) -> Option<u64> {
    from.get_node_or_null(path).as_ref().map(id_of)
}
