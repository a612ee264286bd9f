//! Telling which of the things in a level a save speaks of, after the level has been edited.
//!
//! Each [`Rule`] is one kind of evidence, and they are tried strongest first. A rule pairs only
//! what it leaves no doubt about, since a wrong match is worse than none.

use foldhash::HashMap;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Metres within which two places are the same.
const SAME_PLACE: f32 = 0.05;
/// Metres that a room or a door may be nudged, and still be known by its place alone.
const NUDGE: f32 = 0.75;

/// What a node can be recognised by. Version 1 knew only its `path`, and at most its `class`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// From the node that was saved.
    pub path: String,
    /// From the root of the scene tree.
    pub root_path: String,
    /// Only things of one class are ever paired.
    pub class: String,
    /// A hash of what it is made from: its scene and script, or a part's settings. 0 if of nothing.
    pub make: u32,
    /// Where it is in its level or, for an NPC, where it started.
    pub place: Option<Vec3>,
    /// Whether it is a room or a door, whose place says more than its name.
    pub is_fixed: bool,
    /// The id of a node whose path was made up by the engine. Both hold only within one run.
    pub instance: Option<u64>,
    /// Its number among the siblings of its class and make, and how many those are.
    pub rank: Option<(usize, usize)>,
    /// Whether its parent is missing too, as when a piece of the level is streamed out.
    #[serde(skip)]
    pub is_orphan: bool,
}

impl Identity {
    /// Whether its path holds a name such as `@Door@7`, whose number differs between runs.
    pub fn is_unnamed(&self) -> bool {
        self.path.contains('@')
    }

    /// Whether it comes from a save of version 1.
    pub fn is_version_1(&self) -> bool {
        self.root_path.is_empty()
    }

    /// Whether `live` is this beyond doubt, whatever else there is.
    pub fn is_unchanged_in(&self, live: &Self) -> bool {
        self.path == live.path
            && match self.is_unnamed() {
                true => self.instance == live.instance,
                false => !self.is_fixed || self.is_within(SAME_PLACE, live),
            }
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn is_within(&self, metres: f32, other: &Self) -> bool {
        (self.place.zip(other.place)).is_some_and(|(here, there)| here.distance(there) <= metres)
    }
}

/// A reason to take a live thing for a saved one.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// It is of the same make, in the same place.
    Place,
    /// It has the same path from the saved node.
    Path,
    /// It has the same path from the root.
    RootPath,
    /// It is a room or a door in nearly the same place.
    Nudged,
    /// Nothing else has that name, or had it.
    Name,
    /// Nothing else is of that class, or was.
    Class,
    /// Those of one make are as many as they were, and are taken in order.
    MakeInOrder,
    /// The same for those that have no names.
    UnnamedMakeInOrder,
    /// The same for those that have no names, whatever their makes.
    UnnamedInOrder,
    /// Version 1 listed it in this place, and it has no name or is the only one left.
    ListedPlace,
}

/// For a node that a key, a sense or an order refers to, among all of its class.
pub const REFERENCES: &[Rule] = &[Rule::Place, Rule::Path, Rule::RootPath, Rule::Nudged];
/// For the doors of a level.
pub const DOORS: &[Rule] = &[
    Rule::Place,
    Rule::Path,
    Rule::RootPath,
    Rule::Nudged,
    Rule::Name,
    Rule::ListedPlace,
];
/// For the NPCs of a level.
pub const NPCS: &[Rule] = &[
    Rule::Place,
    Rule::RootPath,
    Rule::Name,
    Rule::UnnamedMakeInOrder,
];
/// For its graphs, shared boards, packs and crowds.
pub const SHARED: &[Rule] = &[
    Rule::RootPath,
    Rule::Name,
    Rule::Place,
    Rule::Class,
    Rule::UnnamedMakeInOrder,
];
/// For the parts of one NPC.
pub const PARTS: &[Rule] = &[
    Rule::Name,
    Rule::Place,
    Rule::Class,
    Rule::MakeInOrder,
    Rule::UnnamedInOrder,
];

/// For each of `saved`, its index in `live`.
pub fn pair(saved: &[Identity], live: &[Identity], rules: &[Rule]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        saved,
        live,
        pairs: vec![None; saved.len()],
        is_taken: vec![false; live.len()],
    };
    pairing.pair_unchanged();
    rules.iter().for_each(|&rule| pairing.apply(rule));
    pairing.pairs
}

