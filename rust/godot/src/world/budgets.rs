//! The paths and the rays that node agents share on each physics frame.

use foldhash::HashSet;
use prowl_tree::scheduler::WorkBudget;

use crate::engine::prelude::*;

/// The fewest hunters who take turns to plan their paths when no budget is set.
const BAND: usize = 10;
/// The frames that they then take, if all set off at once.
const SETTING_OFF: usize = 5;

#[derive(Clone, Copy)]
pub enum Budget {
    Paths,
    Rays,
}

#[derive(Default)]
struct Budgets {
    /// By [`Budget`].
    set: [WorkBudget; 2],
    hunters: HashSet<u64>,
    hunters_paths: WorkBudget,
}

/// Counts a hunter in or out. Hunters have the same news, and so they set off together.
pub fn pace_paths_of(hunter: u64, has_come: bool) {
    let budgets = global::<Budgets>();
    let mut budgets = budgets.borrow_mut();
    match has_come {
        true => budgets.hunters.insert(hunter),
        false => budgets.hunters.remove(&hunter),
    };
    let count = budgets.hunters.len();
    let limit = count.div_ceil(SETTING_OFF) * usize::from(count >= BAND);
    budgets.hunters_paths.set_limit(limit);
}

impl Budget {
    /// With 0 there is none.
    pub fn set_limit(self, limit: usize) {
        global::<Budgets>().borrow_mut().set[self as usize].set_limit(limit);
    }

    /// Whether `who` must put its work off to a later frame. `cost` is asked only under a limit.
    pub fn refuses(self, who: InstanceId, cost: impl FnOnce() -> usize) -> bool {
        self.with(who, |work| {
            work.is_limited() && !work.ask(physics_frame(), who.number(), cost())
        })
    }

    /// Whether `who` was refused, and its turn has still not come.
    pub fn keeps_waiting(self, who: InstanceId) -> bool {
        self.with(who, |work| {
            work.is_limited() && work.keeps_waiting(physics_frame(), who.number())
        })
    }

    fn with<T>(self, who: InstanceId, work: impl FnOnce(&mut WorkBudget) -> T) -> T {
        let budgets = global::<Budgets>();
        let budgets = &mut *budgets.borrow_mut();
        let set = &mut budgets.set[self as usize];
        let is_paced = matches!(self, Self::Paths)
            && !set.is_limited()
            && budgets.hunters.contains(&who.number());
        work(if is_paced {
            &mut budgets.hunters_paths
        } else {
            set
        })
    }
}
