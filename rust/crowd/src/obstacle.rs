//! The shape of something that members cannot walk through.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowl_world::navmesh::{MeshPoint, NavMesh};

/// An upright prism with rounded edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Seen from above: a point, a line, or a polygon.
    outline: Vec<Vec2>,
    /// Metres that it reaches beyond that.
    radius: f32,
    /// The box round it.
    pub(super) bounds: (Vec3, Vec3),
    /// Whether the outline keeps walkers in, so that they are not pushed out of it.
    pub(super) is_pen: bool,
}

impl Obstacle {
    /// An outline that stands on its first corner, or with one corner a pillar. As in Godot, one that is
    /// wound the other way keeps walkers in. `None` if a number is not finite.
    pub fn upright(corners: &[Vec3], radius: f32, height: f32) -> Option<Self> {
        let (foot, outline) = (
            corners.first()?.y,
            corners.iter().map(|at| at.xz()).collect(),
        );
        let mut obstacle = Self::new(outline, radius, (foot, foot + height))?;
        let first = obstacle.outline[0];
        let area = obstacle
            .edges()
            .map(|(a, b)| (a - first).perp_dot(b - first));
        obstacle.is_pen = area.sum::<f32>() < -1e-4;
        Some(obstacle)
    }

    /// All that is within `radius` of the convex hull of `points`.
    pub fn around(points: &[Vec3], radius: f32) -> Option<Self> {
        let heights = || points.iter().map(|point| point.y);
        let heights = (heights().reduce(f32::min)?, heights().reduce(f32::max)?);
        let outline = hull(points.iter().map(|point| point.xz()).collect());
        Self::new(outline, radius, (heights.0 - radius, heights.1 + radius))
    }

    fn new(outline: Vec<Vec2>, radius: f32, (foot, top): (f32, f32)) -> Option<Self> {
        let least = outline.iter().copied().reduce(Vec2::min)? - radius;
        let most = outline.iter().copied().reduce(Vec2::max)? + radius;
        let bounds = (least.extend(foot).xzy(), most.extend(top).xzy());
        let is_finite = outline.iter().all(|corner| corner.is_finite());
        (is_finite && (bounds.1 - bounds.0).is_finite() && radius >= 0.0).then_some(Self {
            outline,
            radius,
            bounds,
            is_pen: false,
        })
    }

    /// Points inside it, seen from above: its middle, and some near its edge.
    pub fn samples(&self) -> impl Iterator<Item = Vec3> {
        let middle = self.outline.iter().sum::<Vec2>() / self.outline.len() as f32;
        let corners = self.outline.iter().step_by(self.outline.len().div_ceil(8));
        let rim =
            corners.flat_map(move |corner| [0.4, 0.8].map(|share| middle.lerp(*corner, share)));
        let height = self.bounds.0.y.midpoint(self.bounds.1.y);
        std::iter::once(middle)
            .chain(rim)
            .map(move |point| point.extend(height).xzy())
    }

    /// Points all along its outline.
    pub(super) fn along(&self) -> impl Iterator<Item = Vec2> {
        (self.edges())
            .flat_map(|(a, b)| (1..16u8).map(move |step| a.lerp(b, f32::from(step) / 16.0)))
    }

    /// Whether ground leads to `spot` from beyond it. A bake leaves islands inside what is hollow.
    pub fn is_walked_into(&self, mesh: &NavMesh, spot: MeshPoint) -> bool {
        let (least, most) = (self.bounds.0.xz() - 0.1, self.bounds.1.xz() + 0.1);
        let Vec2 { x, y } = spot.flat();
        let beyond = [(least.x, y), (most.x, y), (x, least.y), (x, most.y)];
        beyond
            .into_iter()
            .any(|point| mesh.leads_to(spot, point.into()))
    }

    /// Metres from its foot to its top.
    pub fn height(&self) -> f32 {
        self.bounds.1.y - self.bounds.0.y
    }

    /// Metres from its side to `point`, which are negative inside, and the unit vector that leads out.
    pub(super) fn gap(&self, point: Vec2) -> (f32, Vec2) {
        let offsets = self.edges().map(|(a, b)| point - nearest_on(a, b, point));
        let away = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let away = away.unwrap_or_default();
        let sign = if self.holds(point) { -1.0 } else { 1.0 };
        (
            away.length() * sign - self.radius,
            away.normalize_or(Vec2::X) * sign,
        )
    }

