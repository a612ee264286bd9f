//! A probability for each spot, which spreads through doors, is cleared by looking and is raised
//! by evidence. Nothing here is ever told where the target really is.

use foldhash::HashMap;
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::plan::Choice;
use super::sharing::{Note, Notes};
use super::spots::with_room;
use super::trails::{COOLING_TIME, Quarry, Trail};
use super::{SearchSpot, Spots};
use crate::rooms::{Place, RoomGraph, Stop};

/// The awareness that makes a look a good one. It is twice what catches the eye, so it would have
/// shown even a target that is only half visible.
pub(super) const GOOD_LOOK: f32 = 0.3;
/// A good look leaves `e` to the minus this of a spot's chance.
pub(super) const THOROUGHNESS: f32 = 5.0;
/// Metres around a piece of evidence that it speaks for.
const EVIDENCE_RADIUS: f32 = 2.0;
/// Metres that passing a door is worth to a target.
const DOOR_DELAY: f32 = 2.0;
/// The probability of a room at which the hunter drops its plans for any other.
const CONVINCED: f32 = 0.5;
/// The share of the likeliest room's chance that makes one worth entering, once he has looked in.
const WORTH_ENTERING: f32 = 0.5;
/// The scrutiny of a spot that needs only one more glance.
const ALMOST_SEEN: f32 = GOOD_LOOK * 0.99;
/// Metres beyond which a longer step changes nothing.
const LONGEST_STRIDE: f32 = 1e6;
/// No chance falls below this, so that no evidence can leave the hunter with nowhere to look.
const LEAST_CHANCE: f32 = 1e-12;

/// What tells a spot from the others, in a save or to another hunter.
pub(super) fn name_of(origin: Vec3) -> IVec3 {
    (origin * 100.0).round().as_ivec3()
}

/// How the hunter expects its target to behave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// Metres a second at which it gets away.
    pub speed: f32,
    /// Seconds for which it keeps moving, on average, before it hides.
    pub settle_time: f32,
    /// Seconds for which it stays hidden, on average, before it might be anywhere again.
    pub doubt_time: f32,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            speed: 3.0,
            settle_time: 10.0,
            doubt_time: 1200.0,
        }
    }
}

/// The probability that the target is at one spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Chance {
    hiding: f32,
    pub moving: f32,
}

impl Chance {
    /// Those of one who knows nothing: every room is as likely as any other.
    pub fn even(spots: &Spots) -> Vec<Self> {
        let chance = |spot: &SearchSpot| Self::hiding(spot.share / spots.areas.len() as f32);
        with_room(spots.all().iter().map(chance))
    }

    pub fn hiding(hiding: f32) -> Self {
        Self {
            hiding,
            moving: 0.0,
        }
    }

    pub fn total(self) -> f32 {
        self.hiding + self.moving
    }

    pub fn scale(&mut self, factor: f32) {
        self.hiding = (self.hiding * factor).max(LEAST_CHANCE);
        self.moving *= factor;
    }
}

/// The spot that the hunter is on its way to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ChosenSpot {
    pub spot: usize,
    /// The awareness that a target there would have earned since the spot was chosen.
    pub scrutiny: f32,
    /// Whether he walks all the way there, for want of anywhere likely.
    pub is_pacing: bool,
}

/// Beliefs apart from their level, to be saved or carried over to a changed one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedBeliefs {
    chances: Vec<(Vec3, Chance)>,
    goal: Option<ChosenSpot>,
    #[serde(default)]
    searched: Vec<bool>,
    #[serde(default)]
    is_thorough: bool,
    /// A spot of that place.
    kept_out_of: Option<usize>,
    #[serde(default)]
    quarry: Quarry,
    #[serde(default)]
    trails: Vec<Trail>,
    notes: Option<Notes>,
}

impl SavedBeliefs {
    /// Gives each target a new id, for saving and loading, and drops the trails of those that get none.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        self.quarry.id = self.quarry.id.and_then(&mut new_id);
        self.trails.retain_mut(|trail| {
            trail.quarry.id = trail.quarry.id.and_then(&mut new_id);
            trail.quarry.id.is_some()
        });
    }

    /// Whether `beliefs` have the same spots as these, so that no part of the level is still to come.
    pub fn is_whole_in(&self, beliefs: &Beliefs) -> bool {
        let origins = beliefs.spots.all().iter().map(|spot| spot.origin);
        origins.eq(self.chances.iter().map(|(origin, _)| *origin))
    }
}

