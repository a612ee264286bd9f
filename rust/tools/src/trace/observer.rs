//! Lets several recorders follow one agent, on whichever thread it ticks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use prowl_tree::blackboard::Memory;
use prowl_tree::runtime::{Event, Instance, Observer, Program, Time};

use super::Recorder;

/// A recorder that its owner reads while a [`RecorderObserver`] writes.
#[derive(Clone)]
pub struct SharedRecorder(Arc<Mutex<Recorder>>);

impl SharedRecorder {
    /// Shares `recorder`.
    pub fn new(recorder: Recorder) -> Self {
        Self(Arc::new(Mutex::new(recorder)))
    }

    /// The recorder. Let go of it before its agent ticks.
    pub fn lock(&self) -> MutexGuard<'_, Recorder> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The observer of a watched agent. It holds no lock between events, while scripts run.
#[derive(Clone)]
pub struct RecorderObserver(pub Arc<[SharedRecorder]>);

impl RecorderObserver {
    /// See [`Recorder::restarted`].
    pub fn restarted(&self) {
        self.each(Recorder::restarted);
    }

    fn each(&self, work: impl Fn(&mut Recorder)) {
        self.0
            .iter()
            .for_each(|recorder| work(&mut recorder.lock()));
    }
}

impl Observer for RecorderObserver {
    fn begin(&mut self, instance: &Instance, memory: &dyn Memory, time: Time) {
        self.each(|recorder| recorder.begin(instance, memory, time));
    }

    fn observe(&mut self, program: &Program, event: Event<'_>) {
        self.each(|recorder| recorder.observe(program, event));
    }

    fn end(&mut self, instance: &Instance, memory: &dyn Memory) {
        self.each(|recorder| recorder.end(instance, memory));
    }
}