struct Pairing<'a> {
    saved: &'a [Identity],
    live: &'a [Identity],
    pairs: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    fn pair_unchanged(&mut self) {
        let (saved, live) = (self.saved, self.live);
        let by_path: HashMap<_, _> = live.iter().map(|new| &new.path).zip(0..).collect();
        let namesake = |old: &Identity| {
            let index: usize = *by_path.get(&old.path)?;
            (live[index].class == old.class).then_some(index)
        };
        let shift = |old: &Identity| Some(live[namesake(old)?].place? - old.place?);
        // Rooms that have all moved by one room's width stand in each other's old places.
        let first_shift = saved.first().and_then(shift);
        let has_moved_as_one = saved.len() == live.len()
            && saved.iter().all(|old| {
                let shifts = shift(old).zip(first_shift).filter(|_| !old.is_unnamed());
                shifts.is_some_and(|(own, first)| own.distance(first) <= SAME_PLACE)
            });
        for (index, old) in saved.iter().enumerate() {
            if let Some(new) = namesake(old).filter(|&new| !self.is_taken[new])
                && (has_moved_as_one || old.is_unchanged_in(&live[new]))
            {
                self.join(index, new);
            }
        }
    }

    fn apply(&mut self, rule: Rule) {
        use Rule::{MakeInOrder, UnnamedInOrder, UnnamedMakeInOrder};
        let is_ordered = matches!(rule, MakeInOrder | UnnamedMakeInOrder | UnnamedInOrder);
        for old in 0..self.saved.len() {
            if self.pairs[old].is_some() {
                continue;
            }
            let free = (0..self.live.len()).filter(|&new| !self.is_taken[new]);
            let news: Vec<_> = free.filter(|&new| self.holds(rule, old, new)).collect();
            let Some(&first) = news.first().filter(|_| is_ordered || news.len() == 1) else {
                continue;
            };
            let olds = self.unpaired().filter(|&old| self.holds(rule, old, first));
            let olds: Vec<_> = olds.collect();
            if olds.len() == news.len() {
                (olds.into_iter().zip(news)).for_each(|(old, new)| self.join(old, new));
            }
        }
    }

    fn holds(&self, rule: Rule, old_index: usize, new_index: usize) -> bool {
        let (old, new) = (&self.saved[old_index], &self.live[new_index]);
        let is_alike = old.make == new.make || old.is_version_1();
        let are_unnamed = || old.is_unnamed() && new.is_unnamed();
        let is_alone = |is_such: &dyn Fn(&Identity) -> bool| {
            let count = |all: &[Identity]| all.iter().filter(|one| is_such(one)).count();
            count(self.saved) == 1 && count(self.live) == 1
        };
        old.class == new.class
            && match rule {
                Rule::Place => is_alike && old.is_within(SAME_PLACE, new),
                Rule::Path => old.path == new.path && !old.is_unnamed(),
                Rule::RootPath => old.root_path == new.root_path && !old.root_path.contains('@'),
                Rule::Nudged => old.is_fixed && old.is_within(NUDGE, new),
                Rule::Name => {
                    old.name() == new.name()
                        && !(old.is_orphan || old.name().contains('@'))
                        && is_alone(&|one| one.name() == old.name())
                }
                Rule::Class => is_alone(&|one| one.class == old.class),
                Rule::MakeInOrder => is_alike,
                Rule::UnnamedMakeInOrder => is_alike && are_unnamed(),
                Rule::UnnamedInOrder => are_unnamed(),
                Rule::ListedPlace => {
                    old.is_version_1()
                        && (old_index, self.saved.len()) == (new_index, self.live.len())
                        && (are_unnamed() || self.unpaired().count() == 1)
                }
            }
    }

    fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.saved.len()).filter(|&old| self.pairs[old].is_none())
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.pairs[old], self.is_taken[new]) = (Some(new), true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From words such as `Hall/Door=8`: a path, and a place along X or a part's make.
    fn things(words: &str, rules: &[Rule]) -> Vec<Identity> {
        let thing = |word: &str| {
            let (path, number) = word.split_once('=').unwrap();
            let number: f32 = number.parse().unwrap();
            Identity {
                path: path.into(),
                root_path: format!("/root/{path}"),
                make: if rules == PARTS { number as u32 } else { 0 },
                place: (rules != PARTS).then_some(Vec3::X * number),
                is_fixed: rules == DOORS,
                ..Identity::default()
            }
        };
        words.split(' ').map(thing).collect()
    }

    /// The live index of each saved thing, or `-`.
    fn shown(pairs: Vec<Option<usize>>) -> String {
        let show = |pair: Option<usize>| pair.map_or("-".to_owned(), |new| new.to_string());
        pairs.into_iter().map(show).collect()
    }

    fn check(rules: &[Rule], cases: &[(&str, &str, &str)]) {
        for &(saved, live, expected) in cases {
            let pairs = pair(&things(saved, rules), &things(live, rules), rules);
            assert_eq!(shown(pairs), expected, "{saved} -> {live}");
        }
    }

    #[test]
    fn doors_are_known_by_place_or_else_by_name() {
        check(
            DOORS,
            &[
                ("A=0 B=8", "C=8 A=0", "10"),
                ("A=0 B=8", "A=0 B=30", "01"),
                ("A=0 B=8", "A=0 Wing/B=30", "01"),
                ("A=0 B=8", "A=0 C=8.5", "01"),
                ("A=0 B=8", "A=0 C=30", "0-"),
                ("@D@1=0 @D@2=8", "@D@7=8 @D@8=0", "10"),
                ("D1=0 D2=8", "D1=-8 D2=0 D3=8", "12"),
                ("D1=0 D2=8 D3=16", "D1=0 D2=16", "0-1"),
                ("D1=0 D2=8 D3=16", "D1=8 D2=16 D3=24", "012"),
                ("X/Door=0 Y/Door=8", "Y/Door=8 Z/Door=16", "-0"),
            ],
        );
    }

    #[test]
    fn a_made_up_name_counts_only_in_its_own_run() {
        let [mut saved, mut live] = ["@D@1=0", "@D@1=8"].map(|word| things(word, DOORS));
        (saved[0].instance, live[0].instance) = (Some(1), Some(2));
        assert_eq!(pair(&saved, &live, DOORS), [None]);
        live[0].instance = Some(1);
        assert_eq!(pair(&saved, &live, DOORS), [Some(0)]);
    }

    #[test]
    fn npcs_are_known_by_name_or_else_by_where_they_started() {
        check(
            NPCS,
            &[
                ("Ann=0 Bob=8", "Ann=8 Bob=0", "01"),
                ("Ann=0 Bob=8", "Cat=8 Dan=3", "-0"),
                ("@N@1=0 @N@3=16", "@N@7=0 @N@8=8 @N@9=16", "02"),
                ("@N@1=1 @N@2=2", "@N@7=3 @N@8=4", "01"),
                ("@N@1=1 @N@2=2", "@N@7=3 @N@8=4 @N@9=5", "--"),
            ],
        );
    }

    #[test]
    fn parts_are_known_by_name_or_else_by_their_settings() {
        check(
            PARTS,
            &[
                ("Vitals=1", "Health=2", "0"),
                ("Head=1 Body=2", "Trunk=2 Skull=1", "10"),
                ("Head=1 Body=2", "Rig/Body=3 Rig/Head=4", "10"),
                ("Head=1 Body=2", "Tail=3 Body=2", "-1"),
                ("Vitals=1", "Shield=2 Health=1", "1"),
            ],
        );
    }

    #[test]
    fn version_1_doors_are_known_by_their_order() {
        for (saved, live, expected) in [
            ("@D@1=0 @D@2=0", "@D@2=0 @D@3=8", "01"),
            ("@D@1=0 @D@2=0", "@D@2=0 @D@3=8 @D@4=16", "--"),
            ("A=0 B=0", "A=0 C=8", "01"),
            ("A=0 B=0", "C=0 D=8", "--"),
        ] {
            let bare = |old: Identity| Identity {
                path: old.path,
                ..Identity::default()
            };
            let saved: Vec<_> = things(saved, DOORS).into_iter().map(bare).collect();
            let mut live = things(live, DOORS);
            live.iter_mut().for_each(|new| new.instance = Some(1));
            assert_eq!(shown(pair(&saved, &live, DOORS)), expected);
        }
    }
}
