//! One body's decisions on each frame: its walk, among the others.

use std::cmp::Reverse;

use glam::Vec3;

use super::aside::{Aside, Ending};
use super::jam::Jam;
use super::leap::Leap;
use super::remedy::{Block, Remedy};
use super::steering::{Company, shares_level, steer};
use super::traffic::{HALTED, Precedence, Request, Walker};
use super::{Clearance, Destination, Drift, Link, Obstacle, Stride, Traffic, Walk, Way};
use crate::bulk::Bulk;

/// Metres from its side within which a body heeds other walkers.
const NEAR: f32 = 4.0;
/// The same while it looks for a way, or waits for someone to pass.
const FAR: f32 = 9.0;
/// Metres from its side within which a walker may be why a body finds no way.
const CROWDING: f32 = 1.5;
/// Seconds between two requests to make way.
const RETRY: f32 = 0.6;
/// Seconds for which one who could not make way goes first.
const CORNERED: f32 = 4.0;
/// Seconds for which a body that others kept from its goal counts as being there.
const SETTLED: f32 = 1.0;
/// Waypoints that another is asked to keep clear of.
const LANE: usize = 8;

/// What a body ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    /// Its id.
    pub collider: u64,
    /// Whether it may yet give way to pushing.
    pub is_loose: bool,
}

/// How things stand with a body at the start of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Situation {
    /// Its name among walkers.
    pub id: u64,
    /// The number of the physics frame.
    pub frame: u64,
    /// Where it stands.
    pub bulk: Bulk,
    /// The collision layers that it is on.
    pub layers: u32,
    /// Those that it collides with.
    pub mask: u32,
    /// What it ran into on the last frame.
    pub contact: Option<Contact>,
    /// Metres a second at which it means to go.
    pub speed: f32,
    /// Whether it is being knocked off its way.
    pub is_shoved: bool,
    /// Whether it can walk when it has no order to.
    pub can_make_way: bool,
    /// Whether it is turned to something, as one who strikes is.
    pub is_busy: bool,
    /// Seconds that the frame lasts.
    pub delta: f32,
}

/// Takes a body along its walk, round what blocks it, and out of the way of others.
#[derive(Debug, Default)]
pub struct Pilot {
    walk: Option<Walk>,
    /// The walk's place in the order of precedence, once it has begun.
    ticket: Option<u64>,
    jam: Jam,
    aside: Option<Aside>,
    /// The leap that it is making, or waits to make.
    leap: Option<Leap>,
    /// The walker who blocks the body.
    blocker: Option<u64>,
    /// Whether an engine's avoidance slowed it on the last frame.
    is_held_back: bool,
    /// Seconds until it may ask again.
    until_asking: f32,
    /// Seconds left of being cornered.
    cornered: f32,
    /// The goal that others kept it from, until it walks again, and the seconds left for which that counts as being there.
    settled: Option<(Vec3, f32)>,
    /// Where its feet were on the last frame.
    last: Option<Vec3>,
}

impl Pilot {
    /// Begins a walk, or with `None` ends one. A step aside goes on, and so does a leap.
    pub fn set_walk(&mut self, walk: Option<Walk>) {
        if walk.as_ref().is_some_and(Walk::is_direct) {
            self.aside = None;
        }
        (self.walk, self.ticket) = (walk, None);
        self.leap.take_if(|leap| !leap.has_begun());
        if self.aside.is_none() {
            (self.jam, self.blocker) = (Jam::default(), None);
        }
    }

    /// The walk that is under way.
    pub fn walk(&self) -> Option<&Walk> {
        self.walk.as_ref()
    }

    /// The same, to change.
    pub fn walk_mut(&mut self) -> Option<&mut Walk> {
        self.walk.as_mut()
    }

    /// Whether to supply a path now, by [`Self::set_path`].
    pub fn wants_path(&self, position: Vec3, goal: Vec3) -> bool {
        self.aside.is_none()
            && self.leap.is_none()
            && !self.jam.is_searching()
            && self
                .walk()
                .is_some_and(|walk| walk.wants_path(position, goal))
    }

    /// Gives the walk a way from `position` towards `goal`.
    pub fn set_path(&mut self, way: Way, position: Vec3, goal: Vec3) {
        self.jam.call_off();
        if let Some(walk) = &mut self.walk {
            walk.set_path(way, position, goal);
        }
    }

    /// Drops all that holds only where the body was, as it has been taken elsewhere.
    pub fn forget_place(&mut self) {
        (self.jam, self.aside, self.settled, self.last) = (Jam::default(), None, None, None);
        self.leap = None;
        self.walk.iter_mut().for_each(Walk::forget_path);
    }

