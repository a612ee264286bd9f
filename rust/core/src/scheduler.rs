//! One scheduler ticks all agents, in order of registration, and skips those that sleep.
//!
//! Agents may do anything while they tick, even add and remove agents, so no borrow is held then.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::blackboard::{Alarm, AlarmPanel};
use crate::runtime::{Rest, TIME_TOLERANCE, Time};

/// What the scheduler ticks.
pub trait Agent {
    /// Whether it must wake because the slots with these bits have changed.
    /// It must not use the scheduler or write a blackboard.
    fn is_disturbed(&self, changed: u64) -> bool;

    /// Ticks, and says how it rests. `None` means that it cannot start yet.
    fn tick(&self, time: Time) -> Option<Rest>;
}

/// An agent's place in a scheduler. It means nothing once the agent is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u32);

/// An agent's game time, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time so far.
    pub now: f64,
    /// The time of its last tick, slept through or not. `None` before the first.
    last_tick: Option<f64>,
}

impl Clock {
    pub(crate) fn is_valid(&self) -> bool {
        self.now.is_finite()
            && self
                .last_tick
                .is_none_or(|last| (0.0..=self.now).contains(&last))
    }
}

/// What a step reads of every agent, kept apart from the agents so that it is scanned quickly.
#[derive(Clone, Copy)]
struct Row {
    clock: Clock,
    /// The least seconds between ticks.
    interval: f64,
    rest: Rest,
    is_paused: bool,
}

struct Table<A> {
    rows: Vec<Row>,
    agents: Vec<Option<Rc<A>>>,
    /// Tickets in order of registration, with those of removed agents until the next sweep.
    order: Vec<u32>,
    removed: usize,
    free: Vec<u32>,
}

/// Ticks agents when they have something to do.
pub struct Scheduler<A> {
    table: RefCell<Table<A>>,
    panel: AlarmPanel,
    is_stepping: Cell<bool>,
}

impl<A> Default for Scheduler<A> {
    fn default() -> Self {
        let table = Table {
            rows: Vec::new(),
            agents: Vec::new(),
            order: Vec::new(),
            removed: 0,
            free: Vec::new(),
        };
        Self {
            table: RefCell::new(table),
            panel: AlarmPanel::default(),
            is_stepping: Cell::new(false),
        }
    }
}

impl<A: Agent> Scheduler<A> {
    /// Registers an agent. One that is added during a step first ticks in the next.
    pub fn add(&self, agent: Rc<A>) -> Ticket {
        let mut table = self.table.borrow_mut();
        if !self.is_stepping.get() && table.removed > table.order.len() / 2 {
            table.sweep();
        }
        let row = Row {
            clock: Clock::default(),
            interval: 0.0,
            rest: Rest::NONE,
            is_paused: false,
        };
        let index = table.free.pop().unwrap_or_else(|| {
            table.rows.push(row);
            table.agents.push(None);
            self.panel.borrow_mut().push(0);
            table.rows.len() as u32 - 1
        });
        table.rows[index as usize] = row;
        table.agents[index as usize] = Some(agent);
        table.order.push(index);
        Ticket(index)
    }

    /// Forgets an agent.
    pub fn remove(&self, ticket: Ticket) {
        let mut table = self.table.borrow_mut();
        table.rows[ticket.0 as usize].is_paused = true;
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
        self.edit(ticket, |row| row.rest = Rest::NONE);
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
        self.table.borrow().rows[ticket.0 as usize].clock
    }

    /// Replaces the agent's clock, and wakes it.
    pub fn set_clock(&self, ticket: Ticket, clock: Clock) {
        self.edit(ticket, |row| (row.clock, row.rest) = (clock, Rest::NONE));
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
        let mut turns = {
            let mut table = self.table.borrow_mut();
            table.sweep();
            0..table.order.len()
        };
        let mut ticked = 0;
        while let Some((ticket, agent, time)) = self.next_awake(&mut turns, delta) {
            match agent.tick(time) {
                Some(rest) => self.edit(ticket, |row| row.rest = rest),
                None => self.edit(ticket, |row| row.clock.last_tick = None),
            }
            ticked += 1;
        }
        ticked
    }

