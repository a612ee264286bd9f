//! The paths and the rays that node agents share on each physics frame.

use std::cell::RefCell;
use std::thread::LocalKey;

use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tree::scheduler::WorkBudget;

thread_local! {
    static PATH_BUDGET: RefCell<WorkBudget> = RefCell::default();
    static RAY_BUDGET: RefCell<WorkBudget> = RefCell::default();
}

pub(crate) static PATHS: Budget = Budget {
    property: "path_budget",
    work: &PATH_BUDGET,
};
pub(crate) static RAYS: Budget = Budget {
    property: "ray_budget",
    work: &RAY_BUDGET,
};

pub(crate) struct Budget {
    property: &'static str,
    work: &'static LocalKey<RefCell<WorkBudget>>,
}

impl Budget {
    /// Sets the limit, or reports why not and returns false.
    pub(crate) fn set_limit(&self, limit: i64) -> bool {
        let Some(limit) = usize::try_from(limit).ok().filter(|_| is_main_thread()) else {
            godot_error!(
                "BehaviourServer.{} must be 0 or more, and be set on the main thread.",
                self.property
            );
            return false;
        };
        self.work.with_borrow_mut(|work| work.set_limit(limit));
        true
    }

    /// Whether `who` must put its work off to a later frame. `cost` is asked only under a limit.
    pub(crate) fn refuses(&self, who: InstanceId, cost: impl FnOnce() -> usize) -> bool {
        self.work.with_borrow_mut(|work| {
            work.is_limited() && !work.ask(frame(), who.to_i64() as u64, cost())
        })
    }

    /// Whether `who` was refused, and its turn has still not come.
    pub(crate) fn keeps_waiting(&self, who: InstanceId) -> bool {
        self.work.with_borrow_mut(|work| {
            work.is_limited() && work.keeps_waiting(frame(), who.to_i64() as u64)
        })
    }
}

fn frame() -> u64 {
    Engine::singleton().get_physics_frames()
}
