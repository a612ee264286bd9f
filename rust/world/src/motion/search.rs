//! Feeling out the floor near a body, for a way that no navmesh knows of.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::path::{is_near_line, nearest_on, straighten};
use super::steering::shares_level;
use super::{Clearance, Drift, Obstacle};
use crate::bulk::Bulk;

/// Cells that are felt on one frame.
const CELLS_A_FRAME: usize = 40;
/// Where a cell is tried, in its own widths, so that a gap little wider than the body is found.
const TRIES: [Vec2; 5] = [
    Vec2::ZERO,
    Vec2::new(0.34, 0.17),
    Vec2::new(-0.34, -0.17),
    Vec2::new(-0.17, 0.34),
    Vec2::new(0.17, -0.34),
];
/// Metres of height that tell two cells in one place apart.
const LAYER: f32 = 0.4;

/// How far to look, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effort {
    /// Round a walker, who can otherwise be asked to make way.
    Glance = 240,
    /// Off the navmesh, all on one frame.
    Squeeze = 1000,
    Thorough = 1600,
    /// To the storey that a path only seems to lead to.
    Stairs = 8000,
}

/// What a search is for.
pub(super) trait SearchGoal {
    /// Whether the body may stop with its feet there.
    fn ends_at(&self, feet: Vec3) -> bool;

    /// About how many metres it is from there to such a place.
    fn estimate(&self, feet: Vec3) -> f32;
}

/// What is in the way, besides the level.
pub(super) struct Hindrances<'a> {
    pub bodies: Vec<Bulk>,
    pub obstacles: &'a [Obstacle],
    /// The body's own way, beside which it may always walk.
    pub own_way: &'a [Vec3],
}

pub(super) enum Outcome {
    /// It needs more frames.
    Pending,
    /// The waypoints, from where the body stood.
    Found(Vec<Vec3>),
    Exhausted,
}

#[derive(Clone, Debug)]
struct GridStep {
    cell: IVec2,
    /// Once it has been felt, where the body stands in it.
    feet: Vec3,
    /// Metres from the start.
    cost: f32,
    after: usize,
}

/// A search over a grid of half the body's radius, spread over frames.
#[derive(Clone, Debug)]
pub(super) struct Search {
    start: Bulk,
    steps: Vec<GridStep>,
    /// An estimate's bits, which sort as it does, and the index of a step.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    felt: HashSet<(IVec2, i32)>,
    pub effort: Effort,
}

impl Search {
    pub fn new(start: Bulk, effort: Effort) -> Self {
        let first = GridStep {
            cell: IVec2::ZERO,
            feet: start.feet,
            cost: 0.0,
            after: 0,
        };
        Self {
            start,
            steps: vec![first],
            open: BinaryHeap::from([Reverse((0, 0))]),
            felt: HashSet::default(),
            effort,
        }
    }

    pub fn carry(&mut self, drift: &Drift) {
        let shift = drift.carry(self.start.feet) - self.start.feet;
        self.start.feet += shift;
        self.steps.iter_mut().for_each(|step| step.feet += shift);
    }

    /// Does one frame's share.
    pub fn advance(
        &mut self,
        goal: &dyn SearchGoal,
        hindrances: &Hindrances,
        level: &mut dyn Clearance,
    ) -> Outcome {
        let until = self.felt.len() + CELLS_A_FRAME;
        while self.felt.len() < until {
            let Some(Reverse((_, index))) = self
                .open
                .pop()
                .filter(|_| self.felt.len() < self.effort as usize)
            else {
                return Outcome::Exhausted;
            };
            if !self.felt.insert(self.key_of(&self.steps[index])) {
                continue;
            }
            if index > 0 {
                let Some(feet) = self.feel(&self.steps[index], hindrances, level) else {
                    continue;
                };
                self.steps[index].feet = feet;
                if goal.ends_at(feet) {
                    return Outcome::Found(self.way_to(index, level));
                }
            }
            self.spread(index, goal);
        }
        Outcome::Pending
    }

