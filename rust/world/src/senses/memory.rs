//! What an agent has noticed, by any sense or by being told: one record for each thing.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::alertness::{ALARMING, AlertLevel, Alertness, CERTAIN, SUSPICIOUS, Temper};

/// The most records that are kept. The least sure gives way.
const MOST_RECORDS: usize = 16;
/// Metres within which two things that have no name are one.
const SAME_PLACE: f32 = 2.0;
/// Seconds for which a record stands against news that is less sure.
const FRESH: f32 = 1.0;
/// Seconds by which two agents' ages of one piece of news may differ.
const SAME_TIME: f32 = 0.2;
/// How much surer than the lead another record must be, to take its place.
const LEAD_MARGIN: f32 = 0.1;
/// The certainties of a noise that can just be heard, and of the loudest noise or best glimpse.
const UNSURE: [f32; 2] = [0.3, 0.7];

/// How something was noticed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sense {
    /// It was seen or glimpsed.
    Sight,
    /// It made a noise.
    Hearing,
    /// It was felt.
    Touch,
    /// It dealt a wound.
    Damage,
    /// By a sense of the game's own.
    Other(String),
}

impl Sense {
    /// The sense that has this [name](Self::name).
    pub fn named(name: &str) -> Self {
        let usual = [Self::Sight, Self::Hearing, Self::Touch, Self::Damage];
        let found = usual.into_iter().find(|sense| sense.name() == name);
        found.unwrap_or_else(|| Self::Other(name.to_owned()))
    }

    /// What trees and scripts know it by.
    pub fn name(&self) -> &str {
        match self {
            Self::Sight => "sight",
            Self::Hearing => "hearing",
            Self::Touch => "touch",
            Self::Damage => "damage",
            Self::Other(name) => name,
        }
    }
}

/// Something that reaches a sense.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stimulus {
    /// The id of what it came from, if that can be told.
    pub source: Option<u64>,
    /// How it was noticed.
    pub sense: Sense,
    /// In world space.
    pub position: Vec3,
    /// From 0 to 1: how sure it makes the agent that a foe is there.
    pub certainty: f32,
}

impl Stimulus {
    /// A noise of `loudness`, from 0 to 1. However loud, it only makes one suspicious.
    pub fn noise(source: Option<u64>, position: Vec3, loudness: f32) -> Self {
        Self {
            source,
            sense: Sense::Hearing,
            position,
            certainty: UNSURE[0] + (UNSURE[1] - UNSURE[0]) * loudness,
        }
    }

    /// A target in view, of which there is this `awareness`.
    pub fn sighting(target: u64, position: Vec3, awareness: f32) -> Self {
        Self {
            source: Some(target),
            sense: Sense::Sight,
            position,
            certainty: match awareness >= CERTAIN {
                true => CERTAIN,
                false => awareness.min(UNSURE[1]),
            },
        }
    }

    fn is_of_same_thing(&self, other: &Self) -> bool {
        self.source == other.source
            && (self.source.is_some() || self.position.distance(other.position) <= SAME_PLACE)
    }
}

/// What is to be done about a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inquiry {
    /// It waits behind a surer one.
    Open,
    /// It is the one to look into now.
    Lead,
    /// It is a small matter, for whoever told of it.
    Left,
    /// It has been looked into.
    Closed,
}

/// The latest news of one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// What was noticed.
    pub stimulus: Stimulus,
    /// Seconds since then.
    pub age: f32,
    /// Whether its source is one that the agent hunts.
    pub is_foe: bool,
    /// Whether another agent noticed it.
    pub is_told: bool,
    /// What is to be done about it.
    pub inquiry: Inquiry,
    /// Seconds for which there has been time to tell others of it.
    known_for: f32,
    /// Whether the agent's beliefs have yet to take it in.
    is_evidence: bool,
}

impl Record {
    /// Its certainty now, which fades to 0 over the span.
    pub fn certainty(&self, temper: &Temper) -> f32 {
        self.stimulus.certainty * (1.0 - self.age / temper.span.max(1e-3)).max(0.0)
    }

    /// Whether it is of a foe that was there for certain.
    pub fn is_certain_foe(&self) -> bool {
        self.is_foe && self.stimulus.certainty >= CERTAIN
    }
}

/// One agent's records, and how roused they have left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    records: Vec<Record>,
    alertness: Alertness,
}

