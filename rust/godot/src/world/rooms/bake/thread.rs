//! Work on another thread, which nobody has to wait for.

use std::thread::JoinHandle;

use crate::engine::state;

pub(super) struct Background<T: 'static>(Option<JoinHandle<T>>);

/// The threads whose results are no longer wanted.
struct Abandoned<T>(Vec<JoinHandle<T>>);

impl<T: Send> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn result(mut self) -> Option<T> {
        self.0.take()?.join().ok()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            let abandoned = state::global::<Abandoned<T>>();
            let threads = &mut abandoned.borrow_mut().0;
            threads.retain(|thread| !thread.is_finished());
            threads.push(thread);
        }
    }
}

impl<T> Default for Abandoned<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// The library must not be unloaded under a thread.
impl<T> Drop for Abandoned<T> {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}