    /// Crosses the link of a [`Stride::Link`] as its shape suggests.
    pub fn take_link(&mut self, link: &Link, now: &Situation, level: &mut dyn Clearance) {
        self.leap = Leap::plan(link, &now.bulk, now.speed, level);
    }

    /// Where the body will land, if it is in mid-leap.
    pub fn landing(&self) -> Option<Vec3> {
        self.leap
            .as_ref()
            .filter(|leap| leap.has_begun())
            .map(Leap::end)
    }

    /// The walker who blocks the body, if one does.
    pub fn blocker(&self) -> Option<u64> {
        self.blocker
    }

    /// The velocity to take, where an engine's avoidance has answered `wanted` with `safe`.
    pub fn heed_avoidance(
        &mut self,
        wanted: Vec3,
        safe: Option<Vec3>,
        now: &Situation,
        level: &mut dyn Clearance,
    ) -> Vec3 {
        let Some(safe) = safe.filter(|safe| safe.is_finite() && !self.is_off_path()) else {
            return wanted;
        };
        let safe = safe.clamp_length_max(now.speed);
        let has_floor = level
            .floor(now.bulk.feet + safe.normalize_or_zero() * now.bulk.radius)
            .is_some();
        self.is_held_back = !has_floor || safe.dot(wanted) < 0.5 * wanted.length_squared();
        if has_floor { safe } else { Vec3::ZERO }
    }

    /// Whether the body is on a way of its own finding, which it should keep to.
    fn is_off_path(&self) -> bool {
        self.aside.is_some()
            || self
                .walk()
                .is_some_and(|walk| walk.is_direct() || walk.path.is_committed())
    }

    /// Whether the body has nothing to do but stand.
    pub fn is_idle(&self) -> bool {
        self.walk.is_none() && self.aside.is_none() && self.leap.is_none()
    }

    /// Whether a walk to `goal` has just ended beside those who stand there.
    pub fn has_settled_for(&self, goal: &Destination) -> bool {
        self.settled
            .is_some_and(|(ground, left)| left > 0.0 && ground.distance(goal.ground) < 0.3)
    }

    /// Moves all that it remembers with the ground.
    pub fn carry(&mut self, drift: &Drift) {
        self.walk.iter_mut().for_each(|walk| walk.carry(drift));
        self.aside.iter_mut().for_each(|aside| aside.carry(drift));
        self.leap.iter_mut().for_each(|leap| leap.carry(drift));
        self.jam.carry(drift);
        self.last = self.last.map(|feet| drift.carry(feet));
        self.settled = self
            .settled
            .map(|(ground, left)| (drift.carry(ground), left));
    }

    /// Tells the others where the body is, on a frame when something else moves it.
    pub fn coast(&mut self, now: &Situation, traffic: &mut Traffic) {
        traffic.take_request(now.id);
        let walker = self.walker(now, traffic);
        traffic.post(Walker {
            can_make_way: false,
            stalled: (walker.velocity.length() > 0.1).then_some(0.0),
            ..walker
        });
        self.last = Some(now.bulk.feet);
    }

    /// Decides one frame. `goal` is where the walk leads, if there is one.
    pub fn step(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        obstacles: &[Obstacle],
        traffic: &mut Traffic,
        level: &mut dyn Clearance,
    ) -> Stride {
        self.until_asking -= now.delta;
        self.cornered -= now.delta;
        self.settled = self
            .settled
            .map(|(ground, left)| (ground, left - now.delta))
            .filter(|(_, left)| *left > 0.0 || self.is_idle());
        let own = self.walker(now, traffic);
        let request = traffic.take_request(now.id);
        if let Some(request) =
            request.filter(|request| own.can_make_way && Some(request.precedence) > own.precedence)
        {
            self.aside = Some(Aside::new(request, now.bulk, self.aside.take()));
            (self.jam, self.blocker, self.leap) = (Jam::default(), None, None);
        }
        let mut stride = Stride::Stand;
        if self.leap.is_some() {
            stride = self.leap(now, &own, traffic, level);
        } else if let Some(direction) = self
            .last
            .is_none()
            .then(|| traffic.way_apart(&own))
            .flatten()
        {
            stride = Stride::Go {
                direction,
                limit: now.bulk.radius,
            };
        } else if !self.is_idle() {
            let is_looking = self.aside.is_some() || self.jam.is_searching();
            let mut walkers = traffic.near(&own, if is_looking { FAR } else { NEAR });
            // The body that it walks to is there to be touched.
            let sought = goal
                .and_then(|goal| goal.body)
                .filter(|_| self.aside.is_none());
            walkers.retain(|other| sought.is_none_or(|(id, _)| other.id != id));
            let company = Company {
                walkers: &walkers,
                obstacles,
            };
            stride = self.choose(now, goal, company, level);
            if let Stride::Go { direction, limit } = stride {
                stride = self.go(direction, limit, now, company, level);
                let (ending, request) = self.unblock(now, goal, &own, company, level);
                stride = ending.unwrap_or(stride);
                request
                    .into_iter()
                    .for_each(|(whom, request)| traffic.ask(whom, request));
            }
        }
        let walker = self.walker(now, traffic);
        traffic.post(walker);
        (self.last, self.is_held_back) = (Some(now.bulk.feet), false);
        stride
    }

