//! Lets a part that is built on hearing weaken a noise, before the ears remember it.

use prowl_world::senses::Heard;

use crate::engine::prelude::*;
use crate::world::station::Mount;

/// Is given an NPC, the source of a noise, and what reached the NPC. It may run scripts.
type Filter = fn(&Gd<Node>, &Spatial, Heard) -> Option<Heard>;

#[derive(Default)]
struct NoiseFilter(Option<Filter>);

pub(crate) fn filter_noises(filter: Filter) {
    global::<NoiseFilter>().borrow_mut().0 = Some(filter);
}

/// What is left of `heard` for `ears`. `None` too if a handler has freed them.
pub(super) fn filtered(ears: &Mount, source: &Spatial, heard: Heard) -> Option<Heard> {
    let filter = global::<NoiseFilter>().borrow().0;
    match filter {
        Some(filter) => filter(&ears.npc, source, heard).filter(|_| is_present(&ears.node)),
        None => Some(heard),
    }
}
