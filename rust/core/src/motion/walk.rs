//! One journey, from the order to arrival or failure.

use glam::{Vec3, Vec3Swizzles};

use super::dodge::Dodge;
use super::path::Path;

/// The least seconds between two paths.
const REPATH_INTERVAL: f32 = 0.25;
/// Metres that a body may leave the navmesh to reach a goal by a wall.
const OVERHANG: f32 = 0.4;
/// Metres of height within which two points are on one storey, wherever the body's origin is.
const STOREY: f32 = 1.6;
/// Metres within which every walk has arrived.
const PRECISION: f32 = 0.05;

/// Whether a body at `position` is at `goal`, seen from above and on the same storey.
pub fn is_near(position: Vec3, goal: Vec3, within: f32) -> bool {
    position.xz().distance(goal.xz()) <= within.max(PRECISION)
        && (position.y - goal.y).abs() <= within.max(STOREY)
}

/// Whether a path that stops at `end` lets a body come `within` so many metres of `goal`.
pub fn leads_to(end: Vec3, goal: Vec3, within: f32) -> bool {
    is_near(end, goal, within + OVERHANG)
}

/// How things stand at the start of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// Where the body is.
    pub position: Vec3,
    /// Where the goal is now.
    pub goal: Vec3,
    /// The normal of an obstacle that the body ran into on the last frame.
    pub contact: Option<Vec3>,
    /// Metres a second at which the body means to go.
    pub speed: f32,
    /// Seconds that the frame lasts.
    pub delta: f32,
}

/// What a body is to do on this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// Walk.
    Go {
        /// A level unit vector.
        direction: Vec3,
        /// Metres beyond which the step would overshoot.
        limit: f32,
    },
    /// Stand until there is a path.
    Wait,
    /// It stands at the start of the link with this index.
    Link(usize),
    /// It is there.
    Arrived,
    /// The goal cannot be reached, or the body is stuck.
    Failed,
}

/// Steers a body along paths that its owner supplies whenever [`Walk::wants_path`].
#[derive(Clone, Debug, Default)]
pub struct Walk {
    within: f32,
    /// Seconds without headway after which it fails.
    patience: f32,
    is_direct: bool,
    path: Path,
    links: Vec<Vec3>,
    planned_for: Option<Vec3>,
    /// Seconds since the last path.
    path_age: f32,
    /// Whether a path is due, and its owner cannot supply it yet.
    is_postponed: bool,
    dodge: Dodge,
    /// Where the body was on the last frame, and the way that the path then led.
    last: Option<(Vec3, Vec3)>,
    /// Metres gained along the path since headway was last made. Going back counts against it.
    gain: f32,
    /// Seconds since headway was last made.
    stalled: f32,
}

impl Walk {
    /// A walk that ends `within` so many metres of its goal, or after `patience` seconds stuck.
    pub fn new(within: f32, patience: f32) -> Self {
        Self {
            within: within.max(PRECISION),
            patience,
            ..Self::default()
        }
    }

    /// Walks straight from point to point, asking for no path and dodging nothing.
    pub fn directly(self, points: Vec<Vec3>) -> Self {
        Self {
            is_direct: true,
            planned_for: points.last().copied(),
            path: Path::new(points),
            ..self
        }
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
            Some(_) => (self.path.remaining(position) * 0.15).max(0.5),
            None => PRECISION,
        };
        self.path.is_empty() || planned_for.distance(goal) > slack || self.path.is_lost(position)
    }

    /// Asks for a new path at once, as the navmesh has changed or the body has been carried.
    pub fn forget_path(&mut self) {
        if !self.is_direct {
            (self.planned_for, self.last) = (None, None);
        }
    }

    /// Takes a path to `goal`, empty if there is no navmesh yet. `links` are the waypoints at
    /// which to stop and report [`Stride::Link`].
    pub fn set_path(&mut self, points: Vec<Vec3>, links: Vec<Vec3>, goal: Vec3) {
        (self.path, self.links) = (Path::new(points), links);
        (self.planned_for, self.path_age) = (Some(goal), 0.0);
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

    /// Seconds since the body last made headway.
    pub fn stalled(&self) -> f32 {
        self.stalled
    }

    /// Whether the body has left its path to step round something.
    pub fn is_dodging(&self) -> bool {
        self.dodge.is_active()
    }

    /// Dodges to the other side, as there is no ground on this one.
    pub fn dodge_back(&mut self) {
        self.dodge.turn_back();
    }

    /// Decides one frame.
    pub fn step(&mut self, now: Situation) -> Stride {
        let Situation { position, goal, .. } = now;
        self.path_age += now.delta;
        if !position.is_finite() || !goal.is_finite() {
            return Stride::Failed;
        }
        if self.path.is_empty() {
            return if is_near(position, goal, self.within) && !self.is_postponed {
                Stride::Arrived
            } else {
                Stride::Wait
            };
        }
        while let Some(waypoint) = self.path.pass(position, (now.speed * now.delta).max(0.15)) {
            if let Some(link) = self.links.iter().position(|&start| start == waypoint) {
                return Stride::Link(link);
            }
        }
        let ends_at_goal = self
            .path
            .end()
            .is_some_and(|end| leads_to(end, goal, self.within));
        // A goal that is close but a long walk away is behind a wall.
        if is_near(position, goal, self.within)
            && self.path.remaining(position) <= self.within * 1.5 + 1.0
            && (ends_at_goal || !self.is_postponed)
        {
            return Stride::Arrived;
        }
        let sees_goal = self.path.is_on_last_leg() && ends_at_goal;
        let aim = match self.path.next() {
            _ if sees_goal && self.path.remaining(position) < 1.0 => goal,
            Some(waypoint) => waypoint,
            None if self.is_postponed => return Stride::Wait,
            None if self
                .planned_for
                .is_some_and(|old| old.distance(goal) > PRECISION) =>
            {
                return self
                    .watch(now, Vec3::ZERO)
                    .map_or(Stride::Failed, |_| Stride::Wait);
            }
            None => return Stride::Failed,
        };
        let offset = (aim - position).with_y(0.0);
        let wanted = offset.normalize_or_zero();
        let Some(is_still) = self.watch(now, wanted) else {
            return Stride::Failed;
        };
        let contact = now.contact.filter(|_| !self.is_direct);
        let direction = self.dodge.steer(wanted, contact, is_still, now.delta);
        Stride::Go {
            direction,
            limit: offset.length(),
        }
    }

    /// Counts the last frame's headway. Tells whether the body stood still, or `None` if it is stuck.
    fn watch(&mut self, now: Situation, wanted: Vec3) -> Option<bool> {
        let (before, heading) = self
            .last
            .replace((now.position, wanted))
            .unwrap_or((now.position, wanted));
        let moved = (now.position - before).with_y(0.0);
        self.gain += moved.dot(heading);
        if !self.is_postponed {
            self.stalled += now.delta;
        }
        if self.gain > (now.speed * self.patience / 4.0).clamp(0.01, 0.2) {
            (self.gain, self.stalled) = (0.0, 0.0);
        }
        (self.stalled <= self.patience).then(|| moved.length() < now.speed * now.delta * 0.1)
    }
}
