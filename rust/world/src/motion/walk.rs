//! One journey, from the order to arrival or failure.

use glam::{Vec3, Vec3Swizzles};

use super::arrival::PRECISION;
use super::headway::Headway;
use super::path::{Mark, Path};
use super::storeys::sound_end;
use super::traffic::Walker;
use super::{Clearance, Destination, Drift, Link, Manner, Situation, Way};

/// The least seconds between two paths.
const REPATH_INTERVAL: f32 = 0.25;
/// Metres that the goal must move for a body to leave a detour.
const WORTH_LEAVING: f32 = 3.0;

/// The most metres a second that stairs take a body up or down.
const STAIRS: f32 = 3.0;
/// Metres beyond that which make a fall.
const FALL: f32 = 0.5;

/// What a body is to do on this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// Walk.
    Go {
        /// A level unit vector.
        direction: Vec3,
        /// Metres beyond which the step would overshoot, or run into someone.
        limit: f32,
    },
    /// Be at this point of a leap over a link.
    Leap(Vec3, Manner),
    /// Stand.
    Stand,
    /// Stand until there is a path.
    Wait,
    /// It stands at the start of this link. It walks straight across, unless it is taken over some other way.
    Link(Link),
    /// It is there.
    Arrived,
    /// The goal cannot be reached, or the body is stuck.
    Failed,
}

/// Follows paths that its owner supplies whenever [`Walk::wants_path`].
#[derive(Clone, Debug)]
pub struct Walk {
    is_direct: bool,
    pub(super) path: Path,
    pub(super) headway: Headway,
    /// Where the goal was when the path was found.
    planned_for: Option<Vec3>,
    /// Whether the path gets there, once that has been asked.
    leads_there: Option<bool>,
    /// Seconds since the last path.
    path_age: f32,
    is_outdated: bool,
    /// Whether the path has been checked against the floor.
    is_checked: bool,
    /// The body's height on the last frame.
    last_height: Option<f32>,
    /// Metres by which that has lately changed faster than on any stairs. It stays once it is a fall.
    jolt: f32,
    /// Whether a path is due, and its owner cannot supply it yet.
    is_postponed: bool,
}

impl Walk {
    /// A walk that fails after `patience` seconds without headway.
    pub fn new(patience: f32) -> Self {
        Self {
            is_direct: false,
            path: Path::default(),
            headway: Headway::new(patience),
            planned_for: None,
            leads_there: None,
            path_age: REPATH_INTERVAL,
            is_outdated: false,
            is_checked: false,
            last_height: None,
            jolt: 0.0,
            is_postponed: false,
        }
    }

    /// Walks straight from point to point, asking for no path and going round nothing.
    pub fn directly(self, points: Vec<Vec3>) -> Self {
        Self {
            is_direct: true,
            planned_for: points.last().copied(),
            leads_there: Some(true),
            path: Path::exact(points),
            ..self
        }
    }

    /// Whether it was made by [`Self::directly`].
    pub fn is_direct(&self) -> bool {
        self.is_direct
    }

    /// Whether a new path is due: the goal has gone far enough to matter, or the body is astray.
    pub fn wants_path(&self, position: Vec3, goal: Vec3) -> bool {
        let Some(planned_for) = self.planned_for else {
            return true;
        };
        if self.is_direct || self.path_age < REPATH_INTERVAL {
            return false;
        }
        let slack = match self.path.next() {
            Some(_) if self.path.is_committed() => WORTH_LEAVING,
            Some(_) => (self.path.remaining(position) * 0.15).max(0.5),
            None => PRECISION,
        };
        self.path.is_empty()
            || self.is_outdated && !self.path.is_committed()
            || planned_for.distance(goal) > slack
            || self.path.is_lost(position, self.heeds_heights())
    }

    /// Asks for a new path soon, as the navmesh has changed.
    pub fn outdate_path(&mut self) {
        self.is_outdated = true;
        if self.path.is_empty() {
            self.path_age = REPATH_INTERVAL;
        }
    }

    /// Drops the path, as the body has been taken elsewhere.
    pub fn forget_path(&mut self) {
        if !self.is_direct {
            (self.path, self.path_age) = (Path::default(), REPATH_INTERVAL);
        }
    }

    /// Takes a way from `position` towards `goal`.
    pub fn set_path(&mut self, way: Way, position: Vec3, goal: Vec3) {
        let before = self.left(position);
        let excused = self.planned_for.map_or(0.0, |old| old.distance(goal));
        (self.path, self.planned_for) = (Path::new(way, position), Some(goal));
        (self.jolt, self.is_checked) = (0.0, false);
        (self.path_age, self.is_outdated, self.leads_there) = (0.0, false, None);
        match (before, self.left(position)) {
            (Some(before), Some(after)) => self.headway.change_way(after - before, excused),
            (None, Some(after)) => self.headway.restart(after, excused),
            (_, None) => {}
        }
    }

    /// Walks `detour`, which starts at the body, in place of the next `skipped` waypoints.
    pub(super) fn take_detour(&mut self, detour: Vec<Vec3>, skipped: usize, position: Vec3) {
        let before = self.left(position).unwrap_or(0.0);
        self.path.splice(detour, skipped);
        self.headway
            .turn_aside(self.left(position).unwrap_or(0.0) - before);
    }

