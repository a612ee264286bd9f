//! Every session, and their work on each physics frame. It does nothing until one is opened.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tools::trace::Tap;

use super::session::Session;
use super::subject::Subject;
use crate::server::BehaviourServer;

thread_local! {
    static SESSIONS: RefCell<Vec<(Weak<()>, Rc<Session>)>> = RefCell::default();
    static IS_DRIVEN: Cell<bool> = const { Cell::new(false) };
}

/// A claim on a session, which ends a frame after this is dropped, on whatever thread.
#[derive(Default)]
pub(super) struct Lease(Arc<()>);

impl Lease {
    /// The session, opened on first use.
    pub(super) fn session(&self) -> Option<Rc<Session>> {
        if !is_main_thread() {
            godot_error!("Prowl's debugger must be used on the main thread. Use call_deferred.");
            return None;
        }
        drive();
        let token = Arc::downgrade(&self.0);
        SESSIONS.with_borrow_mut(|sessions| {
            if !sessions.iter().any(|(known, _)| known.ptr_eq(&token)) {
                sessions.push((token.clone(), Rc::default()));
            }
            let found = sessions.iter().find(|(known, _)| known.ptr_eq(&token));
            found.map(|(_, session)| session.clone())
        })
    }
}

pub(super) fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Gives `subject` the recorders of the sessions that watch it, and no others.
pub(super) fn tap(subject: Subject) {
    let watchers = sessions()
        .into_iter()
        .filter(|session| session.subject() == Some(subject));
    let recorders: Arc<[_]> = watchers.map(|session| session.recorder.clone()).collect();
    subject.set_tap((!recorders.is_empty()).then_some(Tap(recorders)));
}

pub(super) fn shut_down() {
    SESSIONS.take();
}

fn sessions() -> Vec<Rc<Session>> {
    SESSIONS.with_borrow(|sessions| {
        sessions
            .iter()
            .map(|(_, session)| session.clone())
            .collect()
    })
}

fn drive() {
    if let Some(mut tree) = scene_tree().filter(|_| !IS_DRIVEN.replace(true)) {
        let on_frame =
            Callable::from_linked_fn("ProwlDebugger", &BehaviourServer::singleton(), |_| {
                begin_frame()
            });
        tree.connect("physics_frame", &on_frame);
    }
}

fn begin_frame() {
    let ended: Vec<_> = SESSIONS.with_borrow_mut(|sessions| {
        sessions
            .extract_if(.., |(token, _)| token.strong_count() == 0)
            .collect()
    });
    ended.iter().for_each(|(_, session)| session.close());
    let open = sessions();
    open.iter().for_each(|session| session.keep_up());
    // Pausing at the frame's end leaves no agent or body a step behind the others.
    if !open.is_empty() {
        Callable::from_fn("ProwlDebugger", |_| {
            sessions().iter().for_each(|session| session.end_frame())
        })
        .call_deferred(&[]);
    }
}
