//! The recent past of an agent, in bounded memory.

use std::collections::VecDeque;

use prowl_save::{DecodeError, envelope};
use prowl_tree::blackboard::Text;
use serde::{Deserialize, Serialize};

use super::moment::Entry;
use super::{Moment, Switch};

const TAG: &[u8; 4] = b"PTRC";
const VERSION: u16 = 1;

/// Seconds of the past that are kept.
const KEPT_SECONDS: f64 = 300.0;
/// Bytes that the past may take. An agent that fills them has a shorter past.
pub(super) const KEPT_BYTES: usize = 64 << 20;
/// Entries between the moments that are stored whole, which bounds the cost of a seek.
const CHAPTER_LENGTH: usize = 2048;

/// The rows of bars: the branch, then the action.
pub const LANES: usize = 2;

/// The number of entries that come before a point. Copies of a timeline agree on it.
pub type Position = u64;

/// A stretch of time for which one thing ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// What ran.
    pub title: Text,
    /// In seconds.
    pub from: f64,
    /// In seconds.
    pub to: f64,
    node: u32,
}

#[derive(Clone, Default)]
struct Chapter {
    start: Position,
    opening: Moment,
    entries: Vec<Entry>,
    weight: usize,
}

/// A file, or one message of a stream.
#[derive(Serialize, Deserialize)]
struct Excerpt {
    start: Position,
    /// Left out when the reader has everything before `start`.
    opening: Option<Moment>,
    entries: Vec<Entry>,
}

/// What an agent did in the last five minutes.
#[derive(Clone)]
pub struct Timeline {
    /// Never empty.
    chapters: VecDeque<Chapter>,
    head: Moment,
    end: Position,
    weight: usize,
    switches: VecDeque<(Position, f64, Switch)>,
    lanes: [VecDeque<Bar>; LANES],
}

impl Default for Timeline {
    fn default() -> Self {
        Self::starting(0, Moment::default())
    }
}

impl Timeline {
    fn starting(start: Position, opening: Moment) -> Self {
        Self {
            head: opening.clone(),
            chapters: [Chapter {
                start,
                opening,
                ..Chapter::default()
            }]
            .into(),
            end: start,
            weight: 0,
            switches: VecDeque::new(),
            lanes: Default::default(),
        }
    }

    /// The oldest position that is still kept.
    pub fn start(&self) -> Position {
        self.chapters[0].start
    }

    /// The newest position.
    pub fn end(&self) -> Position {
        self.end
    }

    /// The time, in seconds, from which it shows a tree.
    pub fn start_time(&self) -> f64 {
        let first = &self.chapters[0];
        match first.entries.first() {
            Some(Entry::Time(time)) if first.start == 0 => *time,
            _ => first.opening.time,
        }
    }

    /// The newest moment.
    pub fn head(&self) -> &Moment {
        &self.head
    }

    /// Roughly, the bytes that it takes.
    pub fn weight(&self) -> usize {
        self.weight
            + self
                .lanes
                .iter()
                .map(|lane| lane.len() * 2 * size_of::<Bar>())
                .sum::<usize>()
    }

    /// The moment at `position`, or the nearest one that is kept.
    pub fn moment_at(&self, position: Position) -> Moment {
        if position >= self.end {
            return self.head.clone();
        }
        let chapter = &self.chapters[self.chapter_of(position)];
        let mut moment = chapter.opening.clone();
        for entry in &chapter.entries[..position.saturating_sub(chapter.start) as usize] {
            moment.apply(entry);
        }
        moment
    }

    /// The position after everything that had happened by `time`.
    pub fn position_at(&self, time: f64) -> Position {
        let time = time.max(self.start_time());
        let chapter = self
            .chapters
            .partition_point(|chapter| chapter.opening.time <= time);
        self.entries_from(self.chapters[chapter.saturating_sub(1)].start)
            .find(|(_, entry)| matches!(entry, Entry::Time(later) if *later > time))
            .map_or(self.end, |(after, _)| after - 1)
    }

    /// The position after the first entry or exit of a node that follows `position`.
    pub fn step_after(&self, position: Position) -> Option<Position> {
        let mut later = self.entries_from(position);
        later
            .find(|(_, entry)| matches!(entry, Entry::Step(..)))
            .map(|(after, _)| after)
    }

    /// The position after the last entry or exit of a node that ends before `position`.
    pub fn step_before(&self, position: Position) -> Option<Position> {
        let chapters = self.chapters.range(..=self.chapter_of(position)).rev();
        chapters
            .flat_map(|chapter| numbered(chapter).rev())
            .find(|(after, entry)| *after < position && matches!(entry, Entry::Step(..)))
            .map(|(after, _)| after)
    }

    /// The node that entered or exited just before `position`, if one did.
    pub fn step_at(&self, position: Position) -> Option<u32> {
        match self.entries_from(position.checked_sub(1)?).next()? {
            (after, Entry::Step(node, ..)) if after == position => Some(*node),
            _ => None,
        }
    }

    /// The changes of behaviour, oldest first, each with the position after it and its time.
    pub fn switches(&self) -> &VecDeque<(Position, f64, Switch)> {
        &self.switches
    }