/// Where a hunter thinks that its target is. The probabilities add up to 1.
#[derive(Clone, Debug, Default)]
pub struct Beliefs {
    /// The spots that the probabilities belong to.
    pub(super) spots: Spots,
    pub(super) chances: Vec<Chance>,
    pub(super) goal: Option<ChosenSpot>,
    pub(super) choice: Option<Choice>,
    /// Whether each spot has been searched since the last good evidence.
    pub(super) searched: Vec<bool>,
    /// Whether he has looked everywhere in vain. Only a close look then clears a spot, which takes
    /// him round what hid his target the first time.
    pub(super) is_thorough: bool,
    /// The room that he has just been kept out of. He tries one spot elsewhere, whatever he senses.
    pub(super) kept_out_of: Option<Place>,
    /// Whom `chances` are about.
    pub(super) quarry: Quarry,
    pub(super) trails: Vec<Trail>,
    /// Kept only in a squad.
    pub(super) notes: Option<Notes>,
}

impl Beliefs {
    /// Knows nothing: every room is as likely as any other.
    pub fn new(spots: Spots) -> Self {
        Self {
            searched: vec![false; spots.all().len()],
            chances: Chance::even(&spots),
            spots,
            ..Self::default()
        }
    }

    /// Takes up saved beliefs. A new automatic spot shares the chance of the nearest that they know
    /// in its room. Any other starts as it would in new ones.
    pub fn restore(spots: Spots, saved: &SavedBeliefs) -> Self {
        let mut beliefs = Self::new(spots);
        beliefs.is_thorough = saved.is_thorough;
        beliefs.notes = saved.notes.as_ref().map(|notes| Notes {
            spots: vec![Note::default(); beliefs.chances.len()],
            ..*notes
        });
        let known: HashMap<_, usize> = (saved.chances.iter().enumerate())
            .map(|(index, (origin, _))| (name_of(*origin), index))
            .collect();
        let mut unchanged = saved.chances.len() == beliefs.chances.len();
        let mut is_known = vec![false; beliefs.chances.len()];
        let candidates = beliefs.spots.all().iter().filter(|_| !known.is_empty());
        for (index, spot) in candidates.enumerate() {
            let sound = |&at: &usize| {
                let Chance { hiding, moving } = saved.chances[at].1;
                hiding > 0.0 && moving >= 0.0 && hiding + moving <= 2.0
            };
            let Some(old) = known.get(&name_of(spot.origin)).copied().filter(sound) else {
                unchanged = false;
                continue;
            };
            (beliefs.chances[index], is_known[index]) = (saved.chances[old].1, true);
            beliefs.searched[index] = saved.searched.get(old) == Some(&true);
            if let Some((notes, saved)) = beliefs.notes.as_mut().zip(saved.notes.as_ref()) {
                notes.spots[index] = saved.spots.get(old).copied().unwrap_or_default();
            }
            if saved.kept_out_of == Some(old) {
                beliefs.kept_out_of = Some(spot.place);
            }
            if let Some(goal) = saved.goal.filter(|goal| goal.spot == old) {
                beliefs.goal = Some(ChosenSpot {
                    spot: index,
                    ..goal
                });
            }
        }
        if !unchanged {
            beliefs.share_out(&is_known);
            beliefs.normalise();
        }
        beliefs.quarry = saved.quarry;
        for Trail { quarry, chances } in &saved.trails {
            let origins = saved.chances.iter().map(|(origin, _)| *origin);
            let alone = SavedBeliefs {
                chances: origins.zip(chances.iter().copied()).collect(),
                ..SavedBeliefs::default()
            };
            beliefs.trails.push(Trail {
                quarry: *quarry,
                chances: Self::restore(beliefs.spots.clone(), &alone).chances,
            });
        }
        beliefs
    }

