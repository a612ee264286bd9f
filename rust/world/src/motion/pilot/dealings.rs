//! A pilot's dealings with what is in its way: steering by it, waiting for it, and asking it to move.

use std::cmp::Reverse;

use glam::Vec3;

use super::{CORNERED, Pilot, Situation};
use crate::motion::aside::Aside;
use crate::motion::remedy::{Block, Remedy};
use crate::motion::steering::{Surroundings, shares_level, steer};
use crate::motion::traffic::{HALTED, Precedence, Walker, WayRequest};
use crate::motion::{Clearance, Destination, Stride, Traffic, Walk};

/// Metres from its side within which a walker may be why a body finds no way.
const CROWDING: f32 = 1.5;
/// Seconds between two requests to make way.
const RETRY: f32 = 0.6;
/// Seconds for which a body that others kept from its goal counts as being there.
const SETTLED: f32 = 1.0;
/// Metres before a link at which a body waits for its turn.
const LINK_QUEUE: f32 = 2.0;
/// Waypoints that another is asked to keep clear of.
const LANE: usize = 8;

impl Pilot {
    /// Whether to stand back from a link, as another takes it first, from either end.
    pub(super) fn queues_for_link(
        &mut self,
        now: &Situation,
        own: &Walker,
        traffic: &Traffic,
    ) -> bool {
        let Some((link, walk)) = own.link.zip(self.walk.as_mut()) else {
            return false;
        };
        let others = traffic.near(own, 2.0 * link.distance(now.bulk.feet) + LINK_QUEUE);
        let first = (others.into_iter())
            .filter(|other| other.link.is_some_and(|its| its.distance(link) < 0.5))
            .filter(|other| other.precedence > own.precedence)
            .max_by_key(|other| other.precedence);
        let Some(first) = first else {
            return false;
        };
        walk.wait_for(first, now);
        // Once it is stuck, its walk fails as any other does.
        !walk.headway.is_stuck()
    }

    /// Goes on with the leap, which begins once nobody stands in its course.
    pub(super) fn leap(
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
                    walk.wait_for(other, now);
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

    pub(super) fn go(
        &mut self,
        direction: Vec3,
        limit: f32,
        now: &Situation,
        around: Surroundings,
        level: &mut dyn Clearance,
    ) -> Stride {
        let foresight = if self.is_off_path() {
            0.0
        } else {
            limit + now.bulk.radius
        };
        let steered = steer(direction * now.speed, foresight, now, around, level);
        self.jam.note(
            now,
            direction,
            steered.is_hindered || now.contact.is_some() || self.is_held_back,
        );
        let touched = now.contact.map(|contact| contact.collider);
        let touched = touched.filter(|&id| around.walkers.iter().any(|other| other.id == id));
        let lingering = self
            .blocker
            .filter(|_| self.jam.blocked() > 0.0 && now.contact.is_none());
        // Where there is no way round a wall, it may be that the way is full.
        let is_ahead = |other: &&&Walker| {
            (other.bulk.feet - now.bulk.feet).dot(direction) > 0.0
                && shares_level(&now.bulk, &other.bulk)
        };
        let ahead = around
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
    pub(super) fn unblock(
        &mut self,
        now: &Situation,
        goal: Option<&Destination>,
        own: &Walker,
        around: Surroundings,
        level: &mut dyn Clearance,
    ) -> (Option<Stride>, Option<(u64, WayRequest)>) {
        let blocker = around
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
        self.jam.advance(walk, now, around, level);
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
    fn request(
        &mut self,
        other: &Walker,
        own: &Walker,
        lane: Vec<Vec3>,
    ) -> Option<(u64, WayRequest)> {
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
        if let Some(walk) = (self.aside.as_mut()).map_or(self.walk.as_mut(), Aside::walk_mut) {
            walk.headway.set_back();
        }
        Some((
            other.id,
            WayRequest {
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
    pub(super) fn walker(&mut self, now: &Situation, traffic: &mut Traffic) -> Walker {
        let feet = now.bulk.feet;
        let is_crossing = self.walk().is_some_and(Walk::is_direct) || self.landing().is_some();
        let precedence = match &self.aside {
            Some(aside) => aside.precedence(),
            None => self.walk.is_some().then(|| Precedence {
                is_crossing,
                is_making_way: false,
                is_cornered: self.cornered > 0.0,
                ticket: Reverse(*self.ticket.get_or_insert_with(|| traffic.ticket())),
                handed_on: Reverse(0),
            }),
        };
        let stalled = self.present_walk().map(|walk| walk.headway.stalled());
        let stalled = self.landing().map(|_| 0.0).or(stalled);
        let leap = self.leap.as_ref().filter(|leap| leap.has_begun());
        let ahead = self.walk().filter(|_| self.aside.is_none());
        let ahead =
            ahead.and_then(|walk| walk.path.link_within(feet, LINK_QUEUE + now.bulk.radius));
        Walker {
            link: (self.leap.as_ref().map(|_| self.link)).or(ahead.map(|link| link.middle())),
            id: now.id,
            frame: now.frame,
            bulk: leap.map_or(now.bulk, |leap| leap.claim(&now.bulk)),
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
