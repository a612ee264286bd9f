//! The paths and the rays that node agents share on each physics frame.

use prowl_tree::scheduler::WorkBudget;

use crate::engine::prelude::*;

#[derive(Clone, Copy)]
pub enum Budget {
    Paths,
    Rays,
}

#[derive(Default)]
struct Budgets([WorkBudget; 2]);

impl Budget {
    /// With 0 there is none.
    pub fn set_limit(self, limit: usize) {
        self.with(|work| work.set_limit(limit));
    }

    /// Whether `who` must put its work off to a later frame. `cost` is asked only under a limit.
    pub fn refuses(self, who: InstanceId, cost: impl FnOnce() -> usize) -> bool {
        self.with(|work| work.is_limited() && !work.ask(physics_frame(), who.number(), cost()))
    }

    /// Whether `who` was refused, and its turn has still not come.
    pub fn keeps_waiting(self, who: InstanceId) -> bool {
        self.with(|work| work.is_limited() && work.keeps_waiting(physics_frame(), who.number()))
    }

    fn with<T>(self, work: impl FnOnce(&mut WorkBudget) -> T) -> T {
        work(&mut global::<Budgets>().borrow_mut().0[self as usize])
    }
}
