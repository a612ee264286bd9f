//! Looking ahead: of the walks that a hunter could take, the one that finds its target soonest.
//!
//! Walks grow a step at a time, shortest first. One that comes to a door later than another is
//! kept only if it has searched more, which leaves few enough to try.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Beliefs;
use crate::rooms::{Door, DoorId, Place, RoomGraph, Stop};

/// Metres that could be walked in the time that a shut door takes, beyond walking through it.
const SHUT_DOOR_TOLL: f32 = 2.3;
/// The same for an open one.
const OPEN_DOOR_TOLL: f32 = 0.5;
/// The same for turning to an automatic spot and making it out.
const GLANCE_TOLL: f32 = 3.0;
/// The same for looking round at a marked spot.
const RUMMAGE_TOLL: f32 = 5.0;
/// The part of a room's open floor that is seen on walking in.
const SEEN_ON_ENTERING: f32 = 0.95;
/// Metres of walking after which a find counts for a quarter of one made now.
const PATIENCE: f32 = 120.0;
/// The share of the likeliest spot's chance below which a deed is not worth doing for itself.
const SLIGHT: f32 = 0.3;
/// The share of a slight chance by which a later walk must beat an earlier one.
const CLEARLY_BETTER: f32 = 0.1;
/// The walks that are tried, after which each door and spot is reached only by its shortest.
const MOST_WALKS: usize = 1500;
/// The spots of a room that a walk may go on to.
const SPOTS_TRIED: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deed {
    Start,
    Enter(DoorId, Place),
    Inspect(usize),
}

/// One more deed for a walk.
struct Leg {
    deed: Deed,
    to: Stop,
    /// Its length, with its toll.
    metres: f32,
    /// The probability that it clears.
    cleared: f32,
}

#[derive(Clone, Copy)]
struct Walk {
    /// Its last deed.
    deed: Deed,
    /// The index of the walk without that.
    before: Option<usize>,
    end: Stop,
    metres: f32,
    /// The probability that it clears, each part counting for less the later it comes.
    worth: f32,
    /// Its first deed that is worth doing for itself.
    aim: Option<Deed>,
}

/// A walk's deeds and their places, the latest first.
type History = SmallVec<[(Deed, Place); 32]>;

/// A search for the best walk from one place.
pub(super) struct Tour<'a, F> {
    pub beliefs: &'a Beliefs,
    pub graph: &'a RoomGraph,
    pub from: Stop,
    /// Whether a door leads out of a place.
    pub passes: F,
    /// The highest chance of any spot within reach.
    pub likeliest: f32,
}

