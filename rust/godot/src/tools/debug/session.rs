//! One view's recording of an agent, and its hold on the game.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use prowl_tools::trace::{Breakpoints, Pause, Position, Recorder, SharedRecorder};

use super::subject::Subject;
use super::{agents, hub, value_text};
use crate::engine::prelude::*;

pub(super) struct Session {
    pub(super) recorder: SharedRecorder,
    subject: Cell<Option<Subject>>,
    /// Whether the subject was there when it was last sampled.
    is_present: Cell<bool>,
    /// Whether it turns to the first agent whenever it has none.
    takes_any: Cell<bool>,
    /// `None` until the view has sent them, so that they also catch what happened before that.
    breakpoints: RefCell<Option<Breakpoints>>,
    stop: Cell<Option<Pause>>,
    /// Whether the pause is this session's, and not the game's own.
    has_paused: Cell<bool>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            recorder: SharedRecorder::new(Recorder::new(value_text::name)),
            subject: Cell::default(),
            is_present: Cell::default(),
            takes_any: Cell::default(),
            breakpoints: RefCell::default(),
            stop: Cell::default(),
            has_paused: Cell::default(),
        }
    }
}

impl Session {
    pub(super) fn subject(&self) -> Option<Subject> {
        self.subject.get()
    }

    pub(super) fn is_present(&self) -> bool {
        self.is_present.get()
    }

    /// Where it holds the game, if it does.
    pub(super) fn stop(&self) -> Option<Pause> {
        self.stop.get()
    }

    pub(super) fn watch(&self, subject: Option<Subject>) {
        self.takes_any.set(false);
        self.turn_to(subject);
    }

    pub(super) fn watch_any(&self) {
        self.takes_any.set(true);
        self.keep_up();
    }

    pub(super) fn close(&self) {
        self.watch(None);
        self.release();
    }

    /// Finds an agent if it lacks one, and stays with a tree that has been moved in the scene.
    pub(super) fn keep_up(&self) {
        if self.takes_any.get()
            && !self.is_present()
            && let Some(first) = agents::first()
        {
            self.turn_to(Some(first));
        }
        if let Some(subject) = self.subject().filter(|subject| subject.may_lack_tap()) {
            if matches!(subject, Subject::Tree(_)) {
                self.recorder.lock().restarted();
            }
            hub::observer(subject);
        }
    }

    pub(super) fn sample(&self) {
        let Some(subject) = self.subject() else {
            return;
        };
        let is_present = subject.sample(&self.recorder);
        if self.is_present.replace(is_present) && !is_present {
            let mut recorder = self.recorder.lock();
            let farewell = format!("{} has gone", recorder.timeline().head().outline.agent);
            recorder.note(farewell);
        }
    }

    pub(super) fn end_frame(&self) {
        self.sample();
        // The game may end the pause itself, as a pause menu does.
        if self.stop().is_some() && scene_tree().is_some_and(|tree| !tree.is_paused()) {
            self.has_paused.set(false);
            self.stop.set(None);
        }
        if self.stop().is_none() {
            self.search();
        }
    }

    pub(super) fn set_breakpoints(&self, on_entry: HashSet<String>, on_exit: HashSet<String>) {
        let mut breakpoints = self.breakpoints.borrow_mut();
        let breakpoints = breakpoints.get_or_insert_default();
        (breakpoints.on_entry, breakpoints.on_exit) = (on_entry, on_exit);
    }

    pub(super) fn pause(&self) {
        if self.stop().is_none() {
            let position = self.recorder.lock().timeline().end();
            self.halt(Pause {
                position,
                is_breakpoint: false,
            });
        }
    }

    /// Goes on from `position`. The game stays paused if the next stop is in the same frame.
    pub(super) fn resume(&self, position: Position, is_stepping: bool) {
        let Some(stop) = self.stop.take() else { return };
        let mut breakpoints = self.breakpoints.borrow_mut();
        breakpoints
            .get_or_insert_default()
            .resume(position.max(stop.position), is_stepping);
        drop(breakpoints);
        self.search();
        if self.stop().is_none() {
            self.release();
        }
    }

    fn turn_to(&self, subject: Option<Subject>) {
        let old = self.subject.replace(subject);
        if old != subject {
            self.recorder
                .lock()
                .turn_to(&subject.map(Subject::name).unwrap_or_default());
            self.is_present.set(false);
            old.into_iter().chain(subject).for_each(hub::observer);
        }
        self.sample();
    }

    fn search(&self) {
        let found = self
            .breakpoints
            .borrow_mut()
            .as_mut()
            .and_then(|breakpoints| breakpoints.next_stop(self.recorder.lock().timeline()));
        if let Some(stop) = found {
            self.halt(stop);
        }
    }

    fn halt(&self, stop: Pause) {
        self.stop.set(Some(stop));
        if let Some(mut tree) = scene_tree().filter(|tree| !tree.is_paused()) {
            self.has_paused.set(true);
            tree.set_pause(true);
        }
    }

    fn release(&self) {
        self.stop.set(None);
        if let Some(mut tree) = scene_tree().filter(|_| self.has_paused.take()) {
            tree.set_pause(false);
        }
    }
}
