//! A view's request, and the session's answer.
//!
//! A request may hold `watch` (an agent's id), `search` (words), `on_entry` and `on_exit` (places),
//! `edits`, `command` ("pause", "resume" or "step") with `position`, and `known` (where the view's
//! copy of the timeline ends, or -1).

use godot::prelude::*;
use prowl_tree::blackboard::Key;

use super::session::Session;
use super::subject::Subject;
use super::{agents, value_text};

/// Roughly, the bytes of timeline in one answer. Godot's channel drops a message of 8 MiB.
const MOST_BYTES: usize = 1 << 20;

pub(super) fn answer(session: &Session, request: &VarDictionary) -> VarDictionary {
    let mut reply = VarDictionary::new();
    if let Some(id) = field::<String>(request, "watch") {
        session.watch(Subject::from_id(&id));
    }
    if let Some(query) = field::<String>(request, "search") {
        reply.set("agents", &agents::search(&query));
    }
    let places = |name| {
        field::<PackedStringArray>(request, name)
            .map(|places| places.as_slice().iter().map(String::from).collect())
    };
    if let (Some(on_entry), Some(on_exit)) = (places("on_entry"), places("on_exit")) {
        session.set_breakpoints(on_entry, on_exit);
    }
    for change in field::<VarArray>(request, "edits")
        .unwrap_or_default()
        .iter_shared()
    {
        if let Some(Err(why)) = change.try_to().ok().map(|change| edit(session, &change)) {
            reply.set("error", format!("Not changed: {why}."));
        }
    }
    let position =
        |name| field::<i64>(request, name).and_then(|position| u64::try_from(position).ok());
    match field::<String>(request, "command").as_deref() {
        Some("pause") => session.pause(),
        Some(command) => {
            session.resume(position("position").unwrap_or_default(), command == "step")
        }
        None => {}
    }
    session.sample();

    let recorder = session.recorder.lock();
    let excerpt = recorder.timeline().excerpt(position("known"), MOST_BYTES);
    reply.set("timeline", &PackedByteArray::from(excerpt));
    reply.set("end", recorder.timeline().end() as i64);
    reply.set(
        "watching",
        session
            .subject()
            .filter(|_| session.is_present())
            .map(Subject::id)
            .unwrap_or_default(),
    );
    reply.set(
        "stop",
        session.stop().map_or(-1, |stop| stop.position as i64),
    );
    reply.set(
        "is_breakpoint",
        session.stop().is_some_and(|stop| stop.is_breakpoint),
    );
    reply
}

fn field<T: FromGodot>(from: &VarDictionary, name: &str) -> Option<T> {
    from.get(name)?.try_to().ok()
}

/// Writes `text` to the key with that `index` and `name`.
fn edit(session: &Session, change: &VarDictionary) -> Result<(), String> {
    session.sample();
    let index = field::<u32>(change, "index").unwrap_or(u32::MAX) as usize;
    let [name, text] =
        ["name", "text"].map(|part| field::<String>(change, part).unwrap_or_default());
    let (key, slot) = {
        let recorder = session.recorder.lock();
        (
            recorder.timeline().head().keys.get(index).cloned(),
            recorder.slot_of(index),
        )
    };
    let subject = session
        .subject()
        .filter(|_| session.is_present())
        .ok_or("the agent has gone")?;
    let key = key
        .filter(|key| *key.name == name)
        .ok_or("the agent runs another tree now")?;
    subject.write(
        &Key::new(&name),
        slot,
        value_text::parse(&text, &key.value_type, subject.node())?,
    )
}
