//! What the classes' `save_state` and `load_state` methods have in common.

use std::fmt::Display;

use godot::global::Error;
use godot::prelude::*;
use prowl_save::{DecodeError, Tag};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::engine::checks::Call;
use crate::engine::identity::{Identity, Session};
use crate::engine::scene::{describe, is_present};

/// One kind of saved state.
pub trait State: Serialize + DeserializeOwned {
    const TAG: &'static Tag;

    /// Finds what a checksum cannot: content that no save would hold.
    fn check(&self) -> Result<(), DecodeError> {
        Ok(())
    }

    fn to_bytes(&self) -> PackedByteArray {
        prowl_save::encode(Self::TAG, self).into()
    }
}

/// For [`State::check`].
pub fn require(is_sound: bool) -> Result<(), DecodeError> {
    is_sound.then_some(()).ok_or(DecodeError::Damaged)
}

/// Hands the state to `apply`, or reports why `bytes` cannot be loaded into `node`.
pub fn load<T: State>(
    node: &Gd<impl Inherits<Node>>,
    bytes: &PackedByteArray,
    apply: impl FnOnce(T) -> Error,
) -> Error {
    if Call::on(node, "load_state").is_none() {
        return Error::ERR_UNAVAILABLE;
    }
    let state = prowl_save::decode::<T>(T::TAG, bytes.as_slice());
    match state.and_then(|state| state.check().map(|()| state)) {
        Ok(state) => {
            let _session = Session::open(node);
            apply(state)
        }
        Err(error) => {
            godot_error!("{}: load_state() changed nothing: {error}.", describe(node));
            Error::ERR_INVALID_DATA
        }
    }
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

/// The state of one node, inside another state.
#[derive(Serialize, Deserialize)]
pub struct SavedNode {
    pub identity: Identity,
    state: ByteBuf,
}

impl SavedNode {
    /// `None` if the node refuses, which it says itself.
    pub fn new((mut node, identity): (Gd<Node>, Identity)) -> Option<Self> {
        let state = is_present(&node).then(|| node.call("save_state", &[]))?;
        let state = ByteBuf::from(state.try_to::<PackedByteArray>().ok()?.to_vec());
        (!state.is_empty()).then_some(Self { identity, state })
    }

    pub fn check(&self) -> Result<(), DecodeError> {
        let tag = self.state.first_chunk().ok_or(DecodeError::Damaged)?;
        prowl_save::decode::<IgnoredAny>(tag, &self.state).map(drop)
    }

    /// Gives false if `node` refuses. One that a handler has freed meanwhile does not.
    pub fn load_into(&self, node: &Gd<Node>) -> bool {
        let bytes = PackedByteArray::from(self.state.as_slice());
        !is_present(node) || {
            let outcome = node.clone().call("load_state", vslice![bytes]);
            outcome.try_to().ok() == Some(Error::OK)
        }
    }
}

/// The result of a load whose parts were all loaded, or not.
pub fn outcome(is_whole: bool) -> Error {
    match is_whole {
        true => Error::OK,
        false => Error::ERR_INVALID_DATA,
    }
}
