//! The queue at a door.

/// Those who want a door, first come first served, whichever side they are on.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    queue: Vec<u64>,
}

impl Turns {
    /// Puts `agent` in the queue unless it is there, and tells whether its turn has come.
    pub fn ask(&mut self, agent: u64) -> bool {
        if !self.queue.contains(&agent) {
            self.queue.push(agent);
        }
        self.queue[0] == agent
    }

    /// Drops everyone who is not to be kept.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.queue.retain(|&agent| keep(agent));
    }

    /// Whose turn it is.
    pub fn current(&self) -> Option<u64> {
        self.queue.first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_come_in_order_of_asking() {
        let mut turns = Turns::default();
        assert_eq!(
            [1, 2, 3, 2, 1].map(|agent| turns.ask(agent)),
            [true, false, false, false, true]
        );
        turns.retain(|agent| agent != 1);
        assert_eq!(
            [1, 3, 2].map(|agent| turns.ask(agent)),
            [false, false, true]
        );
    }
}
