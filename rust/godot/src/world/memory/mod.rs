//! What each NPC has noticed. Senses call these functions, which may run scripts: hold no bind.

mod mind;
mod node;
mod touch;

use std::rc::Rc;

pub(crate) use mind::Mind;
pub(crate) use node::NpcMemory;
use prowl_world::senses::{ALARMING, CERTAIN, Sense, Stimulus};

use super::factions::{self, Attitude};
use super::station;
use crate::engine::prelude::*;

pub(crate) fn memory_of(npc: &Gd<Node>) -> Option<Rc<Mind>> {
    station::working_for(id_of(npc)).into_iter().next()
}

/// Has `npc` take in `stimulus`. Gives false if it has no `NpcMemory`.
pub(crate) fn notice(npc: &Gd<Node>, stimulus: Stimulus) -> bool {
    memory_of(npc)
        .map(|memory| memory.take_in([stimulus]))
        .is_some()
}

/// Has `listener` learn all that `teller` knows, as from an alarm that it has raised.
pub(crate) fn pass_on(teller: &Gd<Node>, listener: &Gd<Node>) {
    if let Some((teller, listener)) = memory_of(teller).zip(memory_of(listener)) {
        let mut told = Vec::new();
        teller.memory.borrow().tell(&mut told, 0.0);
        listener.learn(&told);
    }
}

/// `npc` has been hurt, by `attacker` if that is known.
pub(crate) fn hurt(npc: &Gd<Node>, attacker: Option<&Gd<Node>>) {
    let attacker = attacker
        .filter(|one| is_present(one))
        .map(factions::answerable_for);
    if let Some(attacker) = &attacker {
        if attacker == npc || factions::attitude(id_of(npc), attacker) == Some(Attitude::Friend) {
            return;
        }
        factions::provoke(id_of(npc), attacker);
    }
    let place_of = |node: &Gd<Node>| Some(Spatial::present(id_of(node))?.origin());
    let origin = attacker.as_ref().and_then(place_of);
    let Some(position) = origin.or_else(|| place_of(npc)) else {
        return;
    };
    let attacker = attacker.filter(|_| origin.is_some());
    let is_foe = attacker
        .as_ref()
        .is_some_and(|one| factions::hunts(id_of(npc), one));
    let stimulus = Stimulus {
        source: attacker.as_ref().map(id_of),
        sense: Sense::Damage,
        position,
        certainty: if is_foe { CERTAIN } else { ALARMING },
    };
    notice(npc, stimulus);
}
