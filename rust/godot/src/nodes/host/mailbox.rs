//! Waiting for a signal.

use std::sync::{Arc, OnceLock};

use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::wake;
use crate::tree::value::GodotValue;

/// Keeps the first argument of a signal's first emission, and wakes a tree for it.
pub(super) struct Mailbox {
    received: Arc<OnceLock<GodotValue>>,
    _connection: Connection,
}

impl Mailbox {
    pub(super) fn new(emitter: &Gd<impl Inherits<Object>>, signal: &str, tree: NodeRef) -> Self {
        let received = Arc::new(OnceLock::new());
        let slot = received.clone();
        let _connection = Connection::new(emitter, signal, move |arguments| {
            slot.get_or_init(|| {
                GodotValue(arguments.first().copied().cloned().unwrap_or_default())
            });
            wake(tree);
        });
        Self {
            received,
            _connection,
        }
    }

    pub(super) fn received(&self) -> Option<Variant> {
        self.received.get().map(|held| held.0.clone())
    }
}
