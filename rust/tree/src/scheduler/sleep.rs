use crate::runtime::Rest;

/// All that a step needs of an agent who has a turn in every one. While it lasts, it stands in for
/// the agent's clock, so that passing over a sleeper is one addition and two comparisons.
#[derive(Clone, Copy)]
pub(super) struct Sleep {
    /// The agent's time, in seconds, which is also that of its last turn.
    pub now: f64,
    pub rest: Rest,
}

impl Sleep {
    /// Of an agent that is paused, has an interval, or has yet to start.
    pub const NONE: Self = Self {
        now: f64::NAN,
        rest: Rest::NONE,
    };

    #[inline]
    pub fn is_asleep(&self) -> bool {
        !self.now.is_nan()
    }
}

/// Lets `delta` seconds pass for the first agents of `order`, as far as they sleep on and no key that
/// they watch has changed. Gives their number. On its own, the loop keeps everything in registers.
#[inline(never)]
pub(super) fn pass_sleepers(
    order: &[u32],
    sleeps: &mut [Sleep],
    changes: &mut [u64],
    delta: f64,
) -> usize {
    // With equal lengths, one check of an index serves both.
    let changes = &mut changes[..sleeps.len()];
    for (passed, &index) in order.iter().enumerate() {
        let (sleep, changed) = (&mut sleeps[index as usize], &mut changes[index as usize]);
        let now = sleep.now + delta;
        if !sleep.rest.lasts_beyond(now) {
            return passed;
        }
        if *changed != 0 {
            if *changed & sleep.rest.slots != 0 {
                return passed;
            }
            *changed = 0;
        }
        sleep.now = now;
    }
    order.len()
}
