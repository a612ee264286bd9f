//! `BehaviourRecorder`.

use prowl_crowd::MemberId;

use super::hub::SessionHandle;
use super::subject::Subject;
use super::{protocol, trace_file};
use crate::crowd::node::CrowdNode;
use crate::engine::prelude::*;

/// Records what one agent does and why, for as long as you keep a reference to it.
///
/// It keeps the last five minutes and works in exported games, so a tester's build can save a trace
/// when something goes wrong. Open the trace in the Prowl tab of Godot's debugger.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct BehaviourRecorder {
    pub(super) handle: SessionHandle,
}

#[godot_api]
impl BehaviourRecorder {
    /// Records `agent` from now on: a [BehaviourTree] in the scene tree, or the node that one drives.
    /// Null stops recording. What was recorded before is kept.
    #[func]
    fn watch(&self, agent: Variant) -> Error {
        Call::of_class("BehaviourRecorder.watch")
            .and_then(|call| call.optional_node("agent", &agent))
            .map_or(Error::ERR_INVALID_PARAMETER, |agent| self.watch_node(agent))
    }

    /// As [method watch], for one member of a crowd.
    #[func]
    fn watch_member(&self, crowd: Variant, member: i64) -> Error {
        let Some(session) = self.handle.session() else {
            return Error::ERR_UNAVAILABLE;
        };
        let crowd = crowd.try_to::<Gd<Node>>().ok();
        let crowd = crowd.filter(|crowd| CrowdNode::of(crowd).is_some());
        let subject =
            crowd.map(|crowd| Subject::Member(node_ref(&crowd), MemberId(member.cast_unsigned())));
        if !subject.is_some_and(Subject::exists) {
            godot_error!(
                "Cannot watch member {member}: `crowd` is no living crowd, or has no such member."
            );
            return Error::ERR_INVALID_PARAMETER;
        }
        session.watch(subject);
        Error::OK
    }

    /// The changes of behaviour, oldest first, as dictionaries of `time` (seconds of game time) and
    /// `text`, such as "Attack aborted Search: sees_player became true".
    #[func]
    fn get_switches(&self) -> Array<VarDictionary> {
        let Some(session) = self.handle.session() else {
            return Array::new();
        };
        let recorder = session.recorder.lock();
        let switches = recorder.timeline().switches().iter();
        switches
            .map(|(_, time, switch)| vdict! { "time" => *time, "text" => switch.to_string() })
            .collect()
    }

    /// Writes what has been recorded to a file. End its name in `.prowltrace`.
    #[func]
    pub(super) fn save_trace(&self, path: GString) -> Error {
        let Some(session) = self.handle.session() else {
            return Error::ERR_UNAVAILABLE;
        };
        session.sample();
        let bytes = session.recorder.lock().timeline().to_bytes();
        trace_file::report(trace_file::save(&bytes, &path))
    }

    /// Answers a request of the debugger's view. It is not meant for games to call.
    #[func(gd_self)]
    fn _answer(this: Gd<Self>, request: VarDictionary) -> VarDictionary {
        let session = this.bind().handle.session();
        session
            .map(|session| protocol::answer(&session, &request))
            .unwrap_or_default()
    }
}

impl BehaviourRecorder {
    pub(super) fn watch_node(&self, agent: Option<Gd<Node>>) -> Error {
        let Some(session) = self.handle.session() else {
            return Error::ERR_UNAVAILABLE;
        };
        let subject = agent.as_ref().and_then(Subject::of);
        if let Some(agent) = agent.filter(|_| subject.is_none()) {
            godot_error!(
                "Cannot watch {}: no BehaviourTree in the scene tree drives it.",
                describe(&agent)
            );
            return Error::ERR_INVALID_PARAMETER;
        }
        session.watch(subject);
        Error::OK
    }
}
