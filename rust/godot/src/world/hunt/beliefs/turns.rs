//! Spreads the hunters' work over the frames, so that none has all of it. A lone hunter in a house never waits.

use std::ops::Range;

use prowl_tree::scheduler::WorkBudget;
use prowl_world::rooms::RoomGraph;

use super::INTERVAL;
use crate::engine::prelude::*;

/// One more may choose a spot on each frame for each so many hunters. Each does so every few seconds.
const HUNTERS_TO_A_CHOICE: usize = 40;
/// Frames after which he chooses out of turn. One whose tree ticks seldom keeps no place in the queue.
const LONGEST_WAIT: u64 = 60;
/// The most rooms in which spots are made, and one is chosen, the moment that they are needed.
const HOUSE: usize = 48;

#[derive(Default)]
struct Turns {
    /// How many are in the scene tree.
    hunters: usize,
    frame: u64,
    /// How many have asked to update on it.
    updates: usize,
    choices: WorkBudget,
    /// The frames that the latest choices were given.
    round: Range<u64>,
}

impl Turns {
    fn fit_choices_of(&mut self, frames: u64) {
        let limit = (self.hunters * frames as usize).div_ceil(HUNTERS_TO_A_CHOICE);
        self.choices
            .set_limit(limit * usize::from(self.hunters > 1));
    }
}

pub(super) fn is_vast(graph: &RoomGraph) -> bool {
    graph.rooms().len() > HOUSE
}

pub(super) fn count_in(has_come: bool) {
    let turns = global::<Turns>();
    let mut turns = turns.borrow_mut();
    turns.hunters = (turns.hunters).saturating_add_signed(if has_come { 1 } else { -1 });
    turns.fit_choices_of(1);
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

/// Whether `hunter` may begin a choice that takes so many `frames`. `queued_on` is the frame on which
/// he was first refused.
pub(super) fn may_choose(hunter: u64, frames: u64, queued_on: &mut Option<u64>) -> bool {
    let (turns, frame) = (global::<Turns>(), physics_frame());
    let turns = &mut *turns.borrow_mut();
    if !turns.round.contains(&frame) {
        turns.round = frame..frame;
    }
    turns.fit_choices_of(frames);
    let is_his_turn = turns.choices.ask(turns.round.start, hunter, 1);
    if is_his_turn {
        turns.round.end = turns.round.start + frames;
    }
    let may = is_his_turn || frame - *queued_on.get_or_insert(frame) >= LONGEST_WAIT;
    queued_on.take_if(|_| may);
    may
}
