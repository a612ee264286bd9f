//! Convex colliders, and what they keep a body's feet out of.

use glam::Vec2;

/// Corners of the polygon that stands for a circle. Eight of them are on the axes and the diagonals.
const ROUNDNESS: u8 = 16;

/// A convex piece of the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// Its corners, in any order. Two make a line.
    pub points: Vec<Vec2>,
    /// Whether it stops only what comes down on it.
    pub is_one_way: bool,
}

/// The corners of a capsule with its round ends about `ends`, which for a circle are the same.
pub fn rounded(ends: [Vec2; 2], radius: f32) -> Vec<Vec2> {
    let turn = |step| f32::from(step) / f32::from(ROUNDNESS) * std::f32::consts::TAU;
    let ring =
        |end: Vec2| (0..ROUNDNESS).map(move |step| end + Vec2::from_angle(turn(step)) * radius);
    ends.into_iter().flat_map(ring).collect()
}

/// Where a solid keeps a body's feet from being.
pub(super) struct Grown {
    /// Its two sides, each from left to right.
    top: Vec<Vec2>,
    bottom: Vec<Vec2>,
}

/// What an upright line meets of one.
pub(super) struct Cut {
    pub top: f32,
    /// Metres by which the top falls for each to the right.
    pub slope: f32,
    pub bottom: f32,
}

impl Grown {
    /// `shape` is the body's corners, from its feet.
    pub fn new(solid: &Solid, shape: &[Vec2]) -> Self {
        let sums = |&point: &Vec2| shape.iter().map(move |&corner| point - corner);
        let mut points: Vec<_> = solid.points.iter().flat_map(sums).collect();
        points.retain(|point| point.is_finite());
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        Self {
            top: side(&points, 1.0),
            bottom: side(&points, -1.0),
        }
    }

    /// From its leftmost x to its rightmost.
    pub fn extent(&self) -> Option<(f32, f32)> {
        Some((self.top.first()?.x, self.top.last()?.x))
    }

    pub fn cut(&self, x: f32) -> Option<Cut> {
        let at = |side: &[Vec2]| {
            let edge = (side.windows(2)).find(|edge| edge[0].x <= x && x < edge[1].x)?;
            let slope = (edge[1].y - edge[0].y) / (edge[1].x - edge[0].x);
            Some((edge[0].y + slope * (x - edge[0].x), slope))
        };
        let ((top, slope), (bottom, _)) = (at(&self.top)?, at(&self.bottom)?);
        Some(Cut { top, slope, bottom })
    }
}

/// One side of the convex hull of `points`, which are sorted from left to right.
fn side(points: &[Vec2], sign: f32) -> Vec<Vec2> {
    let mut side: Vec<Vec2> = Vec::new();
    for &point in points {
        while let [.., a, b] = side[..]
            && (b - a).perp_dot(point - b) * sign <= 0.0
        {
            side.pop();
        }
        side.push(point);
    }
    side
}
