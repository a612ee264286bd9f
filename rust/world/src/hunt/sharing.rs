//! Searching together: each hunter takes in where the others have looked, and leaves to them what
//! they will come to sooner.

use foldhash::HashMap;
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Beliefs;
use super::beliefs::{GOOD_LOOK, THOROUGHNESS, name_of};
use super::ways::{Distances, Ways};
use crate::rooms::{Place, Stop};

/// Seconds by which another's look must be later than his own, or than his news, to count.
const LATER: f32 = 1.0;
/// Seconds for which another's look also rules out a target on the move.
const RECENT: f32 = 2.0;
/// The share of a visit's chance that he reckons with, if a mate will come to it sooner.
const LEFT_TO_A_MATE: f32 = 0.05;
/// The share of a mate's walk to its goal that counts against it. It is on its way, and he is not.
const HEAD_START: f32 = 0.5;
/// How many mates he reckons with, the nearest first.
const MOST_MATES: usize = 6;
/// Metres from certain news within which a goal is still worth going to.
const NEAR_NEWS: f32 = 6.0;

/// Another hunter who is searching.
#[derive(Clone, Copy, Debug)]
pub struct Mate {
    /// Where it is.
    pub position: Vec3,
    /// The spot that it is making for.
    pub goal: Stop,
}

/// Where some hunters have looked, each with the seconds since the latest look.
#[derive(Debug, Default)]
pub struct Findings(HashMap<IVec3, f32>);

/// When a hunter in a squad searched what. Times are seconds on his own `clock`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Notes {
    pub clock: f32,
    /// When he last had news, which outdates every look before it.
    pub news_at: Option<f32>,
    /// For each spot.
    pub spots: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Note(
    /// When it was last cleared.
    Option<f32>,
    /// The awareness that a target there would have earned since.
    f32,
);

impl Notes {
    /// Adds a look that would have earned a target at `spot` this much awareness.
    pub fn add_look(&mut self, spot: usize, gain: f32) {
        let note = &mut self.spots[spot];
        note.1 += gain;
        if note.1 >= GOOD_LOOK {
            *note = Note(Some(self.clock), 0.0);
        }
    }
}

impl Beliefs {
    /// Has him note from now on where he looks, or no longer.
    pub fn set_sharing(&mut self, is_sharing: bool) {
        if self.notes.is_some() != is_sharing {
            self.notes = is_sharing.then(|| Notes {
                spots: vec![Note::default(); self.chances.len()],
                ..Notes::default()
            });
        }
    }

    /// Adds where he has looked, or has heard that others have.
    pub fn report(&self, findings: &mut Findings) {
        let Some(notes) = &self.notes else { return };
        for (spot, note) in self.spots.all().iter().zip(&notes.spots) {
            if let Some(ago) = note.0.map(|at| notes.clock - at) {
                let latest = findings.0.entry(name_of(spot.origin)).or_insert(ago);
                *latest = latest.min(ago);
            }
        }
    }

    /// Takes it that the target is not where others have looked since he last did.
    pub fn take_in(&mut self, findings: &Findings) {
        let Some(notes) = self.notes.as_mut().filter(|_| !findings.0.is_empty()) else {
            return;
        };
        let mut cleared = Vec::new();
        for (index, (spot, note)) in self.spots.all().iter().zip(&mut notes.spots).enumerate() {
            let Some(&ago) = findings.0.get(&name_of(spot.origin)) else {
                continue;
            };
            let at = notes.clock - ago;
            if [note.0, notes.news_at]
                .into_iter()
                .flatten()
                .all(|own| at > own + LATER)
            {
                *note = Note(Some(at), 0.0);
                cleared.push((index, ago));
                self.searched[index] = true;
                self.goal
                    .take_if(|goal| goal.spot == index && !goal.is_pacing);
            }
        }
        if cleared.is_empty() {
            return;
        }
        self.on_every_trail(|beliefs| {
            for &(index, ago) in &cleared {
                let chance = &mut beliefs.chances[index];
                let moving = chance.moving;
                chance.scale((-THOROUGHNESS).exp());
                if ago > RECENT {
                    chance.moving = moving;
                }
            }
            beliefs.normalise();
        });
    }

    /// Drops a goal that is far from where a target is known to be.
    pub fn make_for(&mut self, position: Vec3) {
        self.goal
            .take_if(|goal| self.spots.all()[goal.spot].origin.distance(position) > NEAR_NEWS);
    }
}

/// How far his mates have to go.
pub(super) struct Claims<'a>(Vec<(f32, Distances<'a>)>);

impl<'a> Claims<'a> {
    pub fn new(ways: &'a Ways, from: Stop, mates: &[Mate]) -> Self {
        let mut mates = mates.to_vec();
        let gap = |mate: &Mate| mate.goal.position.distance(from.position);
        mates.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let claim = |mate: &Mate| {
            (
                mate.position.distance(mate.goal.position) * HEAD_START,
                ways.reach(mate.goal),
            )
        };
        Self(mates.iter().take(MOST_MATES).map(claim).collect())
    }

    /// The share that is his of a visit which is `metres` away.
    pub fn share(&self, place: Place, stand: Option<Vec3>, metres: f32) -> f32 {
        let is_sooner = |(start, reach): &(f32, Distances)| {
            // Nobody follows a mate into a room that it has yet to look into.
            (reach.way_to(place, stand))
                .is_some_and(|(onward, _)| onward == 0.0 || start + onward < metres)
        };
        if self.0.iter().any(is_sooner) {
            LEFT_TO_A_MATE
        } else {
            1.0
        }
    }
}