    /// Goes on with the leap, which begins once nobody stands in its course.
    fn leap(
        &mut self,
        now: &Situation,
        own: &Walker,
        traffic: &mut Traffic,
        level: &mut dyn Clearance,
    ) -> Stride {
        let Some(leap) = &mut self.leap else {
            return Stride::Stand;
        };
        if !leap.has_begun() {
            let walkers = traffic.near(own, now.bulk.feet.distance(leap.end()));
            if let Some(other) = walkers
                .into_iter()
                .find(|other| leap.runs_into(&now.bulk, &other.bulk))
            {
                let lane = leap.points().collect();
                let request = self.request(other, own, lane);
                let is_stuck = self.walk.as_mut().is_none_or(|walk| {
                    walk.headway.note(f32::INFINITY, now.speed, now.delta);
                    walk.headway
                        .wait_behind(other.stalled.unwrap_or(f32::INFINITY) + now.delta);
                    walk.headway.is_stuck()
                });
                request
                    .into_iter()
                    .for_each(|(whom, request)| traffic.ask(whom, request));
                return if is_stuck {
                    Stride::Failed
                } else {
                    Stride::Stand
                };
            }
        }
        let stride = Stride::Leap(leap.advance(now.delta, level), leap.manner);
        if leap.is_over() {
            self.forget_place();
        }
        stride
    }

    /// What the body would do if nobody were in its way.
    fn choose(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        company: Company,
        level: &mut dyn Clearance,
    ) -> Stride {
        if let Some(aside) = &mut self.aside {
            match aside.step(now, self.walk.is_some(), company, level) {
                Ok(stride) => return stride,
                Err(Ending::Passed) => {}
                Err(Ending::Cornered) => {
                    self.cornered = CORNERED;
                    self.walk
                        .iter_mut()
                        .for_each(|walk| walk.headway.set_back());
                }
            }
            self.forget_place();
            return Stride::Stand;
        }
        self.walk
            .as_mut()
            .zip(goal)
            .map_or(Stride::Stand, |(walk, goal)| walk.step(now, goal, level))
    }

    fn go(
        &mut self,
        direction: Vec3,
        limit: f32,
        now: &Situation,
        company: Company,
        level: &mut dyn Clearance,
    ) -> Stride {
        let foresight = if self.is_off_path() {
            0.0
        } else {
            limit + now.bulk.radius
        };
        let steered = steer(direction * now.speed, foresight, now, company, level);
        self.jam.note(
            now,
            direction,
            steered.is_hindered || now.contact.is_some() || self.is_held_back,
        );
        let touched = now.contact.map(|contact| contact.collider);
        let touched = touched.filter(|&id| company.walkers.iter().any(|other| other.id == id));
        let lingering = self
            .blocker
            .filter(|_| self.jam.blocked() > 0.0 && now.contact.is_none());
        // Where there is no way round a wall, it may be that the way is full.
        let is_ahead = |other: &&&Walker| {
            (other.bulk.feet - now.bulk.feet).dot(direction) > 0.0
                && shares_level(&now.bulk, &other.bulk)
        };
        let ahead = company
            .walkers
            .iter()
            .filter(is_ahead)
            .map(|other| (now.bulk.level_gap(&other.bulk), other.id));
        let crowding = ahead
            .filter(|&(gap, _)| gap < CROWDING && self.jam.since_failure().is_some())
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.blocker = steered
            .blocker
            .or(touched)
            .or(lingering)
            .or(crowding.map(|(_, id)| id));
        Stride::Go {
            direction: steered.velocity.normalize_or(direction),
            limit: if steered.is_hindered {
                limit.min(steered.velocity.length() * now.delta)
            } else {
                limit
            },
        }
    }

