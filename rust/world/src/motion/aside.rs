//! Making way: stepping aside or backing out, letting the other by, and coming back.

use std::cmp::Reverse;

use glam::Vec3;

use super::path::is_near_line;
use super::search::{Effort, Hindrances, Outcome, Search, SearchGoal};
use super::steering::{Surroundings, shares_level};
use super::traffic::{HALTED, Precedence, Walker, WayRequest};
use super::{Clearance, Destination, Drift, Situation, Stride, Walk};
use crate::bulk::Bulk;

/// Seconds without headway after which the body gives up stepping aside, or coming back.
const PATIENCE: f32 = 2.0;
/// How often it looks for a place, when the way to the last is blocked.
const LOOKS: u8 = 3;
/// How often it asks others to let it out, without getting any nearer to its place.
const REQUESTS: u8 = 3;
/// Metres that it leaves between itself and the other's way.
const BERTH: f32 = 0.2;
/// Seconds after the last has passed at which a body goes on with its own walk.
const PAUSE: f32 = 0.2;
/// The same for one with none, which lets the other open a door.
const IDLE_PAUSE: f32 = 2.0;
/// The most seconds that it stands aside.
const LONGEST_WAIT: f32 = 20.0;

/// A place off every lane, where nobody stands.
struct Refuge<'a> {
    request: &'a WayRequest,
    bulk: Bulk,
    walkers: &'a [&'a Walker],
}

impl SearchGoal for Refuge<'_> {
    fn ends_at(&self, feet: Vec3) -> bool {
        let moved = Bulk { feet, ..self.bulk };
        let is_on = |(lane, radius): &(Vec<Vec3>, f32)| {
            is_near_line(lane, feet, radius + moved.radius + BERTH)
        };
        let is_taken = |other: &&Walker| {
            shares_level(&moved, &other.bulk) && moved.level_gap(&other.bulk) < 0.1
        };
        !self.request.lanes.iter().any(is_on) && !self.walkers.iter().any(is_taken)
    }

    fn estimate(&self, _: Vec3) -> f32 {
        0.0
    }
}

#[derive(Clone, Debug)]
enum Phase {
    Looking(Search),
    Leaving(Walk),
    /// Seconds in all, and since anyone was still to pass.
    Waiting(f32, f32),
    Returning(Walk),
}

pub(super) enum Ending {
    /// The other has passed.
    Passed,
    /// There was no getting out of the way.
    Cornered,
}

#[derive(Clone, Debug)]
pub(super) struct Aside {
    pub request: WayRequest,
    phase: Phase,
    /// From where the body stood to where it waits.
    trail: Vec<Vec3>,
    /// How often it has looked for a place.
    looks: u8,
}

impl Aside {
    /// Starts to make way. After an `earlier` step aside, the body still comes back to its first place.
    pub fn new(request: WayRequest, bulk: Bulk, earlier: Option<Self>) -> Self {
        let trail = earlier.map_or_else(Vec::new, |earlier| match earlier.phase {
            Phase::Leaving(walk) => {
                earlier.trail[..earlier.trail.len() - walk.waypoints_ahead().len()].to_vec()
            }
            Phase::Returning(walk) => walk.waypoints_ahead().iter().rev().copied().collect(),
            _ => earlier.trail,
        });
        Self {
            request,
            phase: Phase::Looking(Search::new(bulk, Effort::Thorough)),
            trail,
            looks: 1,
        }
    }

    /// That of whoever asked, while the body is getting out of the way.
    pub fn precedence(&self) -> Option<Precedence> {
        let asker = self.request.precedence;
        matches!(self.phase, Phase::Looking(_) | Phase::Leaving(_)).then_some(Precedence {
            is_making_way: true,
            handed_on: Reverse(asker.handed_on.0.saturating_add(1)),
            ..asker
        })
    }

    pub fn walk(&self) -> Option<&Walk> {
        match &self.phase {
            Phase::Leaving(walk) | Phase::Returning(walk) => Some(walk),
            _ => None,
        }
    }