    /// The bars of one of the [`LANES`] that lie between two times, oldest first.
    pub fn bars(&self, lane: usize, from: f64, to: f64) -> impl Iterator<Item = &Bar> {
        let bars = &self.lanes[lane];
        let first = bars.partition_point(|bar| bar.to < from);
        bars.range(first..).take_while(move |bar| bar.from <= to)
    }

    /// Everything, as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.excerpt(None, usize::MAX)
    }

    /// The next message for a copy that ends at `known`. It stops after about `most_bytes`.
    pub fn excerpt(&self, known: Option<Position>, most_bytes: usize) -> Vec<u8> {
        let known = known.filter(|known| (self.start()..=self.end).contains(known));
        let start = known.unwrap_or(self.start());
        let mut room = most_bytes;
        let entries = self
            .entries_from(start)
            .map(|(_, entry)| entry)
            .take_while(|entry| {
                let had_room = room > 0;
                room = room.saturating_sub(entry.weight());
                had_room
            });
        let excerpt = Excerpt {
            start,
            opening: known.is_none().then(|| self.chapters[0].opening.clone()),
            entries: entries.cloned().collect(),
        };
        let content = postcard::to_stdvec(&excerpt).unwrap_or_default();
        envelope::wrap(TAG, VERSION, &content)
    }

    /// Opens what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut timeline = Self::default();
        timeline.absorb(bytes).map(|()| timeline)
    }

    /// Takes in what [`excerpt`](Self::excerpt) gave. Damaged bytes change nothing.
    pub fn absorb(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let Excerpt {
            start,
            opening,
            entries,
        } = match envelope::unwrap(TAG, bytes)? {
            (VERSION, content) => postcard::from_bytes(content).or(Err(DecodeError::Damaged))?,
            (version, _) => return Err(DecodeError::UnknownVersion(version)),
        };
        let mut trial = opening.clone().unwrap_or_else(|| self.head.clone());
        let fits = (opening.is_some() || start == self.end)
            && start < Position::MAX / 4
            && trial.is_valid()
            && entries.iter().all(|entry| trial.apply(entry).is_some());
        if !fits {
            return Err(DecodeError::Damaged);
        }
        if let Some(opening) = opening {
            *self = Self::starting(start, opening);
        }
        entries.into_iter().for_each(|entry| self.push(entry));
        Ok(())
    }

    /// The entries after `position`, each with the position after it.
    pub(super) fn entries_from(
        &self,
        position: Position,
    ) -> impl Iterator<Item = (Position, &Entry)> {
        self.chapters
            .range(self.chapter_of(position)..)
            .flat_map(move |chapter| {
                numbered(chapter).skip(position.saturating_sub(chapter.start) as usize)
            })
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let mut weight = entry.weight();
        let is_full = |chapter: &Chapter| {
            chapter.entries.len() >= CHAPTER_LENGTH || chapter.weight > KEPT_BYTES / 8
        };
        if self.chapters.back().is_some_and(is_full) {
            weight += self.head.weight();
            let (start, opening) = (self.end, self.head.clone());
            self.chapters.push_back(Chapter {
                start,
                opening,
                ..Chapter::default()
            });
            self.forget();
        }
        self.end += 1;
        match &entry {
            Entry::Time(time) => self.extend_bars(*time),
            Entry::Switch(switch) => {
                self.switches
                    .push_back((self.end, self.head.time, (**switch).clone()))
            }
            _ => {}
        }
        self.head.apply(&entry);
        self.weight += weight;
        if let Some(chapter) = self.chapters.back_mut() {
            chapter.weight += weight;
            chapter.entries.push(entry);
        }
    }

    fn chapter_of(&self, position: Position) -> usize {
        self.chapters
            .partition_point(|chapter| chapter.start <= position)
            .saturating_sub(1)
    }

    fn extend_bars(&mut self, to: f64) {
        let (outline, from) = (&self.head.outline, self.head.time);
        let Some(action) = self.head.action() else {
            return;
        };
        let branch = outline
            .lineage(action)
            .filter(|id| outline.is_branch(*id))
            .last();
        for (lane, node) in [branch.unwrap_or(0), action].into_iter().enumerate() {
            let since = self.head.marks[node as usize].since;
            match self.lanes[lane].back_mut() {
                Some(bar) if bar.node == node && bar.to == from && since <= bar.from => bar.to = to,
                _ => {
                    let title = outline.branch_title(node).into();
                    self.lanes[lane].push_back(Bar {
                        title,
                        from,
                        to,
                        node,
                    });
                }
            }
        }
    }

    fn forget(&mut self) {
        while let Some(second) = self.chapters.get(1)
            && (self.weight() > KEPT_BYTES || second.opening.time < self.head.time - KEPT_SECONDS)
        {
            let (start, time) = (second.start, second.opening.time);
            self.weight -= self
                .chapters
                .pop_front()
                .map_or(0, |chapter| chapter.weight);
            self.switches
                .drain(..self.switches.partition_point(|(after, ..)| *after <= start));
            for lane in &mut self.lanes {
                lane.drain(..lane.partition_point(|bar| bar.to <= time));
            }
        }
    }
}

fn numbered(chapter: &Chapter) -> impl DoubleEndedIterator<Item = (Position, &Entry)> {
    let entries = chapter.entries.iter().enumerate();
    entries.map(|(index, entry)| (chapter.start + index as u64 + 1, entry))
}