    /// Does what there is to do about a block. It may end the walk, or ask someone to make way.
    fn unblock(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        own: &Walker,
        company: Company,
        level: &mut dyn Clearance,
    ) -> (Option<Stride>, Option<(u64, Request)>) {
        let blocker = company
            .walkers
            .iter()
            .find(|other| Some(other.id) == self.blocker);
        let walk = self
            .aside
            .as_mut()
            .map_or(self.walk.as_mut(), Aside::walk_mut);
        let Some(walk) = walk else {
            return (None, None);
        };
        // One who is only going back to his place does not queue for it.
        if let Some(stalled) = own.precedence.and(blocker).and_then(|other| other.stalled) {
            walk.headway.wait_behind(stalled + now.delta);
        }
        self.jam.advance(walk, now, company, level);
        let block = Block {
            jam: &self.jam,
            walk,
            goal: goal.filter(|_| !walk.is_direct()),
            own,
            blocker: blocker.copied(),
            is_soft: now
                .contact
                .map_or(self.is_held_back, |contact| contact.is_loose),
        };
        match (block.remedy(now), goal, blocker) {
            (Remedy::Search(effort), Some(goal), _) => self.jam.search(walk, now, goal, effort),
            (Remedy::Ask, _, Some(other)) => {
                let lane = self.way(own.bulk.feet).take(LANE).collect();
                return (None, self.request(other, own, lane));
            }
            (Remedy::Settle, Some(goal), _) => {
                self.settled = Some((goal.ground, SETTLED));
                return (Some(Stride::Arrived), None);
            }
            (Remedy::GiveUp, ..) => return (Some(Stride::Failed), None),
            _ => {}
        }
        (None, None)
    }

    /// What to ask of `other` so that `lane` is free, if the body goes first.
    fn request(&mut self, other: &Walker, own: &Walker, lane: Vec<Vec3>) -> Option<(u64, Request)> {
        let is_asker = self
            .aside
            .as_ref()
            .is_some_and(|aside| aside.request.from == other.id);
        let may_ask = !is_asker
            && self.until_asking <= 0.0
            && other.can_make_way
            && own.precedence > other.precedence;
        let precedence = own.precedence.filter(|_| may_ask)?;
        let mut lanes = self
            .aside
            .as_ref()
            .map_or_else(Vec::new, |aside| aside.request.lanes.clone());
        lanes.push((lane, own.bulk.radius));
        self.until_asking = RETRY;
        self.walk
            .iter_mut()
            .for_each(|walk| walk.headway.set_back());
        Some((
            other.id,
            Request {
                from: own.id,
                precedence,
                lanes,
            },
        ))
    }

    fn present_walk(&self) -> Option<&Walk> {
        self.aside.as_ref().map_or(self.walk(), Aside::walk)
    }

    /// From `feet` along the waypoints, or nothing while the body stands.
    fn way(&self, feet: Vec3) -> impl Iterator<Item = Vec3> {
        let ahead = self.present_walk().map(|walk| walk.path.ahead_on_foot());
        ahead
            .into_iter()
            .flat_map(move |ahead| [feet].into_iter().chain(ahead.iter().copied()))
    }

    /// The body as others know it.
    fn walker(&mut self, now: &Situation, traffic: &mut Traffic) -> Walker {
        let feet = now.bulk.feet;
        let is_crossing = self.walk().is_some_and(Walk::is_direct) || self.landing().is_some();
        let precedence = match &self.aside {
            Some(aside) => aside.precedence(),
            None => self.walk.is_some().then(|| Precedence {
                is_crossing,
                is_making_way: false,
                is_cornered: self.cornered > 0.0,
                ticket: Reverse(*self.ticket.get_or_insert_with(|| traffic.ticket())),
                removes: Reverse(0),
            }),
        };
        let stalled = self.present_walk().map(|walk| walk.headway.stalled());
        let stalled = self.landing().map(|_| 0.0).or(stalled);
        Walker {
            id: now.id,
            frame: now.frame,
            // One in mid-leap holds the place where he will land.
            bulk: Bulk {
                feet: self.landing().unwrap_or(feet),
                ..now.bulk
            },
            layers: now.layers,
            mask: now.mask,
            velocity: self
                .last
                .map_or(Vec3::ZERO, |last| (feet - last).with_y(0.0) / now.delta),
            way: self.way(feet).take(4).collect(),
            // One who is still looking for where to go is as good as on his way, unless he has just found nowhere.
            stalled: stalled.or(precedence.map(|_| if self.cornered > 0.0 { HALTED } else { 0.0 })),
            precedence,
            can_make_way: now.can_make_way
                && !is_crossing
                && self.cornered
                    <= if self.walk.is_some() {
                        CORNERED - RETRY
                    } else {
                        0.0
                    },
            is_busy: now.is_busy,
            waits_for: self.settled.map(|(ground, _)| ground),
        }
    }
}
