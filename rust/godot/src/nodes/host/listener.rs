//! Connections that end when they are dropped.

use std::sync::{Arc, Mutex, PoisonError};

use godot::prelude::*;
use prowl_tree::blackboard::NodeRef;

use crate::engine::scene::lookup;
use crate::tree::value::Held;

/// A connection to a signal, which may be emitted on any thread.
pub struct Listener {
    emitter: InstanceId,
    signal: StringName,
    callable: Callable,
}

impl Listener {
    /// The emitter must have the signal.
    pub fn new(
        mut emitter: Gd<Object>,
        signal: &str,
        on_signal: impl Fn(&[&Variant]) + Send + Sync + 'static,
    ) -> Self {
        let (signal, callable) = (
            StringName::from(signal),
            Callable::from_sync_fn("Prowl", move |arguments| on_signal(arguments)),
        );
        emitter.connect(&signal, &callable);
        Self {
            emitter: emitter.instance_id(),
            signal,
            callable,
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(mut emitter) = lookup::<Object>(self.emitter)
            && emitter.is_connected(&self.signal, &self.callable)
        {
            emitter.disconnect(&self.signal, &self.callable);
        }
    }
}

/// Keeps the first argument of a signal's first emission, and wakes a tree for it.
pub(super) struct Mailbox {
    letter: Arc<Mutex<Option<Held>>>,
    _listener: Listener,
}

impl Mailbox {
    pub(super) fn new(emitter: Gd<Object>, signal: &str, tree: NodeRef) -> Self {
        let letter = Arc::new(Mutex::new(None));
        let slot = letter.clone();
        let listener = Listener::new(emitter, signal, move |arguments| {
            let first = || {
                Held(
                    arguments
                        .first()
                        .map(|first| (*first).clone())
                        .unwrap_or_default(),
                )
            };
            slot.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert_with(first);
            (crate::tree::upcalls::trees().wake)(tree);
        });
        Self {
            letter,
            _listener: listener,
        }
    }

    pub(super) fn letter(&self) -> Option<Variant> {
        self.letter
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_ref()
            .map(|held| held.0.clone())
    }
}
