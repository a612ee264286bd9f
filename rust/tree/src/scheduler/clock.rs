use serde::{Deserialize, Serialize};

use crate::runtime::{TIME_TOLERANCE, Time};

/// Multiples of this fall evenly between 0 and 1, however many there are.
const GOLDEN_FRACTION: f32 = 0.618_034;

/// An agent's game time, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time so far.
    pub now: f64,
    /// The time of its last tick, slept through or not. `None` before the first.
    last_tick: Option<f64>,
    /// The interval at that tick.
    last_interval: f32,
    /// The part of an interval that it waits extra, once, so that agents do not all tick together.
    phase: f32,
}

impl Clock {
    pub(crate) fn is_valid(&self) -> bool {
        self.now.is_finite()
            && (0.0..1.0).contains(&self.phase)
            && self
                .last_tick
                .is_none_or(|last| (0.0..=self.now).contains(&last))
    }

    /// Runs on by `step`, and says whether a tick is due.
    #[inline]
    pub(super) fn advance(&mut self, step: f64, interval: f64) -> bool {
        self.now += step;
        self.last_tick.is_none_or(|last| {
            self.now - last + TIME_TOLERANCE >= interval * (1.0 + f64::from(self.phase))
        })
    }

    /// Whether its last turn was at the present time, with no interval.
    #[inline]
    pub(super) fn has_just_had_plain_turn(&self) -> bool {
        self.last_tick == Some(self.now) && self.last_interval == 0.0 && self.phase == 0.0
    }

    /// What it reads after more such turns, of which the last was at `now`.
    #[inline]
    pub(super) fn after_turn_at(self, now: f64) -> Self {
        Self {
            now,
            last_tick: Some(now),
            ..self
        }
    }

    /// Notes a tick. An agent whose interval has grown takes the next of this step's phases.
    #[inline]
    pub(super) fn take_tick(&mut self, step: f64, interval: f64, staggered: &mut u32) -> Time {
        self.phase = 0.0;
        if interval as f32 > self.last_interval {
            self.phase = (f64::from(*staggered) * f64::from(GOLDEN_FRACTION))
                .fract()
                .min(0.999) as f32;
            *staggered += 1;
        }
        self.last_interval = interval as f32;
        let last = self.last_tick.replace(self.now);
        Time {
            now: self.now,
            delta: last.map_or(step, |last| self.now - last),
        }
    }

    pub(super) fn forget_ticks(&mut self) {
        *self = Self {
            now: self.now,
            ..Self::default()
        };
    }
}
