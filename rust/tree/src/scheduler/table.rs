//! What the scheduler keeps of each agent.

use std::rc::Rc;

use super::Clock;
use super::sleep::Sleep;
use crate::runtime::Rest;

/// When an agent ticks. Its clock is out of date while it takes a [`Sleep`].
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub clock: Clock,
    /// The least seconds between ticks.
    pub interval: f64,
    pub is_paused: bool,
}

pub(super) struct Table<A> {
    pub rows: Vec<Row>,
    pub sleeps: Vec<Sleep>,
    pub agents: Vec<Option<Rc<A>>>,
    /// Tickets in order of registration, with those of removed agents until the next sweep.
    pub order: Vec<u32>,
    pub removed: usize,
    pub free: Vec<u32>,
    /// Where in `order` a step starts: at the first agent that the budget put off.
    pub first_turn: usize,
}

impl<A> Table<A> {
    /// An agent's row, brought up to date. This ends its sleep.
    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut Row {
        self.end_nap(index);
        &mut self.rows[index]
    }

    #[inline]
    pub fn end_nap(&mut self, index: usize) {
        let sleep = &mut self.sleeps[index];
        if sleep.is_asleep() {
            let clock = &mut self.rows[index].clock;
            *clock = clock.after_turn_at(sleep.now);
            sleep.now = Sleep::NONE.now;
        }
    }

    /// Notes how an agent rests after its turn.
    #[inline]
    pub fn lay_down(&mut self, index: usize, rest: Rest) {
        let row = self.row_mut(index);
        let may_nap = !row.is_paused && row.interval == 0.0 && row.clock.has_just_had_plain_turn();
        let now = if may_nap {
            row.clock.now
        } else {
            Sleep::NONE.now
        };
        self.sleeps[index] = Sleep { now, rest };
    }

    pub fn sweep(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.first_turn = self.order[..self.first_turn]
                .iter()
                .filter(|index| self.agents[**index as usize].is_some())
                .count();
            self.free.extend(
                self.order
                    .extract_if(.., |index| self.agents[*index as usize].is_none()),
            );
        }
    }
}
