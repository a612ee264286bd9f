//! Clues: each is noticed once, waits its turn to be looked into, and wears out with repetition.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The interest below which a clue is not worth the walk.
const DULL: f32 = 0.2;
/// The most uses that are held against a trick, so that it can always recover.
const MOST_WEAR: f32 = 5.0;
/// Seconds within which more of the same, such as a bounce, is the same clue.
const ECHO_TIME: f32 = 3.0;
/// Seconds within which a thrown thing that knocks again near where it fell is still settling.
const SETTLING_TIME: f32 = 12.0;
/// Metres that it may have rolled by then.
const ROLL: f32 = 5.0;
/// Metres within which two passing clues of one kind are worth one visit.
const SAME_PLACE: f32 = 3.0;
/// Seconds after which a clue that has not been looked into is stale.
const STALE_TIME: f32 = 90.0;
/// The most clues that wait. The slightest make room.
const MOST_WAITING: usize = 8;

/// Something that hints at where a target is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clue {
    /// The id of the thing that it is, while that lasts.
    pub source: Option<u64>,
    /// Clues of one kind are one trick.
    pub kind: String,
    /// Where to go and look.
    pub position: Vec3,
    /// How sure it makes one, the first time, that the target is there: 0 to 1.
    pub certainty: f32,
    /// Whether it means less each time. A body does not.
    pub wears_out: bool,
}

/// How soon an agent tires of a trick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habituation {
    /// The share of its interest that a trick loses with each use.
    pub loss: f32,
    /// Seconds in which one use is forgotten.
    pub recovery_time: f32,
}

impl Default for Habituation {
    fn default() -> Self {
        Self {
            loss: 0.5,
            recovery_time: 180.0,
        }
    }
}

/// A clue that waits to be looked into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenClue {
    /// What was noticed.
    pub clue: Clue,
    /// From 1, for a fresh trick, down to 0.2.
    pub interest: f32,
    /// Counts the agent's clues from 1.
    pub number: u32,
    /// Seconds since it was last sensed.
    age: f32,
}

/// What an agent makes of a clue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reaction {
    /// From 1, for a fresh trick, to 0 for one that is ignored.
    pub interest: f32,
    /// False for more of the same.
    pub is_new: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Echo {
    source: u64,
    interest: f32,
    /// In seconds.
    age: f32,
    /// Where it was last sensed, if it is a trick.
    #[serde(default)]
    position: Option<Vec3>,
}

/// What one agent has noticed, has yet to look into, and is tired of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curiosity {
    /// Each lasting thing that has been noticed, and on which of its occasions.
    noticed: Vec<(u64, u32)>,
    echoes: Vec<Echo>,
    /// The uses of each kind that are still remembered.
    wear: Vec<(String, f32)>,
    open: Vec<OpenClue>,
    count: u32,
}

impl Curiosity {
    /// Whether `source` has been noticed since it became a clue for this `occasion`.
    pub fn has_noticed(&self, source: u64, occasion: u32) -> bool {
        self.noticed.contains(&(source, occasion))
    }

    /// Notices something that stays as it is, such as a body.
    pub fn find(&mut self, clue: Clue, occasion: u32, habit: &Habituation) -> Reaction {
        self.noticed.retain(|&(id, _)| Some(id) != clue.source);
        self.noticed.extend(clue.source.map(|id| (id, occasion)));
        self.take_up(clue, habit)
    }

