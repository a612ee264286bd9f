//! What the classes' `save_state` and `load_state` methods have in common.

use std::fmt::Display;

use godot::global::Error;
use godot::prelude::*;
use prowl_tree::envelope;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::checks::Call;
use crate::engine::scene::{describe, id_of, is_present, lookup, node_at};

/// One kind of saved state.
pub struct Format {
    pub tag: &'static [u8; 4],
    pub version: u16,
}

impl Format {
    pub fn save(&self, state: &impl Serialize) -> PackedByteArray {
        envelope::encode(self.tag, self.version, state).into()
    }

    /// Hands the state to `apply`, or reports why `bytes` cannot be loaded into `node`.
    pub fn load<T: DeserializeOwned>(
        &self,
        node: &Gd<Node>,
        bytes: &PackedByteArray,
        apply: impl FnOnce(T) -> Error,
    ) -> Error {
        if Call::on(node, "load_state").is_none() {
            return Error::ERR_UNAVAILABLE;
        }
        match envelope::decode(self.tag, self.version, bytes.as_slice()) {
            Ok(state) => apply(state),
            Err(error) => {
                godot_error!("{}: load_state() changed nothing: {error}.", describe(node));
                Error::ERR_INVALID_DATA
            }
        }
    }
}

/// Names the node `id` in a way that holds in another process: by its path from `from`.
pub fn path_to(from: &Gd<Node>, id: u64) -> Option<String> {
    let node = lookup::<Node>(id)
        .filter(is_present)
        .filter(|_| from.is_inside_tree())?;
    Some(from.get_path_to(&node).to_string())
}

/// The inverse of [`path_to`].
pub fn id_at(from: &Gd<Node>, path: &str) -> Option<u64> {
    node_at(from, &path.into()).as_ref().map(id_of)
}

/// Reports why `node` cannot load what it was given.
pub fn refuse<T: Inherits<Node>>(node: &Gd<T>, why: impl Display) -> Error {
    godot_error!(
        "{}: cannot load: {why}. Nothing was changed.",
        describe(node)
    );
    Error::ERR_INVALID_DATA
}

/// Names what a load, or a reload of its tree, could not keep for `node`.
pub fn warn_of_losses<T: Inherits<Node>>(node: &Gd<T>, losses: impl IntoIterator<Item = String>) {
    let losses = Vec::from_iter(losses);
    if !losses.is_empty() {
        godot_warn!(
            "{} could not keep all of its state: {}.",
            describe(node),
            losses.join("; ")
        );
    }
}