    /// Whether a straight walk goes through its outline, other than from inside.
    pub(super) fn is_crossed_by(&self, from: Vec2, to: Vec2) -> bool {
        self.edges().any(|(a, b)| cross(a, b, from, to)) && !self.holds(from)
    }

    /// Whether a straight walk comes within `berth` metres of it.
    pub(super) fn is_met_by(&self, from: Vec2, to: Vec2, berth: f32) -> bool {
        let is_near = |a, b, point| nearest_on(a, b, point).distance(point) < berth + self.radius;
        let meets = |(a, b)| cross(a, b, from, to) || is_near(from, to, a) || is_near(a, b, to);
        self.edges().any(meets) || self.holds(to)
    }

    /// Whether the two come within so many metres of each other.
    pub(super) fn is_near(&self, other: &Self, within: f32) -> bool {
        let meets = |a: &Self, b: &Self| {
            (a.edges()).any(|(from, to)| b.is_met_by(from, to, within + a.radius))
        };
        meets(self, other) || meets(other, self)
    }

    /// Where a step from `from` to `to` ends, for one who keeps `berth` metres from it.
    pub(super) fn resolve(&self, from: Vec2, to: Vec2, berth: f32) -> Vec2 {
        let at = if self.is_crossed_by(from, to) {
            from
        } else {
            to
        };
        let (gap, out) = self.gap(at);
        at + out * (berth - gap).max(0.0)
    }

    /// The radians by which one at `from` must turn from `forwards`, to the `side` that is 1 or -1, to
    /// pass it by `berth` metres, and how far to go that way.
    pub(super) fn tangent(&self, from: Vec2, forwards: Vec2, side: f32, berth: f32) -> (f32, f32) {
        let lines = self.outline.iter().map(|&corner| {
            let (offset, distance) = (corner - from, corner.distance(from).max(1e-4));
            let spread = ((berth + self.radius) / distance).min(1.0).asin();
            (forwards.angle_to(offset) * side + spread, distance)
        });
        let (angle, distance) = lines.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        (angle, distance.max(2.0 * berth))
    }

    /// Points all round it, in order, `berth` metres from its side.
    pub(super) fn surround(&self, berth: f32) -> Vec<Vec2> {
        let offset = |step: u8| Vec2::from_angle(f32::from(step) * std::f32::consts::FRAC_PI_4);
        let grow = |corner| (0..8).map(move |step| corner + offset(step) * (berth + self.radius));
        let ring = hull(self.outline.iter().copied().flat_map(grow).collect());
        let sides = ring.iter().zip(ring.iter().cycle().skip(1));
        let divide = |(&a, &b): (&Vec2, &Vec2)| {
            let count = (a.distance(b) * 4.0).ceil().clamp(1.0, 64.0);
            (0..count as u8).map(move |step| a.lerp(b, f32::from(step) / count))
        };
        sides.flat_map(divide).collect()
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let (corners, count) = (|| self.outline.iter().copied(), self.outline.len());
        let edges = corners().zip(corners().cycle().skip(1));
        edges.take(if count == 2 { 1 } else { count })
    }

    fn holds(&self, point: Vec2) -> bool {
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.outline.len() > 2 && !self.is_pen && self.edges().filter(crosses).count() % 2 == 1
    }
}

fn nearest_on(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-9);
    a.lerp(b, share.clamp(0.0, 1.0))
}

/// Whether two lines cross. A point that is on the first counts as being on its left.
fn cross(a: Vec2, b: Vec2, from: Vec2, to: Vec2) -> bool {
    let is_left =
        |start: Vec2, end: Vec2, point: Vec2| (end - start).perp_dot(point - start) >= 0.0;
    is_left(a, b, from) != is_left(a, b, to) && is_left(from, to, a) != is_left(from, to, b)
}

fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup_by(|a, b| a.distance_squared(*b) < 1e-8);
    if points.len() < 3 {
        return points;
    }
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 1e-6) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}
