//! Who says what, as a squad is roused and calms down.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::senses::AlertLevel;

/// Seconds after a bark for which nobody says the same.
const PAUSE: f32 = 3.0;

/// What a squad's members have last said.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Barks {
    /// Of each member that is not calm.
    levels: Vec<(u64, AlertLevel)>,
    /// Each bark, with the seconds until it may be said again.
    pauses: Vec<(String, f32)>,
}

impl Barks {
    /// Who says what, given each member's level, those who have just been `told` of a foe, and those
    /// who have just been `posted` at an exit.
    pub fn choose(
        &mut self,
        levels: &[(u64, AlertLevel)],
        told: &[u64],
        posted: &[u64],
    ) -> Vec<(u64, &'static str)> {
        use AlertLevel::*;
        let before: HashMap<_, _> = self.levels.drain(..).collect();
        self.levels
            .extend(levels.iter().filter(|(_, level)| *level != Calm));
        let changes = levels.iter().filter_map(|&(member, level)| {
            let bark = match (before.get(&member).copied().unwrap_or_default(), level) {
                (before, now) if before == now => return None,
                (_, Alert) if told.contains(&member) => "answer",
                (_, Alert) => "spotted",
                (Alert, Searching) => "lost",
                (_, Searching) => "search",
                (_, Suspicious) => "suspicious",
                (_, Calm) => "stand_down",
            };
            Some((member, bark))
        });
        let mut barks: Vec<_> = changes
            .chain(posted.iter().map(|&member| (member, "cover")))
            .collect();
        barks.sort_by_key(|&(_, bark)| bark != "spotted");
        barks.retain(|&(_, bark)| {
            let is_new = self.pauses.iter().all(|(said, _)| said != bark);
            self.pauses.extend(is_new.then(|| (bark.to_owned(), PAUSE)));
            is_new
        });
        barks
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f32) {
        self.pauses.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > 0.0
        });
    }

    /// Gives each member a new id, for saving and loading, and forgets those that get none.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        self.levels
            .retain_mut(|(member, _)| new_id(*member).map(|id| *member = id).is_some());
    }
}

#[cfg(test)]
mod tests {
    use super::AlertLevel::*;
    use super::*;

    #[test]
    fn of_several_with_one_thing_to_say_one_speaks() {
        let mut barks = Barks::default();
        let said = barks.choose(&[(1, Alert), (2, Alert), (3, Alert)], &[1, 2], &[2]);
        assert_eq!(said, [(3, "spotted"), (1, "answer"), (2, "cover")]);
        assert_eq!(
            barks.choose(&[(1, Searching), (2, Alert)], &[], &[]),
            [(1, "lost")]
        );
        assert_eq!(
            barks.choose(&[(1, Searching), (2, Searching)], &[], &[]),
            []
        );
        barks.advance(PAUSE);
        assert_eq!(
            barks.choose(&[(1, Calm), (2, Calm)], &[], &[]),
            [(1, "stand_down")]
        );
    }
}
