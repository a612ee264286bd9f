//! Looking ahead: the order of visits that, on average, finds the target soonest.
//!
//! A few greedy orders are each improved by moving and reversing runs of visits.

use std::ops::Range;

/// How many first visits are tried.
const OPENINGS: usize = 4;
/// How often an order is gone over.
const MOST_PASSES: usize = 3;
/// The most visits that are moved together.
const LONGEST_RUN: usize = 3;
/// The share of an order's cost that a change must get below.
const CLEARLY_BETTER: f32 = 0.9999;
/// Metres that a visit may add to the way to another, and still lie on it.
const ASIDE: f32 = 0.6;
/// The share of a later visit's chance below which one on the way is no reason to stop.
const SLIGHT: f32 = 0.3;

/// The way from a stop to a visit.
#[derive(Clone, Copy, Debug)]
pub(super) struct TourLeg {
    pub metres: f32,
    /// The stop at which it ends.
    pub to: usize,
}

/// Visits that are to be put in order. The hunter is at stop 0.
#[derive(Clone, Debug)]
pub(super) struct Tour {
    /// For each stop, a leg to each visit.
    pub legs: Vec<TourLeg>,
    /// The probability that each visit clears.
    pub chances: Vec<f32>,
    /// Their sum, with that of the visits that are left for later.
    pub whole: f32,
}

/// How things stand after some visits.
#[derive(Clone, Copy)]
struct TourState {
    stop: usize,
    metres: f32,
    /// The probability that the target is still to be found.
    left: f32,
    /// The metres that he can expect to have walked before finding it.
    cost: f32,
}

/// An order, with how things stand before each of its visits and after the last.
struct TimedOrder<'a> {
    tour: &'a Tour,
    order: Vec<usize>,
    steps: Vec<TourState>,
}

/// What is done to a run of visits.
#[derive(Clone, Copy)]
enum Reorder {
    Reverse,
    /// So many go from its front to its back.
    Rotate(usize),
}

impl Tour {
    /// The first visit of the best order, but for slight ones that lie on the way to a likelier.
    pub fn first_aim(&self) -> Option<usize> {
        let TimedOrder { order, steps, .. } = TimedOrder::new(self, self.best_order());
        let is_on_the_way = |&(index, &visit): &(usize, &usize)| {
            steps[index + 1].metres <= self.leg(steps[0], visit).metres + index as f32 * ASIDE
        };
        let run = order.iter().enumerate().take_while(is_on_the_way);
        let highest = run
            .map(|(_, &visit)| self.chances[visit])
            .fold(0.0, f32::max);
        (order.iter().copied()).find(|&visit| self.chances[visit] >= highest * SLIGHT)
    }

    fn best_order(&self) -> Vec<usize> {
        let start = self.start();
        let mut openings: Vec<usize> = (0..self.chances.len()).collect();
        openings.sort_by(|&a, &b| self.promise(start, b).total_cmp(&self.promise(start, a)));
        (openings.into_iter().take(OPENINGS))
            .map(|first| TimedOrder::new(self, self.greedy_order(first)).improved())
            .min_by(|a, b| a.cost().total_cmp(&b.cost()))
            .map_or(Vec::new(), |walk| walk.order)
    }

    fn start(&self) -> TourState {
        TourState {
            stop: 0,
            metres: 0.0,
            left: self.whole,
            cost: 0.0,
        }
    }

    fn leg(&self, at: TourState, visit: usize) -> TourLeg {
        self.legs[at.stop * self.chances.len() + visit]
    }

    fn promise(&self, at: TourState, visit: usize) -> f32 {
        self.chances[visit] / (self.leg(at, visit).metres + 1.0)
    }

    fn after(&self, at: TourState, visit: usize) -> TourState {
        let leg = self.leg(at, visit);
        TourState {
            stop: leg.to,
            metres: at.metres + leg.metres,
            left: at.left - self.chances[visit],
            cost: at.cost + at.left * leg.metres,
        }
    }

