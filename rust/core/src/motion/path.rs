//! A body's place along a line of waypoints.

use glam::{Vec3, Vec3Swizzles};

/// Metres to the side, or above or below, at which a body has lost its path.
const ASTRAY: f32 = 2.0;

/// Distances are measured from above, as a navmesh floats over the floor by an unknown amount.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    points: Vec<Vec3>,
    next: usize,
    /// Metres from the next waypoint to the end.
    beyond_next: f32,
}

pub(super) fn length(points: &[Vec3]) -> f32 {
    points
        .windows(2)
        .map(|leg| leg[0].xz().distance(leg[1].xz()))
        .sum()
}

impl Path {
    pub fn new(points: Vec<Vec3>) -> Self {
        Self {
            beyond_next: length(&points),
            points,
            next: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn next(&self) -> Option<Vec3> {
        self.points.get(self.next).copied()
    }

    pub fn ahead(&self) -> &[Vec3] {
        &self.points[self.next..]
    }

    pub fn end(&self) -> Option<Vec3> {
        self.points.last().copied()
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.next + 1 >= self.points.len()
    }

    pub fn remaining(&self, position: Vec3) -> f32 {
        self.next().map_or(0.0, |next| {
            position.xz().distance(next.xz()) + self.beyond_next
        })
    }

    /// Ticks off the next waypoint and returns it, if the body is within `reach` or just past it.
    pub fn pass(&mut self, position: Vec3, reach: f32) -> Option<Vec3> {
        let waypoint = self.next()?;
        let offset = (position - waypoint).xz();
        let is_past = match self.next.checked_sub(1) {
            Some(previous) => offset.dot((waypoint - self.points[previous]).xz()) > 0.0,
            // The first is only the nearest point of the navmesh to where the body started.
            None => true,
        };
        if offset.length() > if is_past { reach.max(0.5) } else { reach } {
            return None;
        }
        self.next += 1;
        self.beyond_next -= self
            .next()
            .map_or(0.0, |next| waypoint.xz().distance(next.xz()));
        Some(waypoint)
    }

    /// Whether the body has been pushed, or has fallen, away from the leg that it is on.
    pub fn is_lost(&self, position: Vec3) -> bool {
        let (Some(to), Some(previous)) = (self.next(), self.next.checked_sub(1)) else {
            return false;
        };
        let from = self.points[previous];
        let leg = (to - from).xz();
        let along = (position - from).xz().dot(leg) / leg.length_squared().max(1e-6);
        let aside = position
            .xz()
            .distance(from.lerp(to, along.clamp(0.0, 1.0)).xz());
        aside > ASTRAY
            || !(from.y.min(to.y) - ASTRAY..=from.y.max(to.y) + ASTRAY).contains(&position.y)
    }
}