    /// Notices something that passes, such as a crash. While it goes on it is one clue, which moves.
    pub fn witness(&mut self, clue: Clue, habit: &Habituation) -> Reaction {
        let source = clue.source;
        // What is no trick is worth another look for as long as it goes on.
        if !clue.wears_out && self.open.iter().all(|open| open.clue.source != source) {
            self.echoes.retain(|echo| Some(echo.source) != source);
        }
        self.echoes.retain(|echo| {
            let is_near = |last: Vec3| last.distance(clue.position) <= ROLL;
            Some(echo.source) != source
                || echo.age < ECHO_TIME
                || echo.position.is_some_and(is_near)
        });
        let position = clue.wears_out.then_some(clue.position);
        let Some(echo) = self.echoes.iter_mut().find(|it| Some(it.source) == source) else {
            if clue.wears_out && self.interest_in(&clue.kind, habit) > 0.0 {
                self.open.retain(|OpenClue { clue: older, .. }| {
                    older.kind != clue.kind || older.position.distance(clue.position) > SAME_PLACE
                });
            }
            let reaction = self.take_up(clue, habit);
            self.echoes.extend(source.map(|source| Echo {
                source,
                interest: reaction.interest,
                age: 0.0,
                position,
            }));
            return reaction;
        };
        (echo.age, echo.position) = (0.0, position);
        if let Some(open) = self.open.iter_mut().find(|it| it.clue.source == source) {
            (open.clue.position, open.age) = (clue.position, 0.0);
        }
        Reaction {
            interest: echo.interest,
            is_new: false,
        }
    }

    /// How well a trick of this kind would work now: 1 if it is fresh, and 0 if it is ignored.
    pub fn interest_in(&self, kind: &str, habit: &Habituation) -> f32 {
        // Uses are forgotten whole, so that "three times" does not depend on the seconds between.
        let uses = self.wear.iter().find(|(other, _)| other == kind);
        let interest = (1.0 - habit.loss).powf(uses.map_or(0.0, |(_, uses)| uses.ceil()));
        if interest >= DULL { interest } else { 0.0 }
    }

    /// The clue to look into: the most telling, and of equals the latest.
    pub fn current(&self) -> Option<&OpenClue> {
        self.open
            .iter()
            .max_by(|a, b| a.weight().total_cmp(&b.weight()))
    }

    /// Every clue that waits, the oldest first.
    pub fn open(&self) -> &[OpenClue] {
        &self.open
    }

    /// Has done with the clue of this number.
    pub fn close(&mut self, number: u32) -> Option<Clue> {
        let index = self.open.iter().position(|open| open.number == number)?;
        Some(self.open.remove(index).clue)
    }

    /// Has done with them all, as when the target itself is in sight.
    pub fn close_all(&mut self) {
        self.open.clear();
    }

    /// Lets time pass.
    pub fn advance(&mut self, seconds: f32, habit: &Habituation) {
        self.echoes.retain_mut(|echo| {
            echo.age += seconds;
            echo.age < echo.position.map_or(ECHO_TIME, |_| SETTLING_TIME)
        });
        self.open.retain_mut(|open| {
            open.age += seconds;
            open.age < STALE_TIME
        });
        self.wear.retain_mut(|(_, uses)| {
            *uses -= seconds / habit.recovery_time.max(1e-6);
            *uses > 0.0
        });
    }

    /// Gives each source a new id, and forgets those that get none. Their open clues stay.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        let mut rename = |id: &mut u64| new_id(*id).map(|new| *id = new).is_some();
        self.noticed.retain_mut(|(id, _)| rename(id));
        self.echoes.retain_mut(|echo| rename(&mut echo.source));
        for open in &mut self.open {
            open.clue.source.take_if(|id| !rename(id));
        }
    }

    /// Whether every number is one that play could have given.
    pub fn is_sound(&self) -> bool {
        let is_share = |share: f32| (0.0..=1.0).contains(&share);
        let is_sound = |OpenClue { clue, interest, .. }: &OpenClue| {
            clue.position.is_finite() && is_share(clue.certainty) && is_share(*interest)
        };
        self.open.iter().all(is_sound)
            && self.echoes.iter().all(|echo| is_share(echo.interest))
            && (self.wear.iter()).all(|(_, uses)| (0.0..=MOST_WEAR).contains(uses))
    }

    fn take_up(&mut self, clue: Clue, habit: &Habituation) -> Reaction {
        let mut interest = 1.0;
        if clue.wears_out {
            interest = self.interest_in(&clue.kind, habit);
            match self.wear.iter_mut().find(|(kind, _)| *kind == clue.kind) {
                Some((_, uses)) => *uses = (*uses + 1.0).min(MOST_WEAR),
                None => self.wear.push((clue.kind.clone(), 1.0)),
            }
        }
        if interest > 0.0 {
            let source = clue.source;
            self.open
                .retain(|open| source.is_none() || open.clue.source != source);
            self.count = self.count.wrapping_add(1);
            self.open.push(OpenClue {
                clue,
                interest,
                number: self.count,
                age: 0.0,
            });
        }
        if self.open.len() > MOST_WAITING {
            let slightest = self
                .open
                .iter()
                .min_by(|a, b| a.weight().total_cmp(&b.weight()));
            slightest
                .map(|open| open.number)
                .map(|number| self.close(number));
        }
        Reaction {
            interest,
            is_new: true,
        }
    }
}