    fn greedy_order(&self, first: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.chances.len()).collect();
        order.swap(0, first);
        let mut at = self.start();
        for next in 1..order.len() {
            at = self.after(at, order[next - 1]);
            let promise = |&index: &usize| self.promise(at, order[index]);
            let best = (next..order.len()).max_by(|a, b| promise(a).total_cmp(&promise(b)));
            order.swap(next, best.unwrap_or(next));
        }
        order
    }
}

impl<'a> TimedOrder<'a> {
    fn new(tour: &'a Tour, order: Vec<usize>) -> Self {
        let mut steps = vec![tour.start()];
        for (index, &visit) in order.iter().enumerate() {
            steps.push(tour.after(steps[index], visit));
        }
        Self { tour, order, steps }
    }

    fn cost(&self) -> f32 {
        self.steps[self.order.len()].cost
    }

    fn improved(mut self) -> Self {
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            for first in 0..self.order.len() {
                let Some((end, change)) = self.best_change_from(first) else {
                    continue;
                };
                match change {
                    Reorder::Reverse => self.order[first..end].reverse(),
                    Reorder::Rotate(count) => self.order[first..end].rotate_left(count),
                }
                (self, has_changed) = (Self::new(self.tour, self.order), true);
            }
            if !has_changed {
                break;
            }
        }
        self
    }

    /// The best change to a run that starts at `first`, and that run's end.
    fn best_change_from(&self, first: usize) -> Option<(usize, Reorder)> {
        let (count, start) = (self.order.len(), self.steps[first]);
        let (mut least, mut best) = (self.cost() * CLEARLY_BETTER, None);
        for end in first + 2..=count {
            let mut consider = |at: TourState, change| {
                let cost = self.follow(at, end..count).cost;
                if cost < least {
                    (least, best) = (cost, Some((end, change)));
                }
            };
            let backwards = self.order[first..end].iter().rev();
            consider(
                backwards.fold(start, |at, &visit| self.tour.after(at, visit)),
                Reorder::Reverse,
            );
            for middle in (first + 1..end).filter(|at| (at - first).min(end - at) <= LONGEST_RUN) {
                let at = self.follow(start, middle..end);
                consider(
                    self.follow(at, first..middle),
                    Reorder::Rotate(middle - first),
                );
            }
        }
        best
    }

    /// Goes on from `at` with a `run` of the order. From the first stop that it shares with the
    /// order as it is, the rest is known.
    fn follow(&self, mut at: TourState, run: Range<usize>) -> TourState {
        let end = self.steps[run.end];
        for index in run {
            let known = self.steps[index];
            if at.stop == known.stop {
                let (metres, extra) = (end.metres - known.metres, at.left - known.left);
                return TourState {
                    stop: end.stop,
                    metres: at.metres + metres,
                    left: end.left + extra,
                    cost: at.cost + (end.cost - known.cost) + extra * metres,
                };
            }
            at = self.tour.after(at, self.order[index]);
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Visits along a line, each with its place and its chance. He starts at 0.
    fn order_on_a_line(visits: &[(f32, f32)]) -> Vec<usize> {
        let stops = [0.0].into_iter().chain(visits.iter().map(|visit| visit.0));
        let legs_from = |stop: f32| {
            (visits.iter().zip(1..)).map(move |(visit, to)| TourLeg {
                metres: (visit.0 - stop).abs(),
                to,
            })
        };
        let chances: Vec<f32> = visits.iter().map(|visit| visit.1).collect();
        let whole = chances.iter().sum();
        Tour {
            legs: stops.flat_map(legs_from).collect(),
            chances,
            whole,
        }
        .best_order()
    }

    #[test]
    fn many_far_visits_come_before_one_near_that_leads_nowhere() {
        let visits = [-4.0, 6.0, 7.0, 8.0, 9.0, 10.0].map(|place| (place, 1.0));
        assert_eq!(order_on_a_line(&visits), [1, 2, 3, 4, 5, 0]);
    }

    #[test]
    fn a_visit_on_the_way_is_made_however_slight() {
        assert_eq!(
            order_on_a_line(&[(9.0, 0.9), (-2.0, 0.09), (5.0, 0.01)]),
            [2, 0, 1]
        );
        assert!(order_on_a_line(&[]).is_empty());
    }
}
