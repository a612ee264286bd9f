//! A limit on the work that all agents do in one frame, shared first come, first served.

use std::collections::{HashMap, VecDeque};

/// Units of work for each frame. Whoever is refused joins a queue, and keeps its place by asking
/// on every frame. Each frame's units are set aside for the head of the queue before anyone asks,
/// so the order of asking within a frame starves nobody.
#[derive(Debug, Default)]
pub struct WorkBudget {
    limit: Option<usize>,
    frame: Option<u64>,
    /// Units of this frame that are neither spent nor set aside.
    left: usize,
    queue: VecDeque<u64>,
    waiting: HashMap<u64, Claim>,
    /// The units set aside on this frame for those whose turn has come.
    reserved: HashMap<u64, usize>,
}

#[derive(Debug)]
struct Claim {
    cost: usize,
    /// Whether it has been made since the frame began.
    is_fresh: bool,
}

impl WorkBudget {
    /// A budget of `limit` units a frame, where 0 is no limit.
    pub fn new(limit: usize) -> Self {
        Self {
            limit: Some(limit).filter(|limit| *limit > 0),
            ..Self::default()
        }
    }

    /// Changes the limit, where 0 is none. The queue keeps its order.
    pub fn set_limit(&mut self, limit: usize) {
        if limit == 0 {
            *self = Self::default();
        } else {
            (self.limit, self.left) = (Some(limit), self.left.min(limit));
        }
    }

    /// Whether anyone can be refused.
    pub fn is_limited(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether `who` may do `cost` units of work on `frame`. Work that is larger than the whole
    /// budget gets a frame to itself.
    pub fn ask(&mut self, frame: u64, who: u64, cost: usize) -> bool {
        let Some(limit) = self.limit.filter(|_| cost > 0) else {
            return true;
        };
        if self.keeps_waiting(frame, who) {
            return false;
        }
        let (cost, reserved) = (cost.min(limit), self.reserved.remove(&who));
        self.left += reserved.unwrap_or(0);
        if cost <= self.left && (reserved.is_some() || self.queue.is_empty()) {
            self.left -= cost;
            return true;
        }
        // Work that has outgrown what was set aside for it does not lose its turn.
        match reserved {
            Some(_) => self.queue.push_front(who),
            None => self.queue.push_back(who),
        }
        let is_fresh = true;
        self.waiting.insert(who, Claim { cost, is_fresh });
        false
    }

    /// Whether `who` is in the queue and its turn has not come. This keeps its place, and spares
    /// it working out its cost again.
    pub fn keeps_waiting(&mut self, frame: u64, who: u64) -> bool {
        let Some(limit) = self.limit else {
            return false;
        };
        if self.frame.replace(frame) != Some(frame) {
            self.begin_frame(limit);
        }
        let request = self.waiting.get_mut(&who);
        request.map(|request| request.is_fresh = true).is_some()
    }

    fn begin_frame(&mut self, limit: usize) {
        self.left = limit;
        self.reserved.clear();
        self.waiting
            .retain(|_, request| std::mem::take(&mut request.is_fresh));
        self.queue.retain(|who| self.waiting.contains_key(who));
        while let Some(&who) = self.queue.front() {
            let cost = self.waiting[&who].cost.min(limit);
            if cost > self.left {
                break;
            }
            self.left -= cost;
            self.queue.pop_front();
            self.waiting.remove(&who);
            self.reserved.insert(who, cost);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::WorkBudget;

    fn served(budget: &mut WorkBudget, frame: u64, askers: &[u64]) -> Vec<u64> {
        let askers = askers.iter().copied();
        askers.filter(|&who| budget.ask(frame, who, 1)).collect()
    }

    #[test]
    fn whoever_was_refused_goes_first() {
        let mut budget = WorkBudget::new(2);
        let turns = [0, 1, 2].map(|frame| served(&mut budget, frame, &[1, 2, 3, 4, 5]));
        assert_eq!(turns, [[1, 2], [3, 4], [1, 5]]);
    }

    #[test]
    fn one_that_stops_asking_loses_its_place() {
        let mut budget = WorkBudget::new(1);
        assert_eq!(served(&mut budget, 0, &[1, 2, 3, 4, 5]), [1]);
        assert!(served(&mut budget, 1, &[5]).is_empty());
        assert_eq!(served(&mut budget, 2, &[5]), [5]);
    }

    #[test]
    fn free_work_and_a_lifted_limit_refuse_nobody() {
        let mut budget = WorkBudget::new(1);
        assert_eq!(served(&mut budget, 0, &[1, 2, 3]), [1]);
        assert!(budget.ask(0, 4, 0));
        budget.set_limit(0);
        assert!(!budget.keeps_waiting(0, 3));
        assert_eq!(served(&mut budget, 0, &[1, 2, 3]), [1, 2, 3]);
    }

    #[test]
    fn changing_costs_neither_overspend_nor_starve() {
        const AGENTS: usize = 12;
        for limit in 1..10 {
            let (mut budget, mut last_served) = (WorkBudget::new(limit), [0; AGENTS]);
            for frame in 0..500 {
                let mut spent = Vec::new();
                for (who, last) in last_served.iter_mut().enumerate() {
                    let cost = 1 + (frame * frame / 7 + who * 3) % 4;
                    if budget.ask(frame as u64, who as u64, cost) {
                        spent.push(cost);
                        *last = frame;
                    }
                    assert!(frame - *last <= AGENTS * 4, "{who} starves at {limit}");
                }
                assert!(spent.len() == 1 || spent.iter().sum::<usize>() <= limit);
            }
        }
    }
}
