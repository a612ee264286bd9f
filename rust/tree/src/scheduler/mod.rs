//! One scheduler ticks all agents, in order of registration, and skips those that sleep.
//!
//! Agents may do anything while they tick, even add and remove agents, so no borrow is held then.

mod budget;
mod clock;
mod pace;
mod sleep;
mod table;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

pub use budget::WorkBudget;
pub use clock::Clock;
pub use pace::Pace;

use self::sleep::Sleep;
use self::table::{Row, Table};
use crate::blackboard::{Alarm, AlarmPanel};
use crate::runtime::{Rest, Time};

/// What the scheduler ticks.
pub trait Scheduled {
    /// Whether it must wake because the slots with these bits have changed.
    /// It must not use the scheduler or write a blackboard.
    fn is_disturbed(&self, changed: u64) -> bool;

    /// Ticks, and says how it rests. `None` means that it cannot start yet.
    fn tick(&self, time: Time) -> Option<Rest>;

    /// It is likely to tick soon, and should read the state that it will need.
    fn preload(&self) {}
}

/// Agents that are preloaded together, so that their waits for memory overlap.
const BATCH: usize = 32;

/// An agent's place in a scheduler. It means nothing once the agent is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u32);

/// How far one step has come.
struct Round {
    /// The places in the order that are next.
    turns: Range<usize>,
    /// The first place that has not been looked at for preloading.
    preloaded: usize,
    delta: f64,
    ticks_left: usize,
    first_put_off: Option<usize>,
    /// Agents that have been given a phase in this step.
    staggered: u32,
}

/// Ticks agents when they have something to do.
pub struct Scheduler<A> {
    table: RefCell<Table<A>>,
    panel: AlarmPanel,
    budget: Cell<usize>,
    is_stepping: Cell<bool>,
}

impl<A> Default for Scheduler<A> {
    fn default() -> Self {
        let table = Table {
            rows: Vec::new(),
            sleeps: Vec::new(),
            agents: Vec::new(),
            order: Vec::new(),
            removed: 0,
            free: Vec::new(),
            first_turn: 0,
        };
        Self {
            table: RefCell::new(table),
            panel: AlarmPanel::default(),
            budget: Cell::new(usize::MAX),
            is_stepping: Cell::new(false),
        }
    }
}

impl<A: Scheduled> Scheduler<A> {
    /// Registers an agent. One that is added during a step first ticks in the next.
    pub fn add(&self, agent: Rc<A>) -> Ticket {
        let mut table = self.table.borrow_mut();
        if !self.is_stepping.get() && table.removed > table.order.len() / 2 {
            table.sweep();
        }
        let row = Row {
            clock: Clock::default(),
            interval: 0.0,
            is_paused: false,
        };
        let index = table.free.pop().unwrap_or_else(|| {
            table.rows.push(row);
            table.sleeps.push(Sleep::NONE);
            table.agents.push(None);
            self.panel.borrow_mut().push(0);
            table.rows.len() as u32 - 1
        });
        table.rows[index as usize] = row;
        table.sleeps[index as usize] = Sleep::NONE;
        table.agents[index as usize] = Some(agent);
        table.order.push(index);
        Ticket(index)
    }

    /// Forgets an agent.
    pub fn remove(&self, ticket: Ticket) {
        let mut table = self.table.borrow_mut();
        table.row_mut(ticket.0 as usize).is_paused = true;
        let agent = table.agents[ticket.0 as usize].take();
        table.removed += usize::from(agent.is_some());
        drop(table);
    }

    /// Every agent, in order of registration.
    pub fn agents(&self) -> Vec<Rc<A>> {
        let table = self.table.borrow();
        table
            .order
            .iter()
            .filter_map(|index| table.agents[*index as usize].clone())
            .collect()
    }

    /// What the agent's view rings when a key changes.
    pub fn alarm(&self, ticket: Ticket) -> Alarm {
        Alarm {
            panel: self.panel.clone(),
            index: ticket.0 as usize,
        }
    }

    /// Ticks the agent at its next turn, whatever it was waiting for.
    pub fn wake(&self, ticket: Ticket) {
        self.table.borrow_mut().sleeps[ticket.0 as usize].rest = Rest::NONE;
    }

    /// Stops or restarts the agent's clock and its ticks.
    pub fn set_paused(&self, ticket: Ticket, is_paused: bool) {
        self.edit(ticket, |row| row.is_paused = is_paused);
    }

    /// Sets the least seconds between the agent's ticks.
    pub fn set_interval(&self, ticket: Ticket, seconds: f64) {
        self.edit(ticket, |row| row.interval = seconds);
    }

    /// The agent's clock.
    pub fn clock(&self, ticket: Ticket) -> Clock {
        let table = self.table.borrow();
        let clock = table.rows[ticket.0 as usize].clock;
        let sleep = table.sleeps[ticket.0 as usize];
        if sleep.is_asleep() {
            clock.after_turn_at(sleep.now)
        } else {
            clock
        }
    }

