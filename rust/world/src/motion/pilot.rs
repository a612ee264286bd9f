//! One body's decisions on each frame: its walk, among the others.

mod dealings;

use glam::Vec3;

use super::aside::{Aside, Ending};
use super::jam::Jam;
use super::leap::Leap;
use super::steering::Surroundings;
use super::traffic::Walker;
use super::{Clearance, Destination, Drift, Link, Obstacle, Stride, Traffic, Walk, Way};
use crate::bulk::Bulk;

/// Metres from its side within which a body heeds other walkers.
const NEAR: f32 = 4.0;
/// The same while it looks for a way, or waits for someone to pass.
const FAR: f32 = 9.0;
/// Seconds for which one who could not make way goes first.
const CORNERED: f32 = 4.0;

/// What a body ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collision {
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
    pub contact: Option<Collision>,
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Doubt {
    /// A path is checked once the walk is in trouble.
    #[default]
    Untried,
    /// The navmesh has misled it, so each path is checked at once.
    Justified,
    /// It found no better way, and does not look again on this walk.
    Fruitless,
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
    /// The middle of the link that the leap is over.
    link: Vec3,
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
    /// What has come of doubting that its paths lead to the right storey.
    doubt: Doubt,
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
        if self.doubt == Doubt::Fruitless {
            self.doubt = Doubt::Untried;
        }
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
        self.link = link.middle();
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

    /// Whether the body has left its place or its way to let another by.
    pub fn is_making_way(&self) -> bool {
        self.aside.is_some()
    }

    /// Whether any walk has just ended beside those who stand at its goal.
    pub fn has_settled(&self) -> bool {
        self.settled.is_some_and(|(_, left)| left > 0.0)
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
        } else if !self.is_idle() && !self.queues_for_link(now, &own, traffic) {
            let is_looking = self.aside.is_some() || self.jam.is_searching();
            let mut walkers = traffic.near(&own, if is_looking { FAR } else { NEAR });
            // The body that it walks to is there to be touched.
            let sought = goal
                .and_then(|goal| goal.body)
                .filter(|_| self.aside.is_none());
            walkers.retain(|other| sought.is_none_or(|(id, _)| other.id != id));
            let around = Surroundings {
                walkers: &walkers,
                obstacles,
            };
            stride = self.choose(now, goal, around, level);
            if let Stride::Go { direction, limit } = stride {
                stride = self.go(direction, limit, now, around, level);
                let (ending, request) = self.unblock(now, goal, &own, around, level);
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

    /// What the body would do if nobody were in its way.
    fn choose(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        around: Surroundings,
        level: &mut dyn Clearance,
    ) -> Stride {
        if let Some(aside) = &mut self.aside {
            match aside.step(now, self.walk.is_some(), around, level) {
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
        let Some((walk, goal)) = self.walk.as_mut().zip(goal) else {
            return Stride::Stand;
        };
        let is_doubted = match self.doubt {
            Doubt::Untried => walk.headway.is_troubled(),
            doubt => doubt == Doubt::Justified,
        };
        if is_doubted && let Some(sound) = walk.check_storeys(now.bulk.feet, level) {
            self.jam.search_for_stairs(sound, now.bulk, goal);
        }
        if !self.jam.is_searching_for_stairs() {
            return walk.step(now, goal, level);
        }
        // Whoever is on the stairs will have gone, or can be asked to.
        let alone = Surroundings {
            walkers: &[],
            ..around
        };
        self.jam.advance(walk, now, alone, level);
        if !self.jam.is_searching() {
            self.doubt = match self.jam.since_failure() {
                None => Doubt::Justified,
                Some(_) => Doubt::Fruitless,
            };
        }
        Stride::Stand
    }
}