impl<F: Fn(&Door, Place) -> bool> Tour<'_, F> {
    /// The spot to make for first. The rest of the walk is planned afresh once that has been seen.
    pub fn first_spot(&self) -> Option<usize> {
        match self.best_walk().aim? {
            Deed::Start => None,
            Deed::Inspect(spot) => Some(spot),
            Deed::Enter(door, place) => {
                let entry = self.graph.door(door)?.entry_in(place);
                let Beliefs { spots, chances, .. } = self.beliefs;
                let promise = |&at: &usize| {
                    chances[at].total() / (spots.all()[at].origin.distance(entry) + GLANCE_TOLL)
                };
                (spots.indices_in(place)).max_by(|a, b| promise(a).total_cmp(&promise(b)))
            }
        }
    }

    fn slight(&self) -> f32 {
        self.likeliest * SLIGHT
    }

    fn best_walk(&self) -> Walk {
        let mut best = Walk {
            deed: Deed::Start,
            before: None,
            end: self.from,
            metres: 0.0,
            worth: 0.0,
            aim: None,
        };
        let mut walks = vec![best];
        let mut frontier = BinaryHeap::from([Reverse((0, 0))]);
        let (mut richest, mut tried) = (HashMap::default(), 0);
        while let Some(Reverse((_, index))) = frontier.pop() {
            let walk: Walk = walks[index];
            let beats = |&worth: &f32| {
                tried < MOST_WALKS && walk.worth > worth + self.slight() * CLEARLY_BETTER
            };
            if !richest.get(&walk.deed).is_none_or(beats) {
                continue;
            }
            richest.insert(walk.deed, walk.worth);
            tried += 1;
            if walk.aim.is_some() && (best.aim.is_none() || walk.worth > best.worth) {
                best = walk;
            }
            let history: History = successors(Some(&walk), |walk| Some(&walks[walk.before?]))
                .map(|walk| (walk.deed, walk.end.place))
                .collect();
            let legs = (self.exits(walk.end, &history)).chain(self.detours(walk.end, &history));
            for leg in legs.filter(|leg| leg.metres.is_finite()) {
                let metres = walk.metres + leg.metres;
                // The bits of floats that are not negative sort as the floats do.
                frontier.push(Reverse((metres.to_bits(), walks.len())));
                walks.push(Walk {
                    deed: leg.deed,
                    before: Some(index),
                    end: leg.to,
                    metres,
                    worth: walk.worth + leg.cleared / (1.0 + metres / PATIENCE).powi(2),
                    aim: (walk.aim).or((leg.cleared >= self.slight()).then_some(leg.deed)),
                });
            }
        }
        best
    }

    fn exits(&self, at: Stop, history: &History) -> impl Iterator<Item = Leg> {
        let doors = self.graph.doors_of(at.place);
        let doors = doors.filter(move |door| (self.passes)(door, at.place));
        doors.map(move |door| {
            let place = door.other_side(at.place);
            let came_by_it = history[0].0 == Deed::Enter(door.id, at.place);
            let toll = match came_by_it || door.openness > 0.5 {
                true => OPEN_DOOR_TOLL,
                false => SHUT_DOOR_TOLL,
            };
            let (near, position) = (door.entry_in(at.place), door.entry_in(place));
            Leg {
                deed: Deed::Enter(door.id, place),
                to: Stop { place, position },
                metres: at.position.distance(near) + near.distance(position) + toll,
                cleared: match history.iter().any(|&(_, been)| been == place) {
                    true => 0.0,
                    false => self.seen_on_entering(place).1,
                },
            }
        })
    }

    /// The spots of this room that offer the most for the least walking.
    fn detours(&self, at: Stop, history: &History) -> impl Iterator<Item = Leg> {
        let Beliefs { spots, chances, .. } = self.beliefs;
        let unseen = match at.place == self.from.place {
            true => 1.0,
            false => 1.0 - self.seen_on_entering(at.place).0,
        };
        let legs = spots.indices_in(at.place).map(|index| {
            let spot = &spots.all()[index];
            // An automatic spot is seen from about halfway.
            let (left, way, toll) = match spot.marked {
                true => (1.0, 1.0, RUMMAGE_TOLL),
                false => (unseen, 0.5, GLANCE_TOLL),
            };
            let position = at.position.lerp(spot.origin, way);
            Leg {
                deed: Deed::Inspect(index),
                to: Stop { position, ..at },
                metres: at.position.distance(position) + toll,
                cleared: chances[index].total() * left,
            }
        });
        let mut legs: SmallVec<[Leg; 8]> = legs
            .filter(|leg| leg.cleared >= self.slight() && !history.contains(&(leg.deed, at.place)))
            .collect();
        legs.sort_by(|a, b| (b.cleared / b.metres).total_cmp(&(a.cleared / a.metres)));
        legs.into_iter().take(SPOTS_TRIED)
    }

    /// The share of each automatic spot's chance that entering `place` clears, and their sum. Where
    /// a few spots stand out, they are most likely those that an earlier look did not reach.
    fn seen_on_entering(&self, place: Place) -> (f32, f32) {
        let Beliefs { spots, chances, .. } = self.beliefs;
        let (mut sum, mut highest, mut count) = (0.0, 0.0f32, 0.0);
        for at in (spots.indices_in(place)).filter(|&at| !spots.all()[at].marked) {
            let chance = chances[at].total();
            (sum, highest, count) = (sum + chance, highest.max(chance), count + 1.0);
        }
        let evenness = if sum > 0.0 {
            sum / count / highest
        } else {
            0.0
        };
        let share = SEEN_ON_ENTERING * evenness;
        (share, sum * share)
    }
}