    pub fn walk_mut(&mut self) -> Option<&mut Walk> {
        match &mut self.phase {
            Phase::Leaving(walk) | Phase::Returning(walk) => Some(walk),
            _ => None,
        }
    }

    /// Decides one frame. A body that `has_errand` goes on with that, and does not come back.
    pub fn step(
        &mut self,
        now: &Situation,
        has_errand: bool,
        around: Surroundings,
        level: &mut dyn Clearance,
    ) -> Result<Stride, Ending> {
        let precedence = self.precedence();
        match &mut self.phase {
            Phase::Looking(search) => {
                let stays = |other: &&&Walker| {
                    !other.can_make_way
                        || other.precedence >= precedence
                        || other.id == self.request.from
                };
                let hindrances = Hindrances {
                    bodies: around
                        .walkers
                        .iter()
                        .filter(stays)
                        .map(|other| other.bulk)
                        .collect(),
                    obstacles: around.obstacles,
                    own_way: &[],
                };
                let refuge = Refuge {
                    request: &self.request,
                    bulk: now.bulk,
                    walkers: around.walkers,
                };
                match search.advance(&refuge, &hindrances, level) {
                    Outcome::Pending => {}
                    Outcome::Exhausted => return Err(Ending::Cornered),
                    Outcome::Found(points) => {
                        self.trail.extend(&points);
                        self.phase = Phase::Leaving(Walk::new(PATIENCE).directly(points));
                    }
                }
            }
            // Those whom it asks in its turn are not what holds it, and it is as stuck when they have moved.
            Phase::Leaving(walk) if walk.headway.setbacks() > REQUESTS => {
                return Err(Ending::Cornered);
            }
            // Others have moved since it looked.
            Phase::Leaving(walk) if walk.headway.stalled() > HALTED && self.looks < LOOKS => {
                *self = Self {
                    looks: self.looks + 1,
                    ..Self::new(self.request.clone(), now.bulk, Some(self.clone()))
                };
            }
            Phase::Leaving(walk) => match follow(walk, now, level) {
                Stride::Arrived => self.phase = Phase::Waiting(0.0, 0.0),
                Stride::Failed => return Err(Ending::Cornered),
                stride => return Ok(stride),
            },
            Phase::Waiting(waited, quiet) => {
                let is_to_pass = |other: &&Walker| {
                    let reach = other.bulk.radius + now.bulk.radius;
                    let is_coming = other.is_moving_on() && other.precedence.is_some();
                    is_coming
                        && self
                            .trail
                            .iter()
                            .any(|&point| is_near_line(&other.way, point, reach))
                };
                *quiet = if around.walkers.iter().any(is_to_pass) {
                    0.0
                } else {
                    *quiet + now.delta
                };
                *waited += now.delta;
                if *waited > LONGEST_WAIT || *quiet > if has_errand { PAUSE } else { IDLE_PAUSE } {
                    let back = self.trail.iter().rev().copied().collect();
                    self.phase = Phase::Returning(Walk::new(PATIENCE).directly(back));
                }
            }
            Phase::Returning(_) if has_errand => return Err(Ending::Passed),
            Phase::Returning(walk) => match follow(walk, now, level) {
                Stride::Arrived | Stride::Failed => return Err(Ending::Passed),
                stride => return Ok(stride),
            },
        }
        Ok(Stride::Stand)
    }

    pub fn carry(&mut self, drift: &Drift) {
        let lanes = self.request.lanes.iter_mut().flat_map(|(lane, _)| lane);
        self.trail
            .iter_mut()
            .chain(lanes)
            .for_each(|point| *point = drift.carry(*point));
        match &mut self.phase {
            Phase::Looking(search) => search.carry(drift),
            Phase::Leaving(walk) | Phase::Returning(walk) => walk.carry(drift),
            Phase::Waiting(..) => {}
        }
    }
}

fn follow(walk: &mut Walk, now: &Situation, level: &mut dyn Clearance) -> Stride {
    let end = walk.path.end().unwrap_or(now.bulk.feet);
    walk.step(now, &Destination::point(end, 0.08), level)
}
