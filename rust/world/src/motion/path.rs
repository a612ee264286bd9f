//! A body's place along a line of waypoints.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec3Swizzles};

use super::Clearance;
use crate::bulk::Bulk;
use crate::navmesh::share_along;

/// Metres to the side, or above or below, at which a body has lost its path.
const ASTRAY: f32 = 2.0;
/// Metres above or below a straight line at which a waypoint is worth keeping.
const HUMP: f32 = 0.5;
/// Metres between the marks along a path.
pub(super) const SPACING: f32 = 0.25;

/// A point on a path, and the number of waypoints that lie before it.
pub(super) type Mark = (Vec3, usize);

/// Two waypoints that no navmesh joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// What the link belongs to.
    pub owner: u64,
    /// Where it is taken.
    pub start: Vec3,
    /// The waypoint after that.
    pub end: Vec3,
}

impl Link {
    /// The same point for those who take it either way.
    pub(super) fn middle(&self) -> Vec3 {
        self.start.midpoint(self.end)
    }
}

/// What a pathfinder gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Way {
    /// Empty if there is no navmesh yet.
    pub points: Vec<Vec3>,
    /// Those among the points.
    pub links: Vec<Link>,
}

impl From<Vec<Vec3>> for Way {
    fn from(points: Vec<Vec3>) -> Self {
        Self {
            points,
            links: Vec::new(),
        }
    }
}

/// Distances are measured from above, as a navmesh floats over the floor by an unknown amount.
#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    points: Vec<Vec3>,
    links: Vec<Link>,
    next: usize,
    /// Metres from the next waypoint to the end.
    beyond_next: f32,
    /// So many waypoints are known to suit the body.
    fitted: usize,
    /// So many waypoints must be passed before a pathfinder would know where the body is.
    committed: usize,
}

/// A ladder has no length from above.
fn span(from: Vec3, to: Vec3) -> f32 {
    from.xz().distance(to.xz()).max((to.y - from.y).abs())
}

pub(super) fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| span(leg[0], leg[1])).sum()
}

/// The point between `from` and `to` that is nearest to `point`, seen from above.
pub(super) fn nearest_on(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    from.lerp(to, share_along(from.xz(), to.xz(), point.xz()))
}

/// Whether `point` is `within` so many metres of a line, seen from above and on its storey.
pub(super) fn is_near_line(line: &[Vec3], point: Vec3, within: f32) -> bool {
    let ends = line.iter().zip(line.iter().skip(1).chain(line.last()));
    ends.map(|(&from, &to)| nearest_on(from, to, point) - point)
        .any(|offset| offset.xz().length() < within && offset.y.abs() < 1.5)
}

/// Marks on the way from `from` along `waypoints`, over a `stretch` of it in metres.
pub(super) fn marks_along(
    mut from: Vec3,
    waypoints: &[Vec3],
    stretch: RangeInclusive<f32>,
) -> Vec<Mark> {
    let (mut marks, mut walked, mut due) = (Vec::new(), 0.0, *stretch.start());
    for (index, &to) in waypoints.iter().enumerate() {
        let span = from.xz().distance(to.xz());
        while due < (walked + span).min(*stretch.end()) {
            marks.push((from.lerp(to, (due - walked) / span), index));
            due += SPACING;
        }
        (from, walked) = (to, walked + span);
    }
    marks
}

/// Leaves out the waypoints that are less than `aside` metres off a straight line, unless they are `kept`.
pub(super) fn straighten(points: &[Vec3], aside: f32, kept: impl Fn(Vec3) -> bool) -> Vec<Vec3> {
    /// Bounds the work on a long straight path.
    const LONGEST_RUN: usize = 32;
    let mut corners: Vec<Vec3> = points.first().copied().into_iter().collect();
    let mut anchor = 0;
    for index in 1..points.len() {
        let is_skipped = |&after: &Vec3| {
            points[anchor + 1..=index].iter().all(|&point| {
                let offset = nearest_on(points[anchor], after, point) - point;
                offset.xz().length() < aside && offset.y.abs() < HUMP
            })
        };
        let may_skip = index - anchor < LONGEST_RUN && !kept(points[index]);
        if !(may_skip && points.get(index + 1).is_some_and(is_skipped)) {
            corners.push(points[index]);
            anchor = index;
        }
    }
    corners
}

impl Path {
    /// A path for a body whose feet are at `position`.
    pub fn new(
        Way {
            mut points,
            mut links,
        }: Way,
        position: Vec3,
    ) -> Self {
        // One who is part of the way along a link does not go back to its start.
        if let Some(link) = links.first_mut()
            && let Some(index) = points.iter().take(3).position(|&point| point == link.start)
            && (position - link.start)
                .xz()
                .dot((link.end - link.start).xz())
                > 0.0
            && (position.y - link.start.y).abs() < 1.0
            && is_near_line(&[link.start, link.end], position, 0.4)
        {
            points.drain(..index);
            (points[0], link.start) = (position, position);
        }
        let is_link = |point| {
            links
                .iter()
                .any(|link| link.start == point || link.end == point)
        };
        // Nor does one on a slope, whose nearest point is behind him.
        let is_on = |leg: &[Vec3]| {
            nearest_on(leg[0], leg[1], position)
                .xz()
                .distance(position.xz())
                < 0.3
        };
        let mut legs = points.windows(2).take(3).take_while(|leg| !is_link(leg[0]));
        if let Some(index) = legs.position(is_on) {
            points[index] = nearest_on(points[index], points[index + 1], position);
            points.drain(..index);
        }
        let points = straighten(&points, 0.02, is_link);
        Self {
            beyond_next: length(&points),
            points,
            links,
            ..Self::default()
        }
    }

