//! A script's call that is suspended in an `await`, and can be called off.
//!
//! Godot has no way to cancel one, and each further `await` makes a new state that only the resumer
//! gets to see. So this takes over the state's connection, and does the resuming itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::connection::{Connection, incoming};
use crate::engine::prelude::*;
use crate::nodes::host::calling::as_coroutine;
use crate::tree::behaviour_tree::wake;
use crate::tree::value::GodotValue;

/// Once this is dropped, the call never resumes.
pub(super) struct Coroutine(Arc<Shared>);

struct Shared {
    progress: Mutex<Progress>,
    /// Is woken when the call returns.
    tree: NodeRef,
}

enum Progress {
    Suspended(Suspension),
    /// Its code is running, or its signal can no longer come.
    Unknown,
    Returned(GodotValue),
    Cancelled,
}

struct Suspension {
    state: InstanceId,
    /// Godot's own callback, which holds the state.
    resume: Callable,
    connection: Connection,
}

// SAFETY: Godot counts a Callable's references atomically, and resumes on whichever thread emits.
unsafe impl Send for Suspension {}

impl Coroutine {
    /// Takes over the call whose `state` has just been returned.
    pub(super) fn new(state: &Gd<RefCounted>, tree: NodeRef) -> Self {
        let shared = Arc::new(Shared {
            progress: Mutex::new(Progress::Unknown),
            tree,
        });
        shared.suspend(state);
        Self(shared)
    }

    /// What it has returned.
    pub(super) fn result(&self) -> Option<Variant> {
        match &*self.0.progress() {
            Progress::Returned(value) => Some(value.0.clone()),
            _ => None,
        }
    }

    /// Calls it off. Gives its state, and those of the calls that it awaits, which go on.
    pub(super) fn cancel(self) -> Vec<Gd<RefCounted>> {
        let Progress::Suspended(wait) = &*self.0.progress() else {
            return Vec::new();
        };
        let as_state = |id: InstanceId| as_coroutine(&lookup::<Object>(id).to_variant());
        let awaited_by = |state: &Gd<RefCounted>| as_state(incoming(state).pop()?.0.object_id()?);
        let awaited = std::iter::successors(as_state(wait.connection.emitter), awaited_by);
        as_state(wait.state).into_iter().chain(awaited).collect()
    }
}

impl Drop for Coroutine {
    fn drop(&mut self) {
        // Its locals may run scripts as they go, so they outlive the lock.
        let _old = std::mem::replace(&mut *self.0.progress(), Progress::Cancelled);
    }
}

impl Shared {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advance(&self, to: Progress) {
        let mut progress = self.progress();
        if !matches!(*progress, Progress::Cancelled) {
            *progress = to;
        }
    }

    fn suspend(self: &Arc<Self>, state: &Gd<RefCounted>) {
        let Some((signal, resume, _)) = incoming(state).pop() else {
            return;
        };
        let Some(emitter) = signal.object() else {
            return;
        };
        signal.disconnect(&resume);
        let (shared, state) = (Arc::downgrade(self), state.instance_id());
        let on_signal = move |arguments: &[&Variant]| {
            shared.upgrade().inspect(|it| it.resume(state, arguments));
        };
        self.advance(Progress::Suspended(Suspension {
            state,
            resume,
            connection: Connection::new(&emitter, &signal.name().to_string(), on_signal),
        }));
    }

    fn resume(self: &Arc<Self>, state: InstanceId, arguments: &[&Variant]) {
        let resume = {
            let mut progress = self.progress();
            // An emission that is under way still calls what has been disconnected.
            let resume = match &*progress {
                Progress::Suspended(wait) if wait.state == state => wait.resume.clone(),
                _ => return,
            };
            *progress = Progress::Unknown;
            resume
        };
        let returned = resume.callv(&arguments.iter().copied().cloned().collect::<VarArray>());
        match as_coroutine(&returned) {
            Some(state) => self.suspend(&state),
            None => {
                self.advance(Progress::Returned(GodotValue(returned)));
                wake(self.tree);
            }
        }
    }
}