    /// The sound end of the path, if it joins the wrong storeys. Each path is checked only once.
    pub(super) fn check_storeys(
        &mut self,
        feet: Vec3,
        level: &mut dyn Clearance,
    ) -> Option<Vec<Mark>> {
        if self.is_direct || std::mem::replace(&mut self.is_checked, true) {
            return None;
        }
        let end = self.path.end()?;
        match self.path.ahead_on_foot() {
            [] => sound_end(feet, &[end], level),
            ahead => sound_end(feet, ahead, level),
        }
    }

    /// Says whether a path that is due has been put off. Meanwhile the body follows its old path,
    /// stands at the end of it, and does not fail.
    pub fn set_postponed(&mut self, is_postponed: bool) {
        self.is_postponed = is_postponed;
    }

    /// Whether a path that is due has been put off.
    pub fn is_postponed(&self) -> bool {
        self.is_postponed
    }

    /// The waypoints that are still to be passed.
    pub fn waypoints_ahead(&self) -> &[Vec3] {
        self.path.ahead()
    }

    /// Whether the path is known to stop short of the goal.
    pub(super) fn falls_short(&self) -> bool {
        self.leads_there == Some(false)
    }

    /// Counts a frame of standing for `other`, which is headway for as long as he makes any.
    pub(super) fn wait_for(&mut self, other: &Walker, now: &Situation) {
        self.headway.note(f32::INFINITY, now.speed, now.delta);
        self.headway
            .wait_behind(other.stalled.unwrap_or(f32::INFINITY) + now.delta);
    }

    pub(super) fn carry(&mut self, drift: &Drift) {
        self.path.carry(|point| drift.carry(point));
        self.planned_for = self.planned_for.map(|goal| drift.carry(goal));
    }

    /// Decides one frame, as if nobody else were about.
    pub(super) fn step(
        &mut self,
        now: &Situation,
        goal: &Destination,
        level: &mut dyn Clearance,
    ) -> Stride {
        let position = now.bulk.feet;
        self.path_age += now.delta;
        if !position.is_finite() || !goal.ground.is_finite() {
            return Stride::Failed;
        }
        let is_there = goal.is_reached_by(&now.bulk);
        let Some(end) = self.path.end() else {
            return if is_there && !self.is_postponed {
                Stride::Arrived
            } else {
                Stride::Wait
            };
        };
        let planned = Destination {
            ground: self.planned_for.unwrap_or(goal.ground),
            ..*goal
        };
        let leads_there = *self
            .leads_there
            .get_or_insert_with(|| planned.is_reached_from(end, &now.bulk, level));
        let is_current = planned.ground.distance(goal.ground) <= PRECISION;
        // A goal that is close but a long walk away is behind a wall.
        if is_there
            && self.path.remaining(position) <= goal.within * 1.5 + 1.0
            && (is_current || !self.is_postponed)
        {
            return Stride::Arrived;
        }
        if let Some(link) = self.pass_waypoints(now) {
            self.path.commit();
            return Stride::Link(link);
        }
        let change = self
            .last_height
            .replace(position.y)
            .map_or(0.0, |last| (position.y - last).abs());
        if self.jolt < FALL {
            self.jolt = (self.jolt + change - STAIRS * now.delta).max(0.0);
        }
        self.path.fit_corner(&now.bulk, level);
        let sees_goal = leads_there
            && self.path.is_on_last_leg()
            && self.path.remaining(position) < 1.0
            && (self.path.next().is_none() || !self.path.is_committed())
            && planned.ground.distance(goal.ground) < 1.0;
        let aim = if sees_goal {
            Some(goal.ground)
        } else {
            self.path.next()
        };
        if aim.is_none() && self.is_postponed {
            return Stride::Wait;
        }
        self.judge(now, self.left(position).unwrap_or(0.0));
        match aim {
            _ if self.headway.is_stuck() => Stride::Failed,
            Some(aim) => Stride::Go {
                direction: (aim - position).with_y(0.0).normalize_or_zero(),
                limit: (aim - position).with_y(0.0).length(),
            },
            None if is_current && !self.is_outdated => Stride::Failed,
            None => Stride::Wait,
        }
    }

    /// Metres along the path, and on from its end to the goal that it was found for.
    fn left(&self, position: Vec3) -> Option<f32> {
        let end = self.path.end().map(|end| {
            if self.path.next().is_some() {
                end
            } else {
                position
            }
        });
        Some(self.path.remaining(position) + end?.xz().distance(self.planned_for?.xz()))
    }

    /// A bake can join stacked stairs with one polygon, whose heights are then a storey out. So a body
    /// that has walked all along its path is taken to be on it, until something goes wrong.
    fn heeds_heights(&self) -> bool {
        self.jolt >= FALL || self.path.is_on_last_leg() || self.headway.stalled() > 1.0
    }

    fn pass_waypoints(&mut self, now: &Situation) -> Option<Link> {
        // A detour has no room to spare for cutting corners.
        let least = if self.path.is_committed() { 0.03 } else { 0.15 };
        let (reach, wide) = ((now.speed * now.delta).max(least), now.bulk.radius + 0.3);
        loop {
            // The foot of a ladder may be nearer to its wall than the body can stand.
            let is_link = self.path.link_from(self.path.next()?).is_some();
            let reach = if is_link && now.contact.is_some() {
                wide
            } else {
                reach
            };
            let waypoint = self.path.pass(now.bulk.feet, reach, wide)?;
            if is_link {
                return self.path.link_from(waypoint);
            }
        }
    }

    fn judge(&mut self, now: &Situation, left: f32) {
        if now.is_shoved {
            self.headway.forgive(left);
        }
        let delta = if self.is_postponed { 0.0 } else { now.delta };
        self.headway.note(left, now.speed, delta);
    }
}