    /// A path that is walked just as it is given.
    pub fn exact(points: Vec<Vec3>) -> Self {
        Self {
            beyond_next: length(&points),
            fitted: points.len(),
            points,
            ..Self::default()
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

    /// The waypoints ahead, up to the start of the next link.
    pub fn ahead_on_foot(&self) -> &[Vec3] {
        let ahead = self.ahead();
        let link = ahead
            .iter()
            .position(|&point| self.link_from(point).is_some());
        &ahead[..link.map_or(ahead.len(), |index| index + 1)]
    }

    pub fn end(&self) -> Option<Vec3> {
        self.points.last().copied()
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.next + 1 >= self.points.len()
    }

    pub fn is_committed(&self) -> bool {
        self.next < self.committed
    }

    /// Keeps to this path until the next waypoint.
    pub fn commit(&mut self) {
        self.committed = self.next + 1;
    }

    pub fn link_from(&self, start: Vec3) -> Option<Link> {
        self.links.iter().find(|link| link.start == start).copied()
    }

    /// The next link, if it starts `within` so many metres of walking from `position`.
    pub fn link_within(&self, position: Vec3, within: f32) -> Option<Link> {
        let ahead = (!self.links.is_empty()).then(|| self.ahead_on_foot())?;
        let link = self.link_from(*ahead.last()?)?;
        (position.xz().distance(ahead[0].xz()) + length(ahead) < within).then_some(link)
    }

    pub fn remaining(&self, position: Vec3) -> f32 {
        self.next().map_or(0.0, |next| {
            position.xz().distance(next.xz()) + self.beyond_next
        })
    }

    /// Ticks off the next waypoint and returns it, if the body is within `reach`, or past it and within `wide`.
    pub fn pass(&mut self, position: Vec3, reach: f32, wide: f32) -> Option<Vec3> {
        let waypoint = self.next()?;
        let offset = (position - waypoint).xz();
        let is_past = match self.next.checked_sub(1) {
            Some(previous) => offset.dot((waypoint - self.points[previous]).xz()) >= 0.0,
            // The first is only the nearest point of the navmesh to where the body started.
            None => true,
        };
        if offset.length() > if is_past { reach.max(wide) } else { reach } {
            return None;
        }
        self.next += 1;
        self.beyond_next -= self.next().map_or(0.0, |next| span(waypoint, next));
        Some(waypoint)
    }

    /// Moves the next corner outwards until the body fits there, as the navmesh may be for a slimmer one.
    pub fn fit_corner(&mut self, bulk: &Bulk, level: &mut dyn Clearance) {
        let index = self.next;
        if index < self.fitted.max(1) || self.is_on_last_leg() {
            return;
        }
        self.fitted = index + 1;
        let [before, corner, after] = [index - 1, index, index + 1].map(|index| self.points[index]);
        let away_from = |point: Vec3| (corner - point).with_y(0.0).normalize_or_zero();
        let bend = away_from(before) + away_from(after);
        if bend.length() < 0.02 || self.link_from(corner).is_some() || level.stand(corner).is_some()
        {
            return;
        }
        let step = bend.normalize() * bulk.radius / 4.0;
        let mut fits = |steps: u8| level.stand(corner + step * f32::from(steps)).is_some();
        if let Some(steps) = (1..=7).find(|&steps| fits(steps)) {
            // A little farther, so that the legs to each side clear the corner too.
            self.points[index] += step * f32::from(steps + u8::from(fits(steps + 1)));
            self.beyond_next = length(self.ahead());
        }
    }

    /// Walks `detour` in place of the next `skipped` waypoints.
    pub fn splice(&mut self, mut detour: Vec<Vec3>, skipped: usize) {
        let count = detour.len();
        detour.extend(self.ahead().iter().skip(skipped));
        *self = Self {
            links: std::mem::take(&mut self.links),
            fitted: count,
            committed: count,
            ..Self::exact(detour)
        };
    }

    /// Moves every point, as the ground under it has moved.
    pub fn carry(&mut self, carry: impl Fn(Vec3) -> Vec3) {
        let ends = self
            .links
            .iter_mut()
            .flat_map(|link| [&mut link.start, &mut link.end]);
        self.points
            .iter_mut()
            .chain(ends)
            .for_each(|point| *point = carry(*point));
        self.beyond_next = length(self.ahead());
    }

    /// Whether the body has been pushed away from the leg that it is on, or if `heights` count, is on another storey.
    pub fn is_lost(&self, position: Vec3, heights: bool) -> bool {
        let (Some(to), Some(previous)) = (self.next(), self.next.checked_sub(1)) else {
            return false;
        };
        let from = self.points[previous];
        position.xz().distance(nearest_on(from, to, position).xz()) > ASTRAY
            || heights
                && !(from.y.min(to.y) - ASTRAY..=from.y.max(to.y) + ASTRAY).contains(&position.y)
    }
}
