//! Finding a way round what blocks a walk.

use glam::{Vec3, Vec3Swizzles};

use super::path::{Mark, SPACING, marks_along};
use super::search::{Effort, Hindrances, Outcome, Search, SearchGoal};
use super::steering::Surroundings;
use super::{Clearance, Destination, Drift, Situation, Walk};
use crate::bulk::Bulk;

/// Metres of the way ahead at which a detour may rejoin it.
const LOOK_AHEAD: f32 = 10.0;
/// The share of its speed below which a body that touches something is blocked.
const CRAWL: f32 = 0.35;

/// Back onto the way, beyond the block.
#[derive(Clone, Debug)]
struct Rejoin {
    marks: Vec<Mark>,
    /// The goal, if it is among them.
    goal: Option<Destination>,
    bulk: Bulk,
}

impl Rejoin {
    fn new(walk: &Walk, bulk: Bulk, goal: &Destination) -> Self {
        let waypoints = walk.path.ahead_on_foot();
        let stretch = 2.0 * bulk.radius + 0.4..=LOOK_AHEAD + 2.0 * bulk.radius;
        let mut marks = marks_along(bulk.feet, waypoints, stretch);
        let is_in_view = walk.path.remaining(bulk.feet) < LOOK_AHEAD
            && waypoints.len() == walk.path.ahead().len();
        if marks.is_empty() && !is_in_view {
            marks.extend(waypoints.last().map(|&end| (end, waypoints.len() - 1)));
        }
        Self::at(marks, is_in_view && !walk.falls_short(), goal, bulk)
    }

    fn at(marks: Vec<Mark>, ends_at_goal: bool, goal: &Destination, bulk: Bulk) -> Self {
        let goal = Destination {
            within: goal.nearest(&bulk).max(bulk.radius / 2.0),
            ..*goal
        };
        Self {
            marks,
            goal: ends_at_goal.then_some(goal),
            bulk,
        }
    }

    /// How many waypoints a body at `feet` has left behind, if it is back on the way.
    fn skipped_at(&self, feet: Vec3) -> Option<usize> {
        // With room to spare, as a body on stairs stops a little above or below where it was to.
        let is_reached = |goal: Destination| {
            let places = [feet + Vec3::Y * 0.3, feet - Vec3::Y * 0.3];
            (places.into_iter()).all(|feet| goal.is_reached_by(&Bulk { feet, ..self.bulk }))
        };
        if self.goal.is_some_and(is_reached) {
            return Some(usize::MAX);
        }
        let is_at = |place: Vec3| {
            place.xz().distance(feet.xz()) < self.bulk.radius + 0.1
                && (place.y - feet.y).abs() < 1.2
        };
        self.marks
            .iter()
            .rfind(|(place, _)| is_at(*place))
            .map(|&(_, skipped)| skipped)
    }
}

impl SearchGoal for Rejoin {
    fn ends_at(&self, feet: Vec3) -> bool {
        self.skipped_at(feet).is_some()
    }

    fn estimate(&self, feet: Vec3) -> f32 {
        // Another storey is at least a flight of stairs away.
        let to = |place: Vec3| {
            let climb = 1.5 * ((place.y - feet.y).abs() - 1.0);
            place.xz().distance(feet.xz()).max(climb)
        };
        let marks = self.marks.iter().map(|&(place, _)| to(place));
        let to_goal = self
            .goal
            .map(|goal| (to(goal.ground) - goal.within).max(0.0));
        marks.chain(to_goal).reduce(f32::min).unwrap_or(0.0)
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
    /// How many waypoints were ahead when that began. The body may pass some meanwhile.
    ahead: usize,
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
        self.ahead = walk.path.ahead().len();
        self.search = Some((
            Search::new(now.bulk, effort),
            Rejoin::new(walk, now.bulk, goal),
        ));
    }

    /// Starts to look for a way to the `sound` end of a path that joins the wrong storeys.
    pub fn search_for_stairs(&mut self, mut sound: Vec<Mark>, bulk: Bulk, goal: &Destination) {
        sound.truncate((LOOK_AHEAD / SPACING) as usize);
        self.ahead = 0;
        let rejoin = Rejoin::at(sound, true, goal, bulk);
        self.search = Some((Search::new(bulk, Effort::Stairs), rejoin));
    }

    pub fn is_searching_for_stairs(&self) -> bool {
        (self.search.as_ref()).is_some_and(|(search, _)| search.effort == Effort::Stairs)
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
        around: Surroundings,
        level: &mut dyn Clearance,
    ) {
        let Some((search, rejoin)) = &mut self.search else {
            return;
        };
        let standing = around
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
            obstacles: around.obstacles,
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
                    .unwrap_or(0)
                    .saturating_sub(self.ahead.saturating_sub(walk.path.ahead().len()));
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
            points.extend(rejoin.marks.iter_mut().map(|place| &mut place.0));
            points.extend(rejoin.goal.as_mut().map(|goal| &mut goal.ground));
        }
        points
            .into_iter()
            .for_each(|point| *point = drift.carry(*point));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detour_does_not_end_where_the_goal_is_only_just_on_its_storey() {
        let goal = Destination::point(Vec3::ZERO, 2.0);
        let rejoin = Rejoin::at(Vec::new(), true, &goal, Bulk::person(Vec3::ZERO));
        let ends = [-1.9, 0.0, 1.5, 1.9].map(|y| rejoin.ends_at(Vec3::new(1.0, y, 0.0)));
        assert_eq!(ends, [false, true, true, false]);
    }
}