impl Memory {
    /// Takes in what the agent has sensed itself. Gives whether that is news: a thing that it did
    /// not have in mind a moment ago, or was not certain of.
    pub fn notice(&mut self, temper: &Temper, stimulus: Stimulus, is_foe: bool) -> bool {
        let record = Record {
            is_evidence: match stimulus.sense {
                // Beliefs look and listen for themselves.
                Sense::Sight | Sense::Hearing => false,
                Sense::Touch | Sense::Damage => stimulus.source.is_some(),
                Sense::Other(_) => true,
            },
            stimulus,
            age: 0.0,
            is_foe,
            is_told: false,
            inquiry: Inquiry::Open,
            known_for: 0.0,
        };
        self.file(temper, record)
    }

    /// Whether [`Self::learn`] might make anything of `told`. Most news is old, and this is quick.
    pub fn could_learn(&self, told: &Record) -> bool {
        self.index_of(&told.stimulus).is_none_or(|index| {
            let own = &self.records[index];
            own.age >= told.age + SAME_TIME
                || told.stimulus.certainty > own.stimulus.certainty
                || told.inquiry == Inquiry::Closed && own.inquiry != Inquiry::Closed
        })
    }

    /// Takes in another agent's record, if it is later than its own. Gives whether that is news.
    pub fn learn(&mut self, temper: &Temper, told: &Record, is_foe: bool) -> bool {
        if let Some(index) = self.index_of(&told.stimulus) {
            let own = &mut self.records[index];
            let is_surer = told.stimulus.certainty >= CERTAIN && own.stimulus.certainty < CERTAIN;
            let slack = if is_surer && own.age < FRESH {
                -FRESH
            } else {
                SAME_TIME
            };
            if own.age < told.age + slack {
                if told.inquiry == Inquiry::Closed && told.age < own.age + SAME_TIME {
                    own.inquiry = Inquiry::Closed;
                    self.choose_lead(temper);
                }
                return false;
            }
        }
        let inquiry = match told.inquiry {
            Inquiry::Closed => Inquiry::Closed,
            _ if told.stimulus.certainty < ALARMING => Inquiry::Left,
            _ => Inquiry::Open,
        };
        let record = Record {
            is_foe,
            is_told: true,
            inquiry,
            is_evidence: inquiry != Inquiry::Closed
                && (told.stimulus.source.is_some() || told.stimulus.sense != Sense::Damage),
            ..told.clone()
        };
        self.file(temper, record)
    }

    /// Adds to `pool` each record that it has had `delay` seconds to tell of, unless a later one is there.
    pub fn tell(&self, pool: &mut Vec<Record>, delay: f32) {
        for record in (self.records.iter()).filter(|record| record.known_for >= delay) {
            let is_same = |other: &&mut Record| other.stimulus.is_of_same_thing(&record.stimulus);
            // A glimpse does not make up for a sighting of a moment before.
            let staleness = |one: &Record| one.age - FRESH * one.stimulus.certainty.floor();
            match pool.iter_mut().find(is_same) {
                Some(other) if staleness(record) + SAME_TIME < staleness(other) => {
                    *other = record.clone()
                }
                Some(other)
                    if record.inquiry == Inquiry::Closed && record.age < other.age + SAME_TIME =>
                {
                    other.inquiry = Inquiry::Closed;
                }
                Some(_) => {}
                None => pool.push(record.clone()),
            }
        }
        if pool.len() > MOST_RECORDS {
            pool.sort_by(|a, b| a.age.total_cmp(&b.age));
            pool.truncate(MOST_RECORDS);
        }
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, temper: &Temper, seconds: f32) {
        self.alertness.advance(seconds);
        self.records.retain_mut(|record| {
            record.age += seconds;
            record.known_for += seconds;
            record.age < temper.span
        });
        self.choose_lead(temper);
    }

    /// Drops the records that are `over`, such as those of the dead. With the last foe goes the search.
    pub fn drop_records(&mut self, temper: &Temper, mut over: impl FnMut(&Record) -> bool) {
        let has_foe = |records: &[Record]| records.iter().any(|record| record.is_foe);
        let had_foe = has_foe(&self.records);
        self.records.retain(|record| !over(record));
        if had_foe && !has_foe(&self.records) {
            self.alertness.call_off_search();
        }
        self.choose_lead(temper);
    }

    /// Every record, the oldest acquaintance first.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The surest record that has yet to be looked into, give or take.
    pub fn lead(&self) -> Option<&Record> {
        (self.records.iter()).find(|record| record.inquiry == Inquiry::Lead)
    }

    /// A foe that is known for certain though the agent has not seen it, while it sees no other.
    pub fn unseen_foe(&self) -> Option<u64> {
        let is_seen = |record: &Record| !record.is_told && record.stimulus.sense == Sense::Sight;
        let mut foes = self.records.iter().filter(|record| record.is_certain_foe());
        let sees_one = foes.any(|record| is_seen(record) && record.age < FRESH + SAME_TIME);
        let lead = self
            .lead()
            .filter(|lead| lead.is_certain_foe() && !is_seen(lead) && !sees_one);
        lead?.stimulus.source
    }

