//! Telling the game what members did. Handlers may do anything, so nothing is bound meanwhile.

use prowl_crowd::{Crowd, MemberEvent, MemberId};
use prowl_nodes::parts::Blow;
use prowl_tree::diagnostic::Severity;

use super::CrowdNode;
use super::calls::number;
use crate::crowd::level::{doors, hold_back, wound};
use crate::engine::prelude::*;
use crate::tree::blackboard::{board_of, write};
use crate::tree::value::to_variant;

impl CrowdNode {
    pub(super) fn emit_all(&self) {
        let events = self.is_valid().then(|| self.with_crowd(Crowd::take_events));
        let mut events = events.flatten().unwrap_or_default();
        if events.is_empty() {
            return;
        }
        let options = self.options();
        // Handlers find the blackboard as members left it.
        events.sort_by_key(|(_, event)| !matches!(event, MemberEvent::SharedWrite(..)));
        for (member, event) in events {
            if !self.is_valid() {
                return;
            }
            let (this, number) = (&self.node(), number(member));
            match event {
                MemberEvent::Blow(target, Blow::Landed(damage)) => {
                    self.land(member, target, damage, &options.damage_method);
                }
                MemberEvent::Blow(..) => {}
                MemberEvent::Battered(door) => {
                    if let Some(door) = present::<Node>(door) {
                        emit(this, "door_struck", vslice![number, door]);
                        emit(&door, "banged", &[]);
                    }
                }
                MemberEvent::Broke(door) => {
                    let from = self.with_crowd(|crowd| crowd.position(member)).flatten();
                    if let Some(door) = doors::break_open(door, from) {
                        emit(this, "door_broken", vslice![door]);
                    }
                }
                MemberEvent::Passed(door) => doors::keep_open(door),
                MemberEvent::Blocked(target, offset) => hold_back(target, offset),
                MemberEvent::Died => emit(this, "member_died", vslice![number]),
                MemberEvent::Signal(name, value) => {
                    let (name, value) = (StringName::from(&*name), to_variant(&value));
                    emit(this, "signal_sent", vslice![number, name, value]);
                }
                MemberEvent::Sound(sound) => {
                    let sound = StringName::from(&*sound);
                    emit(this, "sound_requested", vslice![number, sound]);
                }
                MemberEvent::SharedWrite(key, value) => {
                    if let Some(board) = living(&options.blackboard).as_ref().and_then(board_of) {
                        write(&board, &key, value, this);
                    }
                }
                MemberEvent::Log(message) => {
                    godot_print!("{}, member {number}: {message}", describe(this))
                }
                MemberEvent::Problem(Severity::Error, message) => {
                    godot_error!("{message} (in {})", describe(this))
                }
                MemberEvent::Problem(_, message) => {
                    godot_warn!("{message} (in {})", describe(this))
                }
            }
        }
    }

    fn land(&self, member: MemberId, target: NodeRef, damage: f64, method: &StringName) {
        let foe = self.with_crowd(|crowd| crowd.foe(target)).flatten();
        let Some(target) = lookup::<Node>(foe.map_or(target, |foe| foe.0)) else {
            return;
        };
        let this = self.node();
        emit(
            &this,
            "blow_landed",
            vslice![number(member), target, damage],
        );
        if !target.is_instance_valid() {
            return;
        }
        match foe.zip(Self::of(&target)) {
            Some(((_, victim), crowd)) => _ = crowd.damage(victim, damage.min(LARGEST) as f32),
            None => wound(target, method, damage, &this),
        }
    }

    /// A level saves how its doors stand, but not that they no longer shut.
    pub(super) fn keep_doors_broken(&self) {
        let broken = self.with_crowd(|crowd| Vec::from_iter(crowd.broken_doors()));
        broken.into_iter().flatten().for_each(doors::unhinge);
    }
}
