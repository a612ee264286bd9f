//! Every session, and their work on each physics frame. It does nothing until one is opened.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use prowl_tools::trace::RecorderObserver;

use super::session::Session;
use super::subject::Subject;
use crate::engine::connection::Connection;
use crate::engine::prelude::*;

#[derive(Default)]
struct Hub {
    /// Each with the token of its lease.
    sessions: Vec<(Weak<()>, Rc<Session>)>,
    frames: Option<Connection>,
}

/// A claim on a session, which ends a frame after this is dropped, on whatever thread.
#[derive(Default)]
pub(super) struct SessionHandle(Arc<()>);

impl SessionHandle {
    /// The session, opened on first use.
    pub(super) fn session(&self) -> Option<Rc<Session>> {
        if !is_main_thread() {
            godot_error!("Prowl's debugger must be used on the main thread. Use call_deferred.");
            return None;
        }
        let (hub, token) = (global::<Hub>(), Arc::downgrade(&self.0));
        let Hub { sessions, frames } = &mut *hub.borrow_mut();
        if frames.is_none() {
            let connect = |tree| Connection::new(&tree, "physics_frame", |_| begin_frame());
            *frames = scene_tree().map(connect);
        }
        if let Some((_, known)) = sessions.iter().find(|(known, _)| known.ptr_eq(&token)) {
            return Some(known.clone());
        }
        let session = Rc::<Session>::default();
        sessions.push((token, session.clone()));
        Some(session)
    }
}

/// Gives `subject` the recorders of the sessions that watch it, and no others.
pub(super) fn observer(subject: Subject) {
    let watchers = sessions()
        .into_iter()
        .filter(|session| session.subject() == Some(subject));
    let recorders: Arc<[_]> = watchers.map(|session| session.recorder.clone()).collect();
    subject.set_observer((!recorders.is_empty()).then_some(RecorderObserver(recorders)));
}

fn sessions() -> Vec<Rc<Session>> {
    let hub = global::<Hub>();
    hub.borrow()
        .sessions
        .iter()
        .map(|(_, session)| session.clone())
        .collect()
}

fn begin_frame() {
    let ended: Vec<_> = (global::<Hub>().borrow_mut().sessions)
        .extract_if(.., |(token, _)| token.strong_count() == 0)
        .collect();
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
