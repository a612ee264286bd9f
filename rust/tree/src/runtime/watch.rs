use super::TIME_TOLERANCE;
use crate::blackboard::{Memory, Scalar, Slot};
use crate::expr::{Reader, Shortcut};
use crate::runtime::Program;

/// What may end an agent's sleep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rest {
    /// The bits of the slots whose change may matter.
    pub slots: u64,
    /// The agent's time, in seconds, at which it wakes anyway.
    pub until: f64,
}

impl Rest {
    /// No sleep at all.
    pub const NONE: Self = Self {
        slots: 0,
        until: f64::NEG_INFINITY,
    };
    /// Sleep that only the host ends.
    pub const FOR_EVER: Self = Self {
        slots: 0,
        until: f64::INFINITY,
    };

    /// Whether the agent must tick at `now`, even if nothing changed.
    #[inline]
    pub fn is_over(self, now: f64) -> bool {
        now + TIME_TOLERANCE >= self.until
    }

    /// The opposite of [`is_over`](Self::is_over), but likewise false if `now` is not a number.
    #[inline]
    pub(crate) fn lasts_beyond(self, now: f64) -> bool {
        now + TIME_TOLERANCE < self.until
    }
}

/// Everything that one tick's decisions depended on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub(super) rest: Rest,
    /// Slots that were read outside of the tests below, so that any change wakes the agent.
    pub(super) bare_slots: u64,
    /// Which of the first 64 tests were evaluated.
    pub(super) tests: u64,
    /// Their answers.
    pub(super) answers: u64,
}

impl Watch {
    pub(super) const fn new(rest: Rest) -> Self {
        Self {
            rest,
            bare_slots: 0,
            tests: 0,
            answers: 0,
        }
    }

    #[inline]
    pub(super) fn add_slots(&mut self, slots: u64) {
        self.bare_slots |= slots;
        self.rest.slots |= slots;
    }

    #[inline]
    pub(super) fn add_test(&mut self, index: u32, reads: u64, answer: bool) {
        let Some(bit) = 1u64.checked_shl(index) else {
            return self.add_slots(reads);
        };
        self.rest.slots |= reads;
        self.tests |= bit;
        self.answers |= if answer { bit } else { 0 };
    }

    /// Whether a change of those slots may change a decision.
    #[inline]
    pub(super) fn is_disturbed(
        &self,
        changed: u64,
        program: &Program,
        memory: &impl Memory,
    ) -> bool {
        if changed & self.bare_slots != 0 {
            return true;
        }
        let suspects = bits(changed & self.rest.slots)
            .fold(0, |tests, slot| tests | program.tests_reading[slot]);
        bits(suspects & self.tests).any(|test| {
            let answer = program.shortcuts[test].and_then(|shortcut| shortcut.answer(memory));
            answer.or_else(|| interpret(program, test, memory))
                != Some(self.answers >> test & 1 == 1)
        })
    }

    /// Tells `memory` how far those of the `changed` slots that hold floats may go with no answer
    /// changing. A draining health bar then costs the scheduler nothing.
    pub(super) fn allow_drift(&self, changed: u64, program: &Program, memory: &impl Memory) {
        for bit in bits(changed & self.rest.slots) {
            if let Some((slot, low, high)) = self.leeway(bit, program, memory) {
                memory.allow(slot, low, high);
            }
        }
    }

    /// `None` unless each test that was asked of that slot compares it with a number.
    fn leeway(
        &self,
        bit: usize,
        program: &Program,
        memory: &impl Memory,
    ) -> Option<(Slot, f64, f64)> {
        let own = Slot(bit as u32);
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for test in bits(program.tests_reading[bit] & self.tests) {
            let Shortcut::Range { slot, low, high } = program.shortcuts[test]? else {
                return None;
            };
            let Scalar::Float(number) = memory.peek(slot) else {
                return None;
            };
            let (from, to) = match number {
                _ if slot != own || number.is_nan() => return None,
                _ if number < low => (f64::NEG_INFINITY, low.next_down()),
                _ if number > high => (high.next_up(), f64::INFINITY),
                _ => (low, high),
            };
            (least, most) = (least.max(from), most.min(to));
        }
        Some((own, least, most))
    }
}

#[inline]
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// `None` if the answer needs the host.
fn interpret(program: &Program, test: usize, memory: &dyn Memory) -> Option<bool> {
    let mut reader = Reader::new(memory, None);
    Some(reader.holds(&program.tests[test].expr)).filter(|_| !reader.must_poll)
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use crate::testing::TestAgent;

    /// `zero` is added to each limit, where it keeps the test from being a shortcut.
    fn agent(zero: &str) -> TestAgent {
        let guards = ["x < 0.25", "y > 0.5", "x >= 0.75", "y <= 0.25"]
            .map(|when| format!(r#"Guard(name: "{when}", when: "{when}{zero}", child: Idle)"#));
        let root = format!("ReactiveSelector(children: [{}, Idle])", guards.join(", "));
        TestAgent::new(r#""x": Float(0.5), "y": Float(0.5)"#, &root)
    }

    #[test]
    fn a_drifting_number_wakes_the_agent_exactly_when_an_answer_changes() {
        let (mut allowing, mut asking) = (agent(""), agent(" + 0"));
        let mut random = Random::new(3);
        for _ in 0..5000 {
            let key = if random.unit() < 0.5 { "x" } else { "y" };
            let edge = (random.bits() % 5) as f64 / 4.0;
            let number = [
                edge,
                edge.next_up(),
                edge.next_down(),
                random.unit(),
                f64::NAN,
            ][random.bits() as usize % 5];
            let steps = random.bits() as usize % 3;
            assert_eq!(
                allowing.set(key, number).seconds(steps),
                asking.set(key, number).seconds(steps)
            );
        }
        assert_eq!(allowing.ticks, asking.ticks);
    }

    #[test]
    fn drift_that_cannot_matter_rings_no_alarm() {
        let mut agent = agent("");
        agent.seconds(3);
        agent.set("x", 0.6).seconds(1);
        assert!(!agent.set("x", 0.25).is_alarmed());
        assert!(agent.set("x", 0.75).is_alarmed());
    }
}
