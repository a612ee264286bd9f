//! The paths and the rays that node agents share on each physics frame.

use godot::classes::Engine;
use godot::prelude::*;
use prowl_tree::scheduler::WorkBudget;

use crate::engine::state::global;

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
        self.with(|work| work.is_limited() && !work.ask(frame(), who.to_i64() as u64, cost()))
    }

    /// Whether `who` was refused, and its turn has still not come.
    pub fn keeps_waiting(self, who: InstanceId) -> bool {
        self.with(|work| work.is_limited() && work.keeps_waiting(frame(), who.to_i64() as u64))
    }

    fn with<T>(self, work: impl FnOnce(&mut WorkBudget) -> T) -> T {
        work(&mut global::<Budgets>().borrow_mut().0[self as usize])
    }
}

fn frame() -> u64 {
    Engine::singleton().get_physics_frames()
}
