//! The ground between the cuts: joining what is too small, parting storeys, and telling rooms from
//! the outside and from the tops and insides of things.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;

use super::columns::CELL;
use super::cuts::{Cut, Cuts};
use super::ground::{Ground, NONE, SIDES};
use super::probe::Evidence;
use crate::rooms::RoomGraph;

/// Metres between two storeys, at the least.
const STOREY: f32 = 1.9;
/// Square metres of level floor that make a storey.
const LEAST_STOREY: f32 = 2.5;
/// Square metres in the largest balcony or porch.
const LARGEST_BALCONY: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Room,
    Outside,
    /// A roof, the top of a table, the inside of a wall: nothing leads there.
    Isolated,
}

pub(super) struct Regions {
    /// For each square.
    pub of_square: Vec<u32>,
    pub kinds: Vec<Kind>,
    /// For each square, whether a marked room has it.
    pub is_marked: Vec<bool>,
    /// The cuts that should get a door.
    pub doorways: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    squares: u32,
    roofed: u32,
    seeing_backs: u32,
    buried: u32,
    /// Sides of its squares at a wall.
    walls: u32,
    /// Sides at a drop, or at the edge of the level.
    open: u32,
    /// Sides at something low.
    low: u32,
    has_way_in: bool,
    /// Whether one of those has a lintel, or is marked.
    has_door: bool,
}

impl Tally {
    fn area(&self) -> f32 {
        self.squares as f32 * CELL * CELL
    }

    fn is_roofed(&self) -> bool {
        self.roofed * 2 > self.squares
    }

    /// In a level that is mirrored, and so inside out, the rooms are what seems buried.
    fn is_in_a_solid(&self) -> bool {
        self.buried * 2 > self.squares && !self.has_door
    }

    fn is_enclosed(&self) -> bool {
        self.open * 4 < self.walls + self.low
    }
}

impl Regions {
    pub fn of(ground: &Ground, cuts: &Cuts, marked: &RoomGraph) -> Self {
        let (mut labels, count) = ground.groups(|_, next| cuts.of_square[next] == NONE);
        let (merged, kept) = merge_small(ground, cuts, &labels, count);
        labels
            .iter_mut()
            .filter(|label| **label != NONE)
            .for_each(|label| *label = merged[*label as usize]);
        fill_cuts(ground, cuts, &mut labels);
        let mut tallies = tally(ground, &labels, count);
        for (cut, pair) in kept
            .iter()
            .filter(|(cut, _)| cuts.all[*cut].evidence != Evidence::Crack)
        {
            for side in pair {
                let tally = &mut tallies[*side as usize];
                tally.has_way_in = true;
                tally.has_door |= cuts.all[*cut].evidence >= Evidence::Lintel;
            }
        }
        let kinds = classify(&tallies);
        let has_room = |pair: &[u32; 2]| {
            pair.iter().any(|side| kinds[*side as usize] == Kind::Room)
                && pair
                    .iter()
                    .all(|side| kinds[*side as usize] != Kind::Isolated)
        };
        let doorways = kept
            .iter()
            .filter(|(cut, pair)| cuts.all[*cut].evidence.is_doorway() && has_room(pair));
        let doorways = doorways.map(|(cut, _)| *cut).collect();
        let is_marked = (0..labels.len())
            .map(|square| {
                !marked.rooms().is_empty()
                    && marked.has_floor_at(ground.position(square) + Vec3::Y * 0.05)
            })
            .collect();
        let mut regions = Self {
            of_square: labels,
            kinds,
            is_marked,
            doorways,
        };
        regions.part_storeys(ground);
        regions
    }

    pub fn kind(&self, square: usize) -> Kind {
        self.kinds
            .get(self.of_square[square] as usize)
            .copied()
            .unwrap_or(Kind::Isolated)
    }

    /// Makes rooms of the isolated ground that `links` between squares join to a room. Left to the
    /// outside, a balcony would seem to be a way in from the garden.
    pub fn annex(&mut self, links: impl Iterator<Item = [usize; 2]>) {
        let mut beyond = BTreeMap::<usize, Vec<usize>>::new();
        for ends in links.map(|ends| ends.map(|end| self.of_square[end])) {
            if !ends.contains(&NONE) {
                let [one, other] = ends.map(|end| end as usize);
                beyond.entry(one).or_default().push(other);
                beyond.entry(other).or_default().push(one);
            }
        }
        let rooms = beyond
            .keys()
            .filter(|region| self.kinds[**region] == Kind::Room);
        let mut pending: Vec<_> = rooms.copied().collect();
        while let Some(room) = pending.pop() {
            for &next in &beyond[&room] {
                if self.kinds[next] == Kind::Isolated {
                    self.kinds[next] = Kind::Room;
                    pending.push(next);
                }
            }
        }
    }

