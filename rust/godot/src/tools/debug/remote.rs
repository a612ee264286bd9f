//! Answers the editor's debugger, when the game was started with one.

use std::cell::RefCell;

use godot::classes::EngineDebugger;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::exchange::answer;
use super::hub::Lease;

const CAPTURE: &str = "prowl";

thread_local! {
    static LEASE: RefCell<Option<Lease>> = RefCell::default();
}

/// Records the first agent from its first tick, so that nothing is missed before the editor asks.
pub fn start() {
    let mut debugger = EngineDebugger::singleton();
    if is_editor_hint() || !debugger.is_active() {
        return;
    }
    let lease = Lease::default();
    lease.session().inspect(|session| session.watch_any());
    LEASE.set(Some(lease));
    debugger.register_message_capture(
        CAPTURE,
        &Callable::from_fn("ProwlDebugger", |arguments| reply(arguments).is_some()),
    );
}

pub(super) fn shut_down() {
    if LEASE.take().is_some() {
        EngineDebugger::singleton().unregister_message_capture(CAPTURE);
    }
}

fn reply(arguments: &[&Variant]) -> Option<()> {
    let request = arguments
        .get(1)?
        .try_to::<VarArray>()
        .ok()?
        .get(0)?
        .try_to()
        .ok()?;
    let session = LEASE.with_borrow(|lease| lease.as_ref()?.session())?;
    let reply = answer(&session, &request);
    EngineDebugger::singleton().send_message("prowl:reply", &varray![&reply]);
    Some(())
}
