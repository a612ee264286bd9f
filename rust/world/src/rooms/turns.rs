//! The queue at a door.

/// How someone stands in a queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// How many come first. At 0 the turn has come.
    pub ahead: usize,
    /// Whether that has changed since they last asked.
    pub has_moved: bool,
}

/// Those who want a door, first come first served, whichever side they are on.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    /// Each agent, and how many were ahead of it when it last asked.
    queue: Vec<(u64, usize)>,
}

impl Turns {
    /// Puts `agent` in the queue unless it is there, and tells how it stands.
    pub fn ask(&mut self, agent: u64) -> Turn {
        let known = self.queue.iter().position(|waiting| waiting.0 == agent);
        let ahead = known.unwrap_or(self.queue.len());
        if known.is_none() {
            self.queue.push((agent, ahead));
        }
        let has_moved = std::mem::replace(&mut self.queue[ahead].1, ahead) != ahead;
        Turn { ahead, has_moved }
    }

    /// Drops everyone who is not to be kept.
    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.queue.retain(|&(agent, _)| keep(agent));
    }

    /// Whose turn it is.
    pub fn current(&self) -> Option<u64> {
        self.queue.first().map(|waiting| waiting.0)
    }

    /// How many are in the queue.
    pub fn count(&self) -> usize {
        self.queue.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_come_in_order_of_asking() {
        let mut turns = Turns::default();
        let ahead = [1, 2, 3, 2, 1].map(|agent| turns.ask(agent).ahead);
        assert_eq!(ahead, [0, 1, 2, 1, 0]);
        turns.retain(|agent| agent != 1);
        let asked = [1, 3, 3, 2].map(|agent| turns.ask(agent));
        assert_eq!(asked.map(|turn| turn.ahead), [2, 1, 1, 0]);
        assert_eq!(asked.map(|turn| turn.has_moved), [false, true, false, true]);
    }
}