    /// A hall and its landings become a room each. Stairs go with the storey that they rise from.
    fn part_storeys(&mut self, ground: &Ground) {
        let mut heights = vec![BTreeMap::<i32, u32>::new(); self.kinds.len()];
        for (index, square) in ground
            .squares
            .iter()
            .enumerate()
            .filter(|(index, _)| self.kind(*index) == Kind::Room)
        {
            *heights[self.of_square[index] as usize]
                .entry((square.span.floor * 20.0).round() as i32)
                .or_default() += 1;
        }
        let mut storeys = Vec::new();
        for heights in heights {
            let mut flats: Vec<_> = heights
                .into_iter()
                .filter(|(_, count)| *count as f32 * CELL * CELL >= LEAST_STOREY)
                .collect();
            flats.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            let mut levels: Vec<f32> = Vec::new();
            for level in flats.into_iter().map(|(height, _)| height as f32 / 20.0) {
                if levels.iter().all(|other| (other - level).abs() >= STOREY) {
                    levels.push(level);
                }
            }
            levels.sort_by(f32::total_cmp);
            let upper = levels.into_iter().skip(1).map(|level| {
                self.kinds.push(Kind::Room);
                (level, self.kinds.len() as u32 - 1)
            });
            storeys.push(upper.collect::<Vec<_>>());
        }
        for (square, label) in ground
            .squares
            .iter()
            .zip(&mut self.of_square)
            .filter(|(_, label)| **label != NONE)
        {
            let storey = storeys[*label as usize]
                .iter()
                .rfind(|(level, _)| square.span.floor > level - 0.1);
            *label = storey.map_or(*label, |(_, own)| *own);
        }
    }
}

/// Square metres that a region needs for `cut` to stand. A dead end needs more behind a mere mouth.
fn least_area(cut: &Cut, has_other_way: bool) -> f32 {
    let square = cut.doorway.width.powi(2);
    match cut.evidence {
        Evidence::Marked => 0.0,
        Evidence::Lintel => 0.8,
        Evidence::Crack => 2.0,
        Evidence::Corner | Evidence::Bare => (1.5 * square).max(2.0),
        Evidence::Mouth if has_other_way => (1.4 * square).max(2.5),
        Evidence::Mouth => (4.0 * square).max(6.0),
    }
}

/// Takes out cuts, the least sure first, until each has enough on both sides. Gives what each region
/// has become part of, and the cuts that are left with their two sides.
fn merge_small(
    ground: &Ground,
    cuts: &Cuts,
    labels: &[u32],
    count: usize,
) -> (Vec<u32>, Vec<(usize, [u32; 2])>) {
    let mut areas = vec![0.0; count];
    labels
        .iter()
        .filter(|label| **label != NONE)
        .for_each(|label| areas[*label as usize] += CELL * CELL);
    let mut sides: Vec<_> = (cuts.all.iter().enumerate())
        .filter_map(|(index, cut)| Some((index, sides_of(ground, cut, labels)?)))
        .collect();
    sides.sort_by(|(a, _), (b, _)| {
        let (a, b) = (&cuts.all[*a], &cuts.all[*b]);
        a.evidence
            .cmp(&b.evidence)
            .then(b.doorway.width.total_cmp(&a.doorway.width))
    });
    let mut ways = vec![0u32; count];
    let passable = sides
        .iter()
        .filter(|(cut, _)| cuts.all[*cut].evidence != Evidence::Crack);
    passable
        .flat_map(|(_, pair)| *pair)
        .for_each(|side| ways[side as usize] += 1);
    let mut parents: Vec<u32> = (0..count as u32).collect();
    let root = |parents: &[u32], label: u32| {
        let up = |label: &u32| Some(parents[*label as usize]).filter(|parent| parent != label);
        std::iter::successors(Some(label), up)
            .last()
            .unwrap_or(label) as usize
    };
    for (cut, pair) in &sides {
        let [one, other] = pair.map(|side| root(&parents, side));
        let is_small = |side: usize| areas[side] < least_area(&cuts.all[*cut], ways[side] > 1);
        if one != other && (is_small(one) || is_small(other)) {
            let (small, large) = if areas[one] < areas[other] {
                (one, other)
            } else {
                (other, one)
            };
            parents[small] = large as u32;
            areas[large] += areas[small];
            ways[large] = (ways[large] + ways[small]).saturating_sub(2);
        }
    }
    let merged: Vec<_> = (0..count as u32)
        .map(|label| root(&parents, label) as u32)
        .collect();
    sides
        .iter_mut()
        .for_each(|(_, pair)| *pair = pair.map(|side| merged[side as usize]));
    sides.retain(|(_, [one, other])| one != other);
    sides.sort_unstable();
    (merged, sides)
}

