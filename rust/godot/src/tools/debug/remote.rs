//! Answers the editor's debugger, when the game was started with one.

use std::rc::Rc;

use godot::classes::EngineDebugger;

use super::hub::SessionHandle;
use super::protocol::answer;
use super::session::Session;
use crate::engine::prelude::*;

const CAPTURE: &str = "prowl";

/// Takes the editor's messages for as long as it lives.
struct Capture(SessionHandle);

impl Default for Capture {
    fn default() -> Self {
        let reply = Callable::from_fn("ProwlDebugger", |arguments| reply(arguments).is_some());
        EngineDebugger::singleton().register_message_capture(CAPTURE, &reply);
        Self(SessionHandle::default())
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        EngineDebugger::singleton().unregister_message_capture(CAPTURE);
    }
}

/// Records the first agent from its first tick, so that nothing is missed before the editor asks.
pub fn start() {
    if !is_editor_hint() && EngineDebugger::singleton().is_active() {
        session().inspect(|session| session.watch_any());
    }
}

fn session() -> Option<Rc<Session>> {
    global::<Capture>().borrow().0.session()
}

fn reply(arguments: &[&Variant]) -> Option<()> {
    let request = arguments
        .get(1)?
        .try_to::<VarArray>()
        .ok()?
        .get(0)?
        .try_to()
        .ok()?;
    let session = session()?;
    let reply = answer(&session, &request);
    EngineDebugger::singleton().send_message("prowl:reply", &varray![&reply]);
    Some(())
}