impl OpenClue {
    fn weight(&self) -> f32 {
        self.clue.certainty * self.interest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HABIT: Habituation = Habituation {
        loss: 0.5,
        recovery_time: 180.0,
    };

    fn bottle(source: u64) -> Clue {
        Clue {
            source: Some(source),
            kind: "noise".into(),
            position: Vec3::X * source as f32,
            certainty: 0.6,
            wears_out: true,
        }
    }

    fn body(source: u64) -> Clue {
        Clue {
            kind: "body".into(),
            certainty: 0.9,
            wears_out: false,
            ..bottle(source)
        }
    }

    #[test]
    fn a_trick_works_less_each_time_and_again_after_a_rest() {
        let mut mind = Curiosity::default();
        let mut throw = |source, wait| {
            mind.advance(wait, &HABIT);
            mind.witness(bottle(source), &HABIT).interest
        };
        let interests = [1, 2, 3, 4].map(|source| throw(source, 10.0));
        assert_eq!(interests, [1.0, 0.5, 0.25, 0.0]);
        (5..50).for_each(|source| _ = throw(source, 0.0));
        assert_eq!(throw(50, 900.0), 1.0);
        assert_eq!(mind.interest_in("door", &HABIT), 1.0);
    }

    #[test]
    fn bounces_are_one_clue_that_moves() {
        let mut mind = Curiosity::default();
        mind.witness(bottle(1), &HABIT);
        mind.advance(1.0, &HABIT);
        let bounce = Clue {
            position: Vec3::Z,
            ..bottle(1)
        };
        let reaction = mind.witness(bounce.clone(), &HABIT);
        assert_eq!((reaction.interest, reaction.is_new), (1.0, false));
        assert_eq!(mind.current().unwrap().clue, bounce);
        mind.advance(5.0, &HABIT);
        assert!(!mind.witness(bottle(1), &HABIT).is_new, "it has rolled");
        mind.advance(5.0, &HABIT);
        let thrown_again = Clue {
            position: Vec3::Z * 10.0,
            ..bottle(1)
        };
        assert_eq!(mind.witness(thrown_again, &HABIT).interest, 0.5);
        assert_eq!(mind.open().len(), 1);
    }

    #[test]
    fn a_body_is_noticed_once_comes_first_and_never_wears_out() {
        let mut mind = Curiosity::default();
        assert!((1..20).all(|id| mind.find(body(id), 1, &HABIT).interest == 1.0));
        assert!(mind.has_noticed(3, 1) && !mind.has_noticed(3, 2));
        assert_eq!(mind.open().len(), MOST_WAITING);
        mind.close_all();
        mind.find(body(30), 1, &HABIT);
        mind.witness(bottle(31), &HABIT);
        for source in [30, 31] {
            let number = mind.current().unwrap().number;
            assert_eq!(mind.close(number).unwrap().source, Some(source));
        }
        assert_eq!(mind.current(), None);
    }

    #[test]
    fn a_clue_outlives_its_source_but_goes_stale() {
        let mut mind = Curiosity::default();
        mind.find(body(1), 1, &HABIT);
        mind.find(body(2), 1, &HABIT);
        mind.rename(|id| (id == 1).then_some(7));
        assert!(mind.has_noticed(7, 1) && !mind.has_noticed(2, 1) && mind.is_sound());
        assert_eq!(mind.current().unwrap().clue.source, None);
        mind.advance(STALE_TIME, &HABIT);
        assert_eq!(mind.current(), None);
    }
}