    fn cell_width(&self) -> f32 {
        (self.start.radius / 2.0).max(0.1)
    }

    /// The side of a stair is a wall from the floor and not from the stair, so the height counts.
    fn key_of(&self, step: &GridStep) -> (IVec2, i32) {
        (
            step.cell,
            ((step.feet.y - self.start.feet.y) / LAYER).round() as i32,
        )
    }

    fn spread(&mut self, index: usize, goal: &dyn SearchGoal) {
        let from = self.steps[index].clone();
        for offset in (0..9)
            .filter(|&number| number != 4)
            .map(|number| IVec2::new(number % 3, number / 3) - 1)
        {
            let cell = from.cell + offset;
            let place = self.start.feet.xz() + cell.as_vec2() * self.cell_width();
            let step = GridStep {
                cell,
                feet: Vec3::new(place.x, from.feet.y, place.y),
                cost: from.cost + offset.as_vec2().length() * self.cell_width(),
                after: index,
            };
            if !self.felt.contains(&self.key_of(&step)) {
                let estimate = step.cost + goal.estimate(step.feet);
                self.open
                    .push(Reverse((estimate.to_bits(), self.steps.len())));
                self.steps.push(step);
            }
        }
    }

    fn feel(
        &self,
        step: &GridStep,
        hindrances: &Hindrances,
        level: &mut dyn Clearance,
    ) -> Option<Vec3> {
        let from = self.steps[step.after].feet;
        let mut tries = TRIES
            .iter()
            .map(|&offset| step.feet + Vec3::new(offset.x, 0.0, offset.y) * self.cell_width())
            .filter(|&point| self.is_free(point, hindrances));
        let knee = level.knee_height();
        let feet = tries.find_map(|point| {
            level
                .stand(point)
                .filter(|feet| (feet.y - from.y).abs() <= knee)
        })?;
        let heeds_heights = self.effort != Effort::Stairs;
        // One who starts off the navmesh may have to pass more gaps in it to get back to his way.
        let mut may_go = |from| level.keeps_to_navmesh(from, feet, heeds_heights);
        (is_near_line(hindrances.own_way, feet, self.start.radius)
            || (may_go(from) || may_go(self.start.feet)) && level.keeps_to_room(from, feet))
        .then_some(feet)
    }

    /// What the body is already too near to, it may leave, but not near further.
    fn is_free(&self, feet: Vec3, hindrances: &Hindrances) -> bool {
        let moved = Bulk { feet, ..self.start };
        let keeps_off = |gap: f32, at_start: f32| gap >= at_start.min(0.03);
        let clears_body = |body: &Bulk| {
            !shares_level(&moved, body)
                || keeps_off(moved.level_gap(body), self.start.level_gap(body))
        };
        let clears_obstacle = |obstacle: &Obstacle| {
            let gap = |bulk| obstacle.gap(bulk).map_or(f32::INFINITY, |(gap, _)| gap);
            keeps_off(gap(&moved), gap(&self.start))
        };
        hindrances.bodies.iter().all(clears_body)
            && hindrances.obstacles.iter().all(clears_obstacle)
    }

    fn way_to(&self, last: usize, level: &mut dyn Clearance) -> Vec<Vec3> {
        let back = std::iter::successors(Some(last), |&index| {
            (index > 0).then(|| self.steps[index].after)
        });
        let mut cells: Vec<Vec3> = back.map(|index| self.steps[index].feet).collect();
        cells.reverse();
        let corners = straighten(&cells, self.cell_width() * 0.6, |_| false);
        let mut way = vec![cells[0]];
        // A short cut is taken only where the body fits all along it.
        for run in cells[1..].split_inclusive(|cell| corners.contains(cell)) {
            let (from, to) = (way[way.len() - 1], run[run.len() - 1]);
            let is_free = run.iter().all(|&cell| {
                level
                    .stand(nearest_on(from, to, cell).with_y(cell.y))
                    .is_some()
            });
            way.extend(if is_free { &run[run.len() - 1..] } else { run });
        }
        way
    }
}
