//! When a body is at a goal, and whether a path gets it there.

use glam::{Vec3, Vec3Swizzles};

use super::{Clearance, Way};
use crate::bulk::Bulk;

/// Metres within which every walk has arrived.
pub(super) const PRECISION: f32 = 0.05;
/// Metres that a body may leave the navmesh to reach a goal by a wall, where it can feel its way.
const OVERHANG: f32 = 0.6;
/// The same, for a walker who knows nothing but the navmesh.
const BLIND_OVERHANG: f32 = 0.4;
/// The most metres by which a navmesh floats above its floor.
const FLOAT: f32 = 0.6;

/// Whether a person at `position` is at `goal`, for an agent that has no shape to measure.
pub fn is_near(position: Vec3, goal: Vec3, within: f32) -> bool {
    Destination::point(goal, within).is_reached_by(&Bulk::person(position))
}

/// Whether a path that stops at `end` lets such an agent come `within` so many metres of `goal`.
pub fn leads_to(end: Vec3, goal: Vec3, within: f32) -> bool {
    is_near(end, goal, within + BLIND_OVERHANG)
}

/// Where a walk ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Destination {
    /// The floor under the goal.
    pub ground: Vec3,
    /// Metres from there, seen from above, that are near enough.
    pub within: f32,
    /// The goal's id and radius in metres, if it is a body, which it is enough to touch.
    pub body: Option<(u64, f32)>,
}

impl Destination {
    /// A place on the floor.
    pub fn point(ground: Vec3, within: f32) -> Self {
        Self {
            ground,
            within,
            body: None,
        }
    }

    /// Whether `bulk` stands there. What is lower than its top cannot be on the storey above.
    pub fn is_reached_by(&self, bulk: &Bulk) -> bool {
        self.distance(bulk.feet) <= self.within.max(PRECISION)
            && (self.ground.y - bulk.feet.y).abs() <= self.storey(bulk)
    }

    /// Whether a body like `bulk` gets there from `end`, the last point of a path.
    pub fn is_reached_from(&self, end: Vec3, bulk: &Bulk, level: &mut dyn Clearance) -> bool {
        let storey = self.storey(bulk);
        if !(-storey - FLOAT..=storey).contains(&(self.ground.y - end.y)) {
            return false;
        }
        let beyond = self.distance(end) - self.nearest(bulk);
        let onward = (self.ground - end).with_y(0.0).normalize_or_zero() * beyond;
        if beyond <= 0.0 || beyond > OVERHANG {
            return beyond <= 0.0;
        }
        // A navmesh floats, so from its height the top of a desk would pass for the floor.
        level.stand(end + onward).is_some_and(|feet| {
            (level.floor(end))
                .is_none_or(|floor| feet.y - floor.y <= level.knee_height().max(beyond))
        })
    }

    /// Whether it gets there by walking `way`.
    pub fn is_reached_along(&self, way: &Way, bulk: &Bulk, level: &mut dyn Clearance) -> bool {
        (way.points.last()).is_some_and(|&end| self.is_reached_from(end, bulk, level))
    }

    /// Metres from the goal at which a body like `bulk` stops.
    pub(super) fn nearest(&self, bulk: &Bulk) -> f32 {
        let touching = self.body.map_or(0.0, |(_, radius)| radius + bulk.radius);
        self.within.max(touching).max(PRECISION)
    }

    /// Metres to `point`, seen from above.
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        self.ground.xz().distance(point.xz())
    }

    fn storey(&self, bulk: &Bulk) -> f32 {
        self.within.max(bulk.height).max(FLOAT)
    }
}
