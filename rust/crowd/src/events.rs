//! What members have to say.

use glam::Vec3;
use prowl_nodes::parts::Blow;
use prowl_tree::blackboard::{Key, NodeRef, Slot, Text, Value};
use prowl_tree::diagnostic::Severity;

use super::MemberId;

/// Something that a member did, or that befell it.
#[derive(Clone, Debug, PartialEq)]
pub enum MemberEvent {
    /// It swung at this target.
    Blow(NodeRef, Blow),
    /// It struck this shut door.
    Battered(NodeRef),
    /// Its blow was the one that this door could not withstand.
    Broke(NodeRef),
    /// It went through this door. Of all who do so in one step, only the first is told of.
    Passed(NodeRef),
    /// This target has walked into members, and must be moved by so much. It comes from no one member.
    Blocked(NodeRef, Vec3),
    /// Its health ran out.
    Died,
    /// Its tree sent this signal.
    Signal(Text, Value),
    /// Its tree played this sound.
    Sound(Text),
    /// Its tree changed a shared key.
    SharedWrite(Key, Value),
    /// Its tree printed this.
    Log(String),
    /// A node cannot work. Each comes once for the whole crowd, with its file and line.
    Problem(Severity, String),
}

/// What a batch of members has to say.
#[derive(Default)]
pub(super) struct Outbox {
    pub events: Vec<(MemberId, MemberEvent)>,
    /// To shared slots.
    pub writes: Vec<(MemberId, Slot, Value)>,
    /// Of nodes to look up.
    pub paths: Vec<String>,
    /// Who wants a search, and to which triangle.
    pub lost: Vec<(MemberId, u32)>,
    /// Who went through which door.
    pub passes: Vec<(MemberId, u64)>,
    pub expired: Vec<MemberId>,
    pub ticks: u64,
    pub sight_answers: u64,
}
