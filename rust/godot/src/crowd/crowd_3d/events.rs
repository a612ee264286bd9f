//! Telling the game what members did. Handlers may do anything, so nothing is bound meanwhile.

use prowl_crowd::{Crowd, MemberEvent};
use prowl_nodes::parts::Blow;
use prowl_tree::diagnostic::Severity;

use super::NpcCrowd3D;
use crate::engine::prelude::*;
use crate::tree::blackboard::{board_of, write};
use crate::tree::value::to_variant;

pub(super) fn emit_all(this: &Gd<NpcCrowd3D>) {
    let events = this.clone().bind_mut().crowd_mut().map(Crowd::take_events);
    let mut events = events.unwrap_or_default();
    // Handlers find the blackboard as members left it.
    events.sort_by_key(|(_, event)| !matches!(event, MemberEvent::SharedWrite(..)));
    for (member, event) in events {
        if !this.is_instance_valid() {
            return;
        }
        let member = member.0.cast_signed();
        match event {
            MemberEvent::Blow(target, Blow::Landed(damage)) => land(this, member, target, damage),
            MemberEvent::Blow(..) => {}
            MemberEvent::Died => emit(this, "member_died", vslice![member]),
            MemberEvent::Signal(name, value) => {
                let (name, value) = (StringName::from(&*name), to_variant(&value));
                emit(this, "signal_sent", vslice![member, name, value]);
            }
            MemberEvent::Sound(sound) => {
                let sound = StringName::from(&*sound);
                emit(this, "sound_requested", vslice![member, sound]);
            }
            MemberEvent::SharedWrite(key, value) => {
                let board = this.bind().get_blackboard();
                if let Some(board) = board.as_ref().and_then(board_of) {
                    write(&board, &key, value, this);
                }
            }
            MemberEvent::Log(message) => {
                godot_print!("{}, member {member}: {message}", describe(this))
            }
            MemberEvent::Problem(Severity::Error, message) => {
                godot_error!("{message} (in {})", describe(this))
            }
            MemberEvent::Problem(_, message) => godot_warn!("{message} (in {})", describe(this)),
        }
    }
}

fn land(this: &Gd<NpcCrowd3D>, member: i64, target: NodeRef, damage: f64) {
    let Some(mut target) = lookup::<Node>(target) else {
        return;
    };
    let method = this.bind().damage_method.clone();
    emit(this, "blow_landed", vslice![member, target, damage]);
    let is_wanted = !method.is_empty() && target.is_instance_valid() && target.has_method(&method);
    if is_wanted && target.try_call(&method, vslice![damage]).is_err() {
        godot_error!(
            "A blow could not call {method}({damage}) on its target. Give that method one float parameter, or change Damage Method on {}.",
            describe(this)
        );
    }
}
