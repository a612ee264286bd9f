//! Saving a state that holds the ids of nodes.

use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;

/// For a state's `rename`: adds each node to `nodes`, and gives its index there for its id.
pub fn numbering<'a>(
    origin: &'a Gd<Node>,
    nodes: &'a mut Vec<Identity>,
) -> impl FnMut(u64) -> Option<u64> + 'a {
    |id| {
        nodes.push(identity::refer(origin, id)?);
        Some(nodes.len() as u64 - 1)
    }
}

/// Undoes [`numbering`]. It is for what may well be gone, such as a thrown bottle, so it reports nothing.
pub fn finding<'a>(
    origin: &'a Gd<Node>,
    nodes: &'a [Identity],
) -> impl FnMut(u64) -> Option<u64> + 'a {
    |index| identity::search(origin, nodes.get(index as usize)?)
}
