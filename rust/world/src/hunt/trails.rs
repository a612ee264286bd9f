//! Beliefs about several targets. The hunter follows the warmest trail, and keeps the others.

use serde::{Deserialize, Serialize};

use super::Beliefs;
use super::beliefs::Chance;
use crate::rooms::Stop;

/// The most trails that are kept beside the one that he follows.
const MOST_TRAILS: usize = 3;
/// How many times as warm as his own another trail must be, for him to change with no news.
const WARMER: f32 = 2.0;
/// Seconds in which a trail cools to a third.
pub(super) const COOLING_TIME: f32 = 30.0;

/// Whose trail one is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Quarry {
    pub id: Option<u64>,
    /// The certainty of the last news, less what time and looking in vain have taken from it.
    pub warmth: f32,
}

/// Where a target may be that he is not following now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Trail {
    pub quarry: Quarry,
    pub chances: Vec<Chance>,
}

impl Beliefs {
    /// As [`Self::suspect`], for news that is known to be of `target`. What he believes of others stays.
    pub fn suspect_of(&mut self, target: u64, at: Stop, certainty: f32) {
        if *self.quarry.id.get_or_insert(target) == target {
            return self.suspect(at, certainty);
        }
        let known = (self.trails.iter()).position(|trail| trail.quarry.id == Some(target));
        let index = known.unwrap_or_else(|| self.start_trail(target));
        let is_warmer = certainty >= self.quarry.warmth;
        self.swap_with(index);
        if is_warmer {
            self.goal = None;
            self.suspect(at, certainty);
        } else {
            self.gather(at, certainty);
            self.swap_with(index);
        }
    }

    /// The targets that he has a trail of.
    pub fn targets(&self) -> impl Iterator<Item = u64> {
        let others = self.trails.iter().map(|trail| trail.quarry);
        std::iter::once(self.quarry)
            .chain(others)
            .filter_map(|quarry| quarry.id)
    }

    /// Drops the trail of one who is hunted no longer.
    pub fn forget(&mut self, target: u64) {
        if self.quarry.id == Some(target) {
            match self.warmest() {
                Some(index) => {
                    self.swap_with(index);
                    (self.goal, self.choice) = (None, None);
                }
                None => self.quarry = Quarry::default(),
            }
        }
        self.trails.retain(|trail| trail.quarry.id != Some(target));
    }

    pub(super) fn follow_warmest(&mut self) {
        let is_warmer =
            |&index: &usize| self.trails[index].quarry.warmth > self.quarry.warmth * WARMER;
        if let Some(index) = self.warmest().filter(is_warmer) {
            self.swap_with(index);
        }
    }

    /// Does `work` on each trail in turn, as if he were following it.
    pub(super) fn on_every_trail(&mut self, mut work: impl FnMut(&mut Self)) {
        work(self);
        for index in 0..self.trails.len() {
            self.swap_with(index);
            work(self);
            self.swap_with(index);
        }
    }

    fn start_trail(&mut self, target: u64) -> usize {
        self.trails
            .sort_by(|a, b| b.quarry.warmth.total_cmp(&a.quarry.warmth));
        self.trails.truncate(MOST_TRAILS - 1);
        self.trails.push(Trail {
            quarry: Quarry {
                id: Some(target),
                warmth: 0.0,
            },
            chances: Chance::even(&self.spots),
        });
        self.trails.len() - 1
    }

    fn warmest(&self) -> Option<usize> {
        let warmth = |&index: &usize| self.trails[index].quarry.warmth;
        (0..self.trails.len()).max_by(|a, b| warmth(a).total_cmp(&warmth(b)))
    }

    fn swap_with(&mut self, index: usize) {
        let trail = &mut self.trails[index];
        std::mem::swap(&mut self.quarry, &mut trail.quarry);
        std::mem::swap(&mut self.chances, &mut trail.chances);
    }
}
