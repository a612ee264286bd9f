//! Who has the slots of a place, and who waits for one.

/// How someone stands in a queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// How many must leave first. At 0 the turn has come.
    pub ahead: usize,
    /// Whether that has changed since they last asked.
    pub has_moved: bool,
}

/// What an agent has of a place. Those who have a slot come first in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The slot with this number.
    Has(usize),
    /// It waits for so many to leave.
    Waits(usize),
}

#[derive(Clone, Copy, Debug)]
struct Claim {
    agent: u64,
    /// As it was when the agent last asked.
    standing: Standing,
}

/// Those who want a place, first come first served. A door is a place with one slot.
#[derive(Clone, Debug, Default)]
pub struct Reservations {
    queue: Vec<Claim>,
}

impl Reservations {
    /// Puts `agent` in the queue unless it is there. Once its turn comes it gets the first free one
    /// of `slots`, which lists them all, and keeps that.
    pub fn reserve(&mut self, agent: u64, slots: &[usize]) -> Standing {
        let index = self.index_of(agent).unwrap_or_else(|| {
            let standing = Standing::Waits(usize::MAX);
            self.queue.push(Claim { agent, standing });
            self.queue.len() - 1
        });
        let ahead = (index + 1).saturating_sub(slots.len());
        let own = self.slot_of(agent).filter(|slot| slots.contains(slot));
        let is_free = |slot: &usize| self.holder_of(*slot).is_none();
        let free = || slots.iter().copied().find(is_free).filter(|_| ahead == 0);
        let standing = (own.or_else(free)).map_or(Standing::Waits(ahead.max(1)), Standing::Has);
        self.queue[index].standing = standing;
        standing
    }

    /// As [`Self::reserve`], for a place with one slot.
    pub fn ask(&mut self, agent: u64) -> Turn {
        let before = self.index_of(agent).map(|index| self.queue[index].standing);
        let standing = self.reserve(agent, &[0]);
        Turn {
            ahead: match standing {
                Standing::Has(_) => 0,
                Standing::Waits(ahead) => ahead,
            },
            has_moved: before.is_some_and(|before| before != standing),
        }
    }

    /// Gives `agent` the standing that it had in a saved game. Whoever has its slot loses that.
    pub fn restore(&mut self, agent: u64, standing: Standing) {
        let has_slot = matches!(standing, Standing::Has(_));
        (self.queue)
            .retain(|claim| claim.agent != agent && !(has_slot && claim.standing == standing));
        self.queue.push(Claim { agent, standing });
        self.queue.sort_by_key(|claim| claim.standing);
    }

    /// Drops everyone who is not to be kept.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.queue.retain(|claim| keep(claim.agent));
    }

    /// Whether `agent` would get one of so many `slots` at once, or has one.
    pub fn has_room_for(&self, agent: u64, slots: usize) -> bool {
        self.index_of(agent).unwrap_or(self.queue.len()) < slots
    }

    /// The slot that `agent` has.
    pub fn slot_of(&self, agent: u64) -> Option<usize> {
        match self.queue[self.index_of(agent)?].standing {
            Standing::Has(slot) => Some(slot),
            Standing::Waits(_) => None,
        }
    }

    /// Who has `slot`.
    pub fn holder_of(&self, slot: usize) -> Option<u64> {
        let has_it = |claim: &&Claim| claim.standing == Standing::Has(slot);
        self.queue.iter().find(has_it).map(|claim| claim.agent)
    }

    /// Who came first.
    pub fn current(&self) -> Option<u64> {
        self.queue.first().map(|claim| claim.agent)
    }

    /// How many have a slot or wait for one.
    pub fn count(&self) -> usize {
        self.queue.len()
    }

    fn index_of(&self, agent: u64) -> Option<usize> {
        self.queue.iter().position(|claim| claim.agent == agent)
    }
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::Standing::{Has, Waits};
    use super::*;

    #[test]
    fn turns_come_in_order_of_asking() {
        let mut turns = Reservations::default();
        let ahead = [1, 2, 3, 2, 1].map(|agent| turns.ask(agent).ahead);
        assert_eq!(ahead, [0, 1, 2, 1, 0]);
        turns.retain(|agent| agent != 1);
        let asked = [1, 3, 3, 2].map(|agent| turns.ask(agent));
        assert_eq!(asked.map(|turn| turn.ahead), [2, 1, 1, 0]);
        assert_eq!(asked.map(|turn| turn.has_moved), [false, true, false, true]);
    }

    #[test]
    fn each_gets_the_free_slot_that_it_likes_best_and_keeps_it() {
        let mut bench = Reservations::default();
        let got = [1, 2, 3, 4].map(|agent| bench.reserve(agent, &[1, 0]));
        assert_eq!(got, [Has(1), Has(0), Waits(1), Waits(2)]);
        bench.retain(|agent| agent != 1);
        let got = [4, 2, 3].map(|agent| bench.reserve(agent, &[1, 0]));
        assert_eq!(got, [Waits(1), Has(0), Has(1)]);
    }

    #[test]
    fn a_saved_queue_comes_back_in_any_order_over_any_other() {
        let mut seat = Reservations::default();
        for agent in [3, 2, 1] {
            seat.reserve(agent, &[0]);
        }
        for (agent, standing) in [(2, Waits(1)), (1, Has(0)), (3, Waits(2))] {
            seat.restore(agent, standing);
        }
        let got = [3, 2, 1].map(|agent| seat.reserve(agent, &[0]));
        assert_eq!(got, [Waits(2), Waits(1), Has(0)]);
    }

    #[test]
    fn no_slot_is_shared_and_none_stays_empty_while_someone_waits() {
        let (mut random, mut bench) = (Random::new(5), Reservations::default());
        for _ in 0..2000 {
            let (agent, slots) = (random.index(6) as u64, [2, 0, 1]);
            match random.index(4) {
                0 => bench.retain(|other| other != agent),
                1 => bench.restore(agent, Has(random.index(3))),
                _ => _ = bench.reserve(agent, &slots),
            }
            let mut settled = bench.clone();
            let agents = Vec::from_iter(bench.queue.iter().map(|claim| claim.agent));
            let mut taken = Vec::new();
            for &agent in agents.iter().rev() {
                if let Has(slot) = settled.reserve(agent, &slots) {
                    assert!(!taken.contains(&slot), "{bench:?}");
                    taken.push(slot);
                }
            }
            assert_eq!(taken.len(), agents.len().min(3), "{bench:?}");
        }
    }
}
