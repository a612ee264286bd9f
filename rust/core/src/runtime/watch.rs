use super::TIME_TOLERANCE;
use crate::blackboard::Memory;
use crate::expr::Reader;
use crate::program::Program;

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