/// The region that most of `cut` has in front, and behind.
fn sides_of(ground: &Ground, cut: &Cut, labels: &[u32]) -> Option<[u32; 2]> {
    let beside: BTreeSet<_> = cut
        .squares
        .iter()
        .flat_map(|square| ground.squares[*square].neighbours())
        .collect();
    let side = |is_front: bool| {
        let mut votes = BTreeMap::<u32, u32>::new();
        let is_there = |square: &&usize| {
            labels[**square] != NONE
                && (cut.doorway.depth_of(ground.position(**square)) > 0.0) == is_front
        };
        beside
            .iter()
            .filter(is_there)
            .for_each(|square| *votes.entry(labels[*square]).or_default() += 1);
        votes
            .into_iter()
            .max_by_key(|(_, votes)| *votes)
            .map(|(label, _)| label)
    };
    Some([side(true)?, side(false)?])
}

/// Gives the squares of the cuts to the nearest region.
fn fill_cuts(ground: &Ground, cuts: &Cuts, labels: &mut [u32]) {
    let beside = cuts
        .all
        .iter()
        .flat_map(|cut| &cut.squares)
        .flat_map(|square| ground.squares[*square].neighbours());
    let mut pending: VecDeque<_> = beside.filter(|square| labels[*square] != NONE).collect();
    while let Some(square) = pending.pop_front() {
        for next in ground.squares[square].neighbours() {
            if labels[next] == NONE {
                labels[next] = labels[square];
                pending.push_back(next);
            }
        }
    }
}

fn tally(ground: &Ground, labels: &[u32], count: usize) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); count];
    for (square, label) in ground
        .squares
        .iter()
        .zip(labels)
        .filter(|(_, label)| **label != NONE)
    {
        let tally = &mut tallies[*label as usize];
        tally.squares += 1;
        tally.roofed += u32::from(square.is_roofed());
        tally.seeing_backs += u32::from(square.is_roofed() && square.span.sees_back);
        tally.buried += u32::from(square.span.is_buried);
        for side in (0..4).filter(|side| square.next[*side] == NONE) {
            let at = square.at + SIDES[side];
            let beside = ground.columns.span_at(at, square.span.floor + 0.05);
            if ground.has_wall(square, side) {
                tally.walls += 1;
            } else if ground.columns.index(at).is_none()
                || beside.is_some_and(|span| span.floor < square.span.floor - 0.1)
            {
                tally.open += 1;
            } else {
                tally.low += 1;
            }
        }
    }
    tallies
}

fn classify(tallies: &[Tally]) -> Vec<Kind> {
    let is_indoors =
        |tally: &&Tally| tally.is_roofed() && tally.has_way_in && !tally.is_in_a_solid();
    let is_open_air = |tally: &&Tally| !tally.is_roofed() && tally.has_way_in;
    let has_roofs =
        tallies.iter().filter(is_indoors).count() > tallies.iter().filter(is_open_air).count();
    let largest_open_air = tallies
        .iter()
        .filter(is_open_air)
        .map(|tally| tally.squares)
        .max();
    let largest = tallies.iter().map(|tally| tally.squares).max();
    let kind = |tally: &Tally| {
        let is_yard = !tally.is_enclosed() || has_roofs && Some(tally.squares) == largest_open_air;
        let is_walled_in = tally.walls > 2 * (tally.open + tally.low)
            || tally.is_enclosed() && tally.walls > tally.low;
        if tally.is_in_a_solid() {
            Kind::Isolated
        } else if tally.has_way_in {
            let is_outside = !tally.is_roofed() && is_yard && tally.area() > LARGEST_BALCONY;
            if is_outside {
                Kind::Outside
            } else {
                Kind::Room
            }
        } else if tally.area() >= 2.0
            && is_walled_in
            && tally.seeing_backs * 2 < tally.squares
            && (tally.is_roofed() || !has_roofs)
        {
            Kind::Room
        } else if Some(tally.squares) == largest && tally.seeing_backs == 0 {
            Kind::Outside
        } else {
            Kind::Isolated
        }
    };
    tallies.iter().map(kind).collect()
}
