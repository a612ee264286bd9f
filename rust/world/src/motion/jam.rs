//! Finding a way round what blocks a walk.

use glam::{Vec3, Vec3Swizzles};

use super::search::{Hindrances, Outcome, Quest, Search};
use super::steering::Company;
use super::{Clearance, Destination, Drift, Situation, Walk};
use crate::bulk::Bulk;

/// Metres of the way ahead at which a detour may rejoin it.
const LOOK_AHEAD: f32 = 10.0;
/// Metres between the places where it may.
const SPACING: f32 = 0.25;
/// The share of its speed below which a body that touches something is blocked.
const CRAWL: f32 = 0.35;

/// How far to look, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effort {
    /// Round a walker, who can otherwise be asked to make way.
    Glance = 240,
    Thorough = 1600,
}

/// Back onto the way, beyond the block.
#[derive(Clone, Debug)]
struct Rejoin {
    /// Points along it, each with the number of waypoints that lie before it.
    places: Vec<(Vec3, usize)>,
    /// The goal, if it is among them.
    goal: Option<Destination>,
    bulk: Bulk,
}

impl Rejoin {
    fn new(walk: &Walk, bulk: Bulk, goal: &Destination) -> Self {
        let (mut places, mut from, mut walked) = (Vec::new(), bulk.feet, 0.0);
        let mut due = 2.0 * bulk.radius + 0.4;
        let waypoints = walk.path.ahead_on_foot();
        for (index, &to) in waypoints.iter().enumerate() {
            let span = from.xz().distance(to.xz());
            while due <= (walked + span).min(LOOK_AHEAD + 2.0 * bulk.radius) {
                places.push((from.lerp(to, (due - walked) / span), index));
                due += SPACING;
            }
            (from, walked) = (to, walked + span);
        }
        let is_in_view = walked < LOOK_AHEAD && waypoints.len() == walk.path.ahead().len();
        if places.is_empty() && !is_in_view {
            places.push((from, waypoints.len().saturating_sub(1)));
        }
        let goal = Destination {
            within: goal.nearest(&bulk).max(bulk.radius / 2.0),
            ..*goal
        };
        Self {
            places,
            goal: (is_in_view && !walk.falls_short()).then_some(goal),
            bulk,
        }
    }

    /// How many waypoints a body at `feet` has left behind, if it is back on the way.
    fn skipped_at(&self, feet: Vec3) -> Option<usize> {
        if self
            .goal
            .is_some_and(|goal| goal.is_reached_by(&Bulk { feet, ..self.bulk }))
        {
            return Some(usize::MAX);
        }
        let is_at = |place: Vec3| {
            place.xz().distance(feet.xz()) < self.bulk.radius + 0.1
                && (place.y - feet.y).abs() < 1.2
        };
        self.places
            .iter()
            .rfind(|(place, _)| is_at(*place))
            .map(|&(_, skipped)| skipped)
    }
}

impl Quest for Rejoin {
    fn ends_at(&self, feet: Vec3) -> bool {
        self.skipped_at(feet).is_some()
    }

    fn estimate(&self, feet: Vec3) -> f32 {
        let places = self
            .places
            .iter()
            .map(|(place, _)| place.xz().distance(feet.xz()));
        let to_goal = self
            .goal
            .map(|goal| (goal.distance(feet) - goal.within).max(0.0));
        places.chain(to_goal).reduce(f32::min).unwrap_or(0.0)
    }
}

/// How long a walk has been blocked, and the search for a way round.
#[derive(Clone, Debug, Default)]
pub(super) struct Jam {
    /// Seconds.
    blocked: f32,
    /// Where the body was on the last frame, and the way that it then meant to go.
    last: Option<(Vec3, Vec3)>,
    search: Option<(Search, Rejoin)>,
    /// Seconds since a search found no way round, if that was in this jam.
    since_failure: Option<f32>,
    /// Where a detour was blocked in its turn, so that the next goes another way.
    snags: Vec<Vec3>,
    is_on_detour: bool,
}

