//! The search for a way over floors and leaps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};
use glam::Vec2;

use super::atlas::{Course, FARTHEST, HORIZON};
use super::floors::Spot;
use super::leap::Leap;

/// Metres by which another platform must be nearer to a goal that cannot be reached, to be worth going to.
const WORTH_LEAPING: f32 = 1.0;
/// Columns between the places that [`Course::places_within`] gives.
const PLACES: i32 = 8;

/// Between its leaps the body walks.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Route {
    pub leaps: Vec<Leap>,
    pub end: Vec2,
    /// Whether its end is near enough to the goal.
    pub arrives: bool,
}

impl Route {
    /// The ends of each leap, and then its own.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        (self.leaps.iter().flat_map(|leap| [leap.from, leap.to])).chain([self.end])
    }

    pub fn length_from(&self, feet: Vec2) -> f32 {
        let add = |(sum, last): (f32, Vec2), point: Vec2| (sum + last.distance(point), point);
        self.points().fold((0.0, feet), add).0
    }
}

struct Visit {
    spot: Spot,
    cost: f32,
    /// The visit before, and the leap from there unless it was a step.
    came_by: Option<(usize, Option<Leap>)>,
    is_done: bool,
}

#[derive(Default)]
struct Search {
    visits: Vec<Visit>,
    places: HashMap<Spot, usize>,
    /// Each move that was found, backwards.
    moves: Vec<(usize, usize)>,
}

impl Search {
    /// The visits from which the start can be reached again.
    fn returnable(&mut self) -> HashSet<usize> {
        self.moves.sort_unstable();
        let (mut found, mut queue) = (HashSet::from_iter([0]), vec![0]);
        while let Some(to) = queue.pop() {
            let first = self.moves.partition_point(|&(own, _)| own < to);
            let moves = self.moves[first..].iter().take_while(|(own, _)| *own == to);
            queue.extend(
                moves
                    .map(|&(_, from)| from)
                    .filter(|&from| found.insert(from)),
            );
        }
        found
    }

    fn leaps_to(&self, end: usize) -> Vec<Leap> {
        let back = std::iter::successors(self.visits[end].came_by, |&(before, _)| {
            self.visits[before].came_by
        });
        let mut leaps: Vec<_> = back.filter_map(|(_, leap)| leap).collect();
        leaps.reverse();
        leaps
    }
}

