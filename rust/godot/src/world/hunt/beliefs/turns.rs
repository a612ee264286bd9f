//! Spreads the hunters' work over the frames, so that none has all of it. A lone hunter never waits.

use prowl_tree::scheduler::WorkBudget;

use super::INTERVAL;
use crate::engine::prelude::*;

/// One more may choose a spot on each frame for each so many hunters. Each does so every few seconds.
const HUNTERS_TO_A_CHOICE: usize = 40;
/// Frames after which he chooses out of turn. One whose tree ticks seldom keeps no place in the queue.
const LONGEST_WAIT: u64 = 60;

#[derive(Default)]
struct Turns {
    /// How many are in the scene tree.
    hunters: usize,
    frame: u64,
    /// How many have asked to update on it.
    updates: usize,
    choices: WorkBudget,
}

pub(super) fn count_in(has_come: bool) {
    let turns = global::<Turns>();
    let mut turns = turns.borrow_mut();
    turns.hunters = (turns.hunters).saturating_add_signed(if has_come { 1 } else { -1 });
    let limit = turns.hunters.div_ceil(HUNTERS_TO_A_CHOICE) * usize::from(turns.hunters > 1);
    turns.choices.set_limit(limit);
}

/// Whether one more may update his beliefs on this frame, which lasts `delta` seconds.
pub(super) fn may_update(delta: f32) -> bool {
    let (turns, frame) = (global::<Turns>(), physics_frame());
    let mut turns = turns.borrow_mut();
    if std::mem::replace(&mut turns.frame, frame) != frame {
        turns.updates = 0;
    }
    turns.updates += 1;
    turns.updates as f32 <= (turns.hunters as f32 * delta / INTERVAL).ceil().max(1.0)
}

/// `queued_on` is the frame on which `hunter` was first refused.
pub(super) fn may_choose(hunter: u64, queued_on: &mut Option<u64>) -> bool {
    let frame = physics_frame();
    let may = global::<Turns>().borrow_mut().choices.ask(frame, hunter, 1)
        || frame - *queued_on.get_or_insert(frame) >= LONGEST_WAIT;
    queued_on.take_if(|_| may);
    may
}