impl Jam {
    /// Counts a frame on which the body meant to go along `direction`.
    pub fn note(&mut self, now: &Situation, direction: Vec3, is_hindered: bool) {
        let position = now.bulk.feet;
        let (before, heading) = self
            .last
            .replace((position, direction))
            .unwrap_or((position, direction));
        let is_crawling = (position - before).dot(heading) < CRAWL * now.speed * now.delta;
        self.blocked += now.delta
            * if is_hindered && is_crawling && !now.is_shoved {
                1.0
            } else {
                -1.0
            };
        self.blocked = self.blocked.clamp(0.0, 1.0);
        self.since_failure = self.since_failure.map(|seconds| seconds + now.delta);
        if self.blocked == 0.0 {
            (self.search, self.since_failure) = (None, None);
        }
    }

    /// Seconds for which the body has been blocked, up to one.
    pub fn blocked(&self) -> f32 {
        self.blocked
    }

    pub fn since_failure(&self) -> Option<f32> {
        self.since_failure
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Starts to look for a way round.
    pub fn search(&mut self, walk: &Walk, now: &Situation, goal: &Destination, effort: Effort) {
        if let Some((position, heading)) = self
            .last
            .filter(|_| effort == Effort::Thorough && self.is_on_detour && walk.path.is_committed())
        {
            self.snags
                .push(position + heading * (now.bulk.radius + 0.02));
        }
        self.search = Some((
            Search::new(now.bulk, effort as usize),
            Rejoin::new(walk, now.bulk, goal),
        ));
    }

    /// Drops a search that was for another path.
    pub fn call_off(&mut self) {
        (self.search, self.is_on_detour) = (None, false);
    }

    /// Goes on with the search, and sends `walk` along what it finds.
    pub fn advance(
        &mut self,
        walk: &mut Walk,
        now: &Situation,
        company: Company,
        level: &mut dyn Clearance,
    ) {
        let Some((search, rejoin)) = &mut self.search else {
            return;
        };
        let standing = company
            .walkers
            .iter()
            .filter(|other| other.velocity.length() < 0.5);
        let snags = self.snags.iter().map(|&feet| Bulk {
            feet,
            radius: 0.0,
            ..now.bulk
        });
        let own_way: Vec<Vec3> = [now.bulk.feet]
            .into_iter()
            .chain(walk.path.ahead().iter().copied().take(8))
            .collect();
        let hindrances = Hindrances {
            bodies: standing.map(|other| other.bulk).chain(snags).collect(),
            obstacles: company.obstacles,
            own_way: &own_way,
        };
        match search.advance(rejoin, &hindrances, level) {
            Outcome::Pending => {}
            Outcome::Exhausted => {
                (self.search, self.since_failure, self.is_on_detour) = (None, Some(0.0), false);
                self.snags.clear();
            }
            Outcome::Found(mut detour) => {
                let skipped = detour
                    .last()
                    .and_then(|&feet| rejoin.skipped_at(feet))
                    .unwrap_or(0);
                detour[0] = now.bulk.feet;
                walk.take_detour(detour, skipped, now.bulk.feet);
                (self.search, self.since_failure, self.blocked) = (None, None, 0.0);
                self.is_on_detour = true;
            }
        }
    }

    pub fn carry(&mut self, drift: &Drift) {
        let mut points: Vec<&mut Vec3> = self
            .snags
            .iter_mut()
            .chain(self.last.as_mut().map(|last| &mut last.0))
            .collect();
        if let Some((search, rejoin)) = &mut self.search {
            search.carry(drift);
            points.extend(rejoin.places.iter_mut().map(|place| &mut place.0));
            points.extend(rejoin.goal.as_mut().map(|goal| &mut goal.ground));
        }
        points
            .into_iter()
            .for_each(|point| *point = drift.carry(*point));
    }
}
