//! Lets a part that is built on hearing weaken a noise, before the ears remember it.

use prowl_world::senses::Heard;

use crate::engine::prelude::*;
use crate::tree::agents::agent_of;

/// Is given an NPC, the source of a noise, and what reached the NPC. It may run scripts.
type Filter = fn(&Gd<Node>, &Gd<Node3D>, Heard) -> Option<Heard>;

#[derive(Default)]
struct NoiseFilter(Option<Filter>);

pub(crate) fn filter_noises(filter: Filter) {
    global::<NoiseFilter>().borrow_mut().0 = Some(filter);
}

/// What is left of `heard` for `ears`. `None` too if a handler has freed them.
pub(super) fn filtered(ears: Gd<Node>, source: &Gd<Node3D>, heard: Heard) -> Option<Heard> {
    let filter = global::<NoiseFilter>().borrow().0;
    match filter.zip(agent_of(&ears)) {
        Some((filter, npc)) => filter(&npc, source, heard).filter(|_| is_present(&ears)),
        None => Some(heard),
    }
}