    /// The lead has been looked into, and the next takes its place.
    pub fn dismiss_lead(&mut self, temper: &Temper) {
        for record in (self.records.iter_mut()).filter(|record| record.inquiry == Inquiry::Lead) {
            record.inquiry = Inquiry::Closed;
        }
        self.choose_lead(temper);
    }

    /// How roused the agent is.
    pub fn level(&self) -> AlertLevel {
        self.alertness.level()
    }

    /// Whether time changes nothing.
    pub fn is_at_rest(&self) -> bool {
        self.records.is_empty() && self.level() == AlertLevel::Calm
    }

    /// The records that beliefs should take in, the first time that they are asked for.
    pub fn take_evidence(&mut self) -> Vec<Record> {
        let take =
            |record: &mut Record| std::mem::take(&mut record.is_evidence).then(|| record.clone());
        self.records.iter_mut().filter_map(take).collect()
    }

    /// Gives each source a new id, for saving and loading. One that gets none loses its name.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        for record in &mut self.records {
            record.stimulus.source = record.stimulus.source.and_then(&mut new_id);
            record.is_foe &= record.stimulus.source.is_some();
        }
    }

    /// Whether it holds only what play could have left in it.
    pub fn is_sound(&self) -> bool {
        let is_sound = |Record { stimulus, age, .. }: &Record| {
            stimulus.position.is_finite()
                && (0.0..=1.0).contains(&stimulus.certainty)
                && *age >= 0.0
        };
        self.records.len() <= MOST_RECORDS && self.records.iter().all(is_sound)
    }

    fn index_of(&self, stimulus: &Stimulus) -> Option<usize> {
        (self.records.iter()).position(|record| record.stimulus.is_of_same_thing(stimulus))
    }

    fn file(&mut self, temper: &Temper, mut new: Record) -> bool {
        let certainty = new.stimulus.certainty;
        if !(certainty > 0.0 && new.stimulus.position.is_finite() && new.age <= temper.span) {
            return false;
        }
        if certainty < SUSPICIOUS {
            new.inquiry = Inquiry::Left;
        }
        self.alertness.rouse(temper, certainty, new.age);
        let is_news = match self.index_of(&new.stimulus) {
            Some(index) => self.records[index].renew(new),
            None => self.add(temper, new),
        };
        self.choose_lead(temper);
        is_news
    }

    fn add(&mut self, temper: &Temper, new: Record) -> bool {
        if self.records.len() >= MOST_RECORDS {
            let certainties = self.records.iter().map(|record| record.certainty(temper));
            let weakest = certainties.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            match weakest.filter(|&(_, certainty)| certainty < new.certainty(temper)) {
                Some((index, _)) => _ = self.records.remove(index),
                None => return false,
            }
        }
        self.records.push(new);
        true
    }

    fn choose_lead(&mut self, temper: &Temper) {
        let mut best: Option<(&mut Record, f32)> = None;
        for record in &mut self.records {
            let claim = match record.inquiry {
                Inquiry::Lead => record.certainty(temper) + LEAD_MARGIN,
                Inquiry::Open => record.certainty(temper),
                Inquiry::Left | Inquiry::Closed => continue,
            };
            record.inquiry = Inquiry::Open;
            if best.as_ref().is_none_or(|(_, best)| claim > *best) {
                best = Some((record, claim));
            }
        }
        if let Some((record, _)) = best {
            record.inquiry = Inquiry::Lead;
        }
    }
}

impl Record {
    /// Gives whether `new` is news.
    fn renew(&mut self, mut new: Self) -> bool {
        let [was_certain, is_certain] = [&*self, &new].map(|one| one.stimulus.certainty >= CERTAIN);
        let is_fresh = self.age - new.age < FRESH;
        if is_fresh && was_certain && !is_certain {
            return false;
        }
        let is_news = !is_fresh || is_certain && !was_certain;
        if !is_news {
            new.known_for = new.known_for.max(self.known_for);
        }
        new.is_evidence |= self.is_evidence && !is_certain;
        new.inquiry = match (self.inquiry, new.inquiry) {
            // What one is looking into already stays one's own business.
            (Inquiry::Lead | Inquiry::Open, Inquiry::Open | Inquiry::Left) => self.inquiry,
            (_, inquiry) => inquiry,
        };
        *self = new;
        is_news
    }
}

#[cfg(test)]
mod tests;