    fn share_out(&mut self, is_known: &[bool]) {
        let spots = self.spots.all();
        for area in &self.spots.areas {
            if !is_known[area.spots.clone()].contains(&true) {
                continue;
            }
            let (known, new): (Vec<_>, Vec<_>) = area.spots.clone().partition(|&at| is_known[at]);
            let mut heirs: HashMap<usize, Vec<usize>> = HashMap::default();
            for heir in new.into_iter().filter(|&at| !spots[at].marked) {
                let gap = |&&at: &&usize| spots[at].origin.distance(spots[heir].origin);
                if let Some(&nearest) = known.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                    heirs.entry(nearest).or_insert(vec![nearest]).push(heir);
                }
            }
            for (source, heirs) in heirs {
                let whole: f32 = heirs.iter().map(|&heir| spots[heir].share).sum();
                let chance = self.chances[source];
                for heir in heirs {
                    self.chances[heir] = chance;
                    self.chances[heir].scale(spots[heir].share / whole);
                }
            }
        }
    }

    /// What [`Self::restore`] takes.
    pub fn save(&self) -> SavedBeliefs {
        let origins = self.spots.all().iter().map(|spot| spot.origin);
        SavedBeliefs {
            chances: origins.zip(self.chances.iter().copied()).collect(),
            goal: self.goal,
            searched: self.searched.clone(),
            is_thorough: self.is_thorough,
            kept_out_of: (self.kept_out_of).and_then(|place| self.spots.indices_in(place).next()),
            quarry: self.quarry,
            trails: self.trails.clone(),
            notes: self.notes.clone(),
        }
    }

    /// The spots, to be settled.
    pub fn spots_mut(&mut self) -> &mut Spots {
        &mut self.spots
    }

    /// Every spot with its probability.
    pub fn spots(&self) -> impl Iterator<Item = (&SearchSpot, f32)> {
        self.spots
            .all()
            .iter()
            .zip(self.chances.iter().map(|chance| chance.total()))
    }

    /// Every place that has a spot, with its probability.
    pub fn places(&self) -> impl Iterator<Item = (Place, f32)> {
        self.spots
            .areas
            .iter()
            .map(|area| (area.place, self.chance_in(area.place)))
    }

    /// The probability that the target is in `place`.
    pub fn chance_in(&self, place: Place) -> f32 {
        self.chances[self.spots.indices_in(place)]
            .iter()
            .map(|chance| chance.total())
            .sum()
    }

    /// Lets `seconds` pass, in which the target may have gone through any door that is not locked.
    pub fn spread(&mut self, graph: &RoomGraph, habits: &Habits, seconds: f32) {
        if let Some(notes) = &mut self.notes {
            notes.clock += seconds;
        }
        self.on_every_trail(|beliefs| beliefs.spread_trail(graph, habits, seconds));
    }

    fn spread_trail(&mut self, graph: &RoomGraph, habits: &Habits, seconds: f32) {
        let share_in = |time: f32| (1.0 - (-seconds / time.max(1e-3)).exp()).max(0.0);
        let (settling, doubting) = (share_in(habits.settle_time), share_in(habits.doubt_time));
        self.quarry.warmth *= 1.0 - share_in(COOLING_TIME);
        let arriving = self.leave_rooms(
            graph,
            (habits.speed.max(0.0) * seconds).clamp(0.0, LONGEST_STRIDE),
        );
        for (area, arriving) in self.spots.areas.iter().zip(arriving) {
            let anywhere = doubting / self.spots.areas.len() as f32;
            let spots = &self.spots.all()[area.spots.clone()];
            for (chance, spot) in self.chances[area.spots.clone()].iter_mut().zip(spots) {
                chance.moving += arriving * spot.share;
                chance.hiding += chance.moving * settling;
                chance.moving *= 1.0 - settling;
                chance.scale(1.0 - doubting);
                chance.hiding += anywhere * spot.share;
                if chance.moving < LEAST_CHANCE {
                    chance.moving = 0.0;
                }
            }
        }
    }

    /// Takes from each spot what walks `stride` metres out of its room, and gives it for each area.
    fn leave_rooms(&mut self, graph: &RoomGraph, stride: f32) -> Vec<f32> {
        let mut arriving = vec![0.0; self.spots.areas.len()];
        let mut exits = Vec::new();
        for area in &self.spots.areas {
            if self.chances[area.spots.clone()]
                .iter()
                .all(|chance| chance.moving == 0.0)
            {
                continue;
            }
            exits.clear();
            exits.extend(graph.doors_of(area.place).filter_map(|door| {
                let passable = !door.locked && (!door.one_way || door.front == area.place);
                let beyond = self.spots.area_index(door.other_side(area.place))?;
                passable.then_some((door.doorway.centre, beyond))
            }));
            for index in area.spots.clone() {
                let each = self.chances[index].moving / exits.len() as f32;
                for &(door, beyond) in &exits {
                    let walk = self.spots.all()[index].origin.distance(door) + DOOR_DELAY;
                    let leaving = each * stride / (stride + walk);
                    self.chances[index].moving -= leaving;
                    arriving[beyond] += leaving;
                }
            }
        }
        arriving
    }

    /// Looks at the spots of `places`, his own first, and finds nobody. `gain` is the awareness
    /// that a target at a spot would have earned: 1 would have had it noticed. Someone may still
    /// be hiding at a marked spot, unless it `is_near`.
    pub fn look(
        &mut self,
        places: &[Place],
        is_near: impl Fn(&SearchSpot) -> bool,
        mut gain: impl FnMut(&SearchSpot) -> f32,
    ) {
        for index in places
            .iter()
            .flat_map(|&place| self.spots.indices_in(place))
        {
            let (spot, chance) = (&self.spots.all()[index], &mut self.chances[index]);
            let is_concealed = (spot.marked || self.is_thorough) && !is_near(spot);
            let others = self
                .trails
                .iter_mut()
                .map(|trail| &mut trail.chances[index]);
            let mut chances: SmallVec<[_; 4]> = std::iter::once(chance).chain(others).collect();
            if is_concealed && chances.iter().all(|chance| chance.moving == 0.0) {
                continue;
            }
            let gain = gain(spot).max(0.0);
            let unseen = (-THOROUGHNESS * (gain / GOOD_LOOK).min(1.0)).exp();
            if is_concealed {
                chances
                    .iter_mut()
                    .for_each(|chance| chance.moving *= unseen);
            } else {
                chances.iter_mut().for_each(|chance| chance.scale(unseen));
                self.searched[index] |= gain > 0.0;
                if let Some(notes) = &mut self.notes {
                    notes.add_look(index, gain);
                }
                if let Some(goal) = self.goal.as_mut().filter(|goal| goal.spot == index) {
                    goal.scrutiny += gain;
                }
            }
        }
        self.on_every_trail(Self::normalise);
        self.hold_goal_until_entered(places.first().copied().flatten());
    }

    /// The spot that shows as a door opens is no reason to stop and think, if he would go in anyway.
    fn hold_goal_until_entered(&mut self, here: Place) {
        let Some(goal) = self.goal.filter(|goal| goal.scrutiny > ALMOST_SEEN) else {
            return;
        };
        let place = self.spots.all()[goal.spot].place;
        let likeliest = self.places().map(|(_, chance)| chance).fold(0.0, f32::max);
        if place != here && self.chance_in(place) > likeliest * WORTH_ENTERING {
            self.goal = Some(ChosenSpot {
                scrutiny: ALMOST_SEEN,
                ..goal
            });
        }
    }

    /// Takes in a glimpse, a noise or a hint that has `certainty`, from 0 to 1, of being the target.
    pub fn suspect(&mut self, at: Stop, certainty: f32) {
        let before = self.chance_in(at.place);
        if !self.gather(at, certainty) {
            return;
        }
        if certainty >= CONVINCED {
            self.searched.fill(false);
            self.is_thorough = false;
        }
        if before < CONVINCED && self.chance_in(at.place) >= CONVINCED {
            self.goal
                .take_if(|goal| self.spots.all()[goal.spot].place != at.place);
        }
    }

    /// Moves that share of the chances to round a point. Gives false if there is no spot to take them.
    pub(super) fn gather(&mut self, at: Stop, certainty: f32) -> bool {
        let indices = self.spots.indices_in(at.place);
        let nearness = |index: usize| {
            let spot = &self.spots.all()[index];
            let gap = spot.origin.distance(at.position) / EVIDENCE_RADIUS;
            spot.share / (1.0 + gap * gap).powi(2)
        };
        let whole: f32 = indices.clone().map(nearness).sum();
        if !(whole > 0.0 && certainty > 0.0) {
            return false;
        }
        self.choice = None;
        let certainty = certainty.min(1.0);
        for chance in &mut self.chances {
            chance.scale(1.0 - certainty);
        }
        for index in indices {
            self.chances[index].moving += certainty * nearness(index) / whole;
        }
        self.quarry.warmth = self.quarry.warmth.max(certainty);
        if let Some(notes) = &mut self.notes {
            notes.news_at = Some(notes.clock);
        }
        true
    }

    /// Takes it that the target is at none of these spots.
    pub(super) fn clear(&mut self, indices: &[usize]) {
        self.on_every_trail(|beliefs| {
            for &index in indices {
                beliefs.chances[index].scale(0.0);
                beliefs.searched[index] = true;
            }
            beliefs.normalise();
        });
    }

    pub(super) fn normalise(&mut self) {
        let whole: f32 = self.chances.iter().map(|chance| chance.total()).sum();
        self.quarry.warmth *= whole.min(1.0);
        for chance in &mut self.chances {
            chance.scale(1.0 / whole);
        }
    }
}