    /// Gives agents their turns until one has something to do.
    #[inline]
    fn next_awake(
        &self,
        turns: &mut std::ops::Range<usize>,
        step: f64,
    ) -> Option<(Ticket, Rc<A>, Time)> {
        let table = &mut *self.table.borrow_mut();
        let mut panel = self.panel.borrow_mut();
        for turn in turns {
            let index = table.order[turn] as usize;
            let row = &mut table.rows[index];
            let Some(time) = row.advance(step) else {
                continue;
            };
            let changed = std::mem::take(&mut panel[index]) & row.rest.slots;
            let is_over = row.rest.is_over(time.now);
            if (is_over || changed != 0)
                && let Some(agent) = &table.agents[index]
                && (is_over || agent.is_disturbed(changed))
            {
                return Some((Ticket(index as u32), agent.clone(), time));
            }
        }
        None
    }

    #[inline]
    fn edit(&self, ticket: Ticket, change: impl FnOnce(&mut Row)) {
        change(&mut self.table.borrow_mut().rows[ticket.0 as usize]);
    }
}

impl Row {
    /// Runs the clock on, and gives the time if a tick falls in this step.
    #[inline]
    fn advance(&mut self, step: f64) -> Option<Time> {
        if self.is_paused {
            return None;
        }
        let now = self.clock.now + step;
        self.clock.now = now;
        let delta = match self.clock.last_tick {
            Some(last) if now - last + TIME_TOLERANCE < self.interval => return None,
            Some(last) => now - last,
            None => step,
        };
        self.clock.last_tick = Some(now);
        Some(Time { now, delta })
    }
}

impl<A> Table<A> {
    fn sweep(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.free.extend(
                self.order
                    .extract_if(.., |index| self.agents[*index as usize].is_none()),
            );
        }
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
mod tests {
    use super::*;

    type Log = Rc<RefCell<Vec<(u8, Time)>>>;

    struct Logger(u8, Log, Rest);

    impl Agent for Logger {
        fn is_disturbed(&self, _: u64) -> bool {
            true
        }

        fn tick(&self, time: Time) -> Option<Rest> {
            self.1.borrow_mut().push((self.0, time));
            Some(self.2)
        }
    }

    #[test]
    fn agents_tick_in_order_of_registration_even_in_reused_places() {
        let (scheduler, log) = (Scheduler::default(), Log::default());
        let add = |name| scheduler.add(Rc::new(Logger(name, log.clone(), Rest::NONE)));
        let (first, _) = (add(1), add(2));
        scheduler.remove(first);
        scheduler.step(1.0);
        assert_eq!(add(3), first);
        scheduler.step(1.0);
        assert_eq!(
            log.borrow()
                .iter()
                .map(|(name, _)| *name)
                .collect::<Vec<_>>(),
            [2, 2, 3]
        );
    }

    #[test]
    fn a_wake_up_waits_for_the_interval_and_a_pause_stops_the_clock() {
        let (scheduler, log) = (Scheduler::default(), Log::default());
        let ticket = scheduler.add(Rc::new(Logger(1, log.clone(), Rest::FOR_EVER)));
        scheduler.set_interval(ticket, 1.0);
        for step in 0..12 {
            scheduler.set_paused(ticket, step == 2);
            if step == 7 {
                scheduler.wake(ticket);
            }
            scheduler.step(0.25);
        }
        assert_eq!(
            *log.borrow(),
            [
                (
                    1,
                    Time {
                        now: 0.25,
                        delta: 0.25
                    }
                ),
                (
                    1,
                    Time {
                        now: 2.25,
                        delta: 1.0
                    }
                )
            ]
        );
    }
}