    /// Replaces the agent's clock, and wakes it.
    pub fn set_clock(&self, ticket: Ticket, clock: Clock) {
        self.edit(ticket, |row| row.clock = clock);
        self.wake(ticket);
    }

    /// Limits how many agents tick in one step. Those that must wait go first in the next.
    pub fn set_budget(&self, ticks: Option<usize>) {
        self.budget
            .set(ticks.map_or(usize::MAX, |ticks| ticks.max(1)));
    }

    /// Whether a step is under way.
    pub fn is_stepping(&self) -> bool {
        self.is_stepping.get()
    }

    /// Advances every clock by `delta` seconds, and gives the number of agents that ticked.
    /// It does nothing when called from within a step.
    pub fn step(&self, delta: f64) -> usize {
        if self.is_stepping.replace(true) {
            return 0;
        }
        let _stepping = Stepping(&self.is_stepping);
        let (first, length) = {
            let mut table = self.table.borrow_mut();
            table.sweep();
            (table.first_turn, table.order.len())
        };
        let mut round = Round {
            turns: 0..0,
            preloaded: 0,
            delta,
            ticks_left: self.budget.get(),
            first_put_off: None,
            staggered: 0,
        };
        let mut ticked = 0;
        for turns in [first..length, 0..first] {
            (round.preloaded, round.turns) = (turns.start, turns);
            while let Some((ticket, agent, time)) = self.next_awake(&mut round) {
                match agent.tick(time) {
                    Some(rest) => self.table.borrow_mut().lay_down(ticket.0 as usize, rest),
                    None => self.edit(ticket, |row| row.clock.forget_ticks()),
                }
                ticked += 1;
            }
        }
        self.table.borrow_mut().first_turn = round.first_put_off.unwrap_or(0);
        ticked
    }

    /// Gives agents their turns until one has something to do.
    #[inline]
    fn next_awake(&self, round: &mut Round) -> Option<(Ticket, Rc<A>, Time)> {
        let table = &mut *self.table.borrow_mut();
        let mut panel = self.panel.borrow_mut();
        loop {
            let order = &table.order[round.turns.clone()];
            round.turns.start +=
                sleep::pass_sleepers(order, &mut table.sleeps, &mut panel, round.delta);
            let turn = round.turns.next()?;
            if turn >= round.preloaded {
                round.preloaded =
                    turn + Self::preload(table, &panel, turn..round.turns.end, round.delta);
            }
            let index = table.order[turn] as usize;
            let sleep = &mut table.sleeps[index];
            let now = sleep.now + round.delta;
            if sleep.rest.lasts_beyond(now) {
                let changed = panel[index] & sleep.rest.slots;
                let is_disturbed = |agent: &Rc<A>| agent.is_disturbed(changed);
                if !table.agents[index].as_ref().is_some_and(is_disturbed) {
                    (sleep.now, panel[index]) = (now, 0);
                    continue;
                }
                sleep.rest = Rest::NONE;
            }
            table.end_nap(index);
            let (row, rest) = (&mut table.rows[index], table.sleeps[index].rest);
            if row.is_paused || !row.clock.advance(round.delta, row.interval) {
                continue;
            }
            let changed = std::mem::take(&mut panel[index]) & rest.slots;
            let is_over = rest.is_over(row.clock.now);
            let awake = table
                .agents
                .get(index)
                .filter(|_| is_over || changed != 0)
                .and_then(Option::as_ref);
            let awake = awake.filter(|agent| is_over || agent.is_disturbed(changed));
            if awake.is_some() && round.ticks_left == 0 {
                table.sleeps[index].rest = Rest::NONE;
                round.first_put_off.get_or_insert(turn);
                continue;
            }
            let time = row
                .clock
                .take_tick(round.delta, row.interval, &mut round.staggered);
            if let Some(agent) = awake {
                round.ticks_left -= 1;
                return Some((Ticket(index as u32), agent.clone(), time));
            }
            table.lay_down(index, rest);
        }
    }

    /// Preloads the first batch among those `turns`. Gives the number that it looked at.
    #[inline(never)]
    fn preload(table: &Table<A>, panel: &[u64], turns: Range<usize>, delta: f64) -> usize {
        let (order, mut due) = (&table.order[turns], [0; BATCH]);
        let (found, seen) = sleep::find_due(order, &table.sleeps, panel, delta, &mut due);
        for &index in &due[..found] {
            std::hint::black_box(table.rows[index as usize].interval);
            table.agents[index as usize]
                .iter()
                .for_each(|agent| agent.preload());
        }
        seen
    }

    #[inline]
    fn edit(&self, ticket: Ticket, change: impl FnOnce(&mut Row)) {
        change(self.table.borrow_mut().row_mut(ticket.0 as usize));
    }
}

/// Ends the step even if an agent panics, so that the others go on in the next.
struct Stepping<'a>(&'a Cell<bool>);

impl Drop for Stepping<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

#[cfg(test)]
mod tests;
