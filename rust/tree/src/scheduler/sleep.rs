use crate::runtime::Rest;

/// All that a step needs of an agent who has a turn in every one. While it lasts, it stands in for
/// the agent's clock, so that passing over a sleeper is one addition and two comparisons.
#[derive(Clone, Copy)]
pub(super) struct Sleep {
    /// The agent's time, in seconds, which is also that of its last turn.
    pub now: f64,
    /// This holds for every agent.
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
        if !sleep.rest.lasts_beyond(now) || *changed & sleep.rest.slots != 0 {
            return passed;
        }
        (sleep.now, *changed) = (now, 0);
    }
    order.len()
}

/// Fills `due` with the first sleepers of `order` who will wake in `delta` seconds, or may.
/// Gives the number of those, and of the agents that it looked at.
#[inline(never)]
pub(super) fn find_due(
    order: &[u32],
    sleeps: &[Sleep],
    changes: &[u64],
    delta: f64,
    due: &mut [u32],
) -> (usize, usize) {
    let (changes, mut found) = (&changes[..sleeps.len()], 0);
    for (seen, &index) in order.iter().enumerate() {
        let Some(place) = due.get_mut(found) else {
            return (found, seen);
        };
        let (sleep, changed) = (&sleeps[index as usize], changes[index as usize]);
        // Nobody can foresee the answer, so it takes no branch.
        *place = index;
        found +=
            usize::from(sleep.rest.is_over(sleep.now + delta) | (changed & sleep.rest.slots != 0));
    }
    (found, order.len())
}