impl Course<'_> {
    /// Visits what can be reached between two columns for up to `budget`, until it comes to `goal`.
    fn search(
        &mut self,
        start: Spot,
        goal: Option<Spot>,
        ((left, right), budget): ((i32, i32), f32),
        banned: &[Leap],
    ) -> Search {
        let (mut search, mut queue) = (Search::default(), BinaryHeap::new());
        let spacing = self.atlas.spacing;
        let reach = |search: &mut Search, spot: Spot, cost: f32, came_by: Option<(usize, _)>| {
            if !(left..=right).contains(&spot.column) || cost > budget {
                return None;
            }
            let place = *search.places.entry(spot).or_insert(search.visits.len());
            let visit = Visit {
                spot,
                cost,
                came_by,
                is_done: false,
            };
            search
                .moves
                .extend(came_by.map(|(before, _)| (place, before)));
            match search.visits.get_mut(place) {
                Some(known) if known.is_done || known.cost <= cost => return None,
                Some(known) => *known = visit,
                None => search.visits.push(visit),
            }
            let ahead = goal.map_or(0, |goal| (goal.column - spot.column).abs()) as f32 * spacing;
            Some(Reverse(((cost + ahead).to_bits(), place)))
        };
        queue.extend(reach(&mut search, start, 0.0, None));
        while let Some(Reverse((_, place))) = queue.pop() {
            let Visit {
                spot,
                cost,
                is_done,
                ..
            } = search.visits[place];
            search.visits[place].is_done = true;
            if Some(spot) == goal {
                break;
            } else if is_done {
                continue;
            }
            for next in [-1, 1]
                .map(|side| self.step(spot, side))
                .into_iter()
                .flatten()
            {
                queue.extend(reach(
                    &mut search,
                    next,
                    cost + spacing,
                    Some((place, None)),
                ));
            }
            let links = self.links(spot);
            let links = links.iter().flat_map(|links| links.iter());
            for link in links.filter(|link| !banned.contains(&link.leap)) {
                let came_by = Some((place, Some(link.leap)));
                queue.extend(reach(&mut search, link.end, cost + link.cost, came_by));
            }
        }
        search
    }

    /// The way from `start` to the floor under `goal`, or else to `within` so many metres of that, or else
    /// as near as the body can get and still come back.
    pub(super) fn route(&mut self, start: Spot, goal: Vec2, within: f32, banned: &[Leap]) -> Route {
        let (spot, ground) = (self.spot_under(goal), self.ground_of(goal).unwrap_or(goal));
        let aim = (self.column_at(goal.x)).clamp(start.column - FARTHEST, start.column + FARTHEST);
        // Most moves are a walk, which needs no leap to be looked at.
        let steps = spot.map_or(0, |spot| spot.column - start.column);
        if self
            .run(start, steps.signum(), steps.abs().min(FARTHEST))
            .last()
            == spot.as_ref()
        {
            return Route {
                leaps: Vec::new(),
                end: ground,
                arrives: true,
            };
        }
        let columns = (
            aim.min(start.column) - HORIZON,
            aim.max(start.column) + HORIZON,
        );
        let mut search = self.search(start, spot, (columns, f32::INFINITY), banned);
        if let Some(&end) = spot.and_then(|spot| search.places.get(&spot)) {
            return Route {
                leaps: search.leaps_to(end),
                end: ground,
                arrives: true,
            };
        }
        let (returnable, inset) = (search.returnable(), self.inset());
        let mut ranked: Vec<_> = (search.visits.iter().enumerate())
            .filter_map(|(place, visit)| {
                let gap = self.point(visit.spot).distance(ground);
                let effort = (visit.cost * 0.02).min(WORTH_LEAPING);
                let is_near = gap <= within;
                (is_near || returnable.contains(&place)).then_some((!is_near, gap + effort, place))
            })
            .collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (falls_short, _, place) = ranked[0];
        let mut end = search.visits[place].spot;
        if falls_short {
            // There is no need to teeter on the brink.
            for side in [-1, 1] {
                if self.step(end, side).is_none() {
                    let back = self.run(end, -side, inset);
                    end = back[back.len() - 1];
                    break;
                }
            }
        }
        Route {
            leaps: search.leaps_to(place),
            end: self.point(end),
            arrives: !falls_short,
        }
    }

    /// Whether a body at `feet` would get `within` so many metres of the floor under `goal`.
    pub fn can_reach(&mut self, feet: Vec2, goal: Vec2, within: f32) -> bool {
        (self.spot_of(feet)).is_some_and(|start| self.route(start, goal, within, &[]).arrives)
    }

    /// Places within `radius` of `centre` that a body at `feet` can get to, and stand well on.
    pub fn places_within(&mut self, feet: Vec2, centre: Vec2, radius: f32) -> Vec<Vec2> {
        let Some(start) = self.spot_of(feet) else {
            return Vec::new();
        };
        let columns = (start.column - HORIZON, start.column + HORIZON);
        let budget = 2.0 * (radius + feet.distance(centre));
        let search = self.search(start, None, (columns, budget), &[]);
        let spots = search.visits.iter().map(|visit| visit.spot);
        let mut places = Vec::new();
        for spot in spots.filter(|spot| spot.column % PLACES == 0) {
            let is_firm = [-1, 1]
                .into_iter()
                .all(|side| self.run(spot, side, 2).len() > 2);
            if is_firm && self.point(spot).distance(centre) <= radius {
                places.push(self.point(spot));
            }
        }
        places
    }
}
