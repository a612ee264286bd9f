//! Ground that a game asks walkers to keep off, though nothing solid is there.

use glam::{Vec3, Vec3Swizzles};

use super::path::nearest_on;
use crate::bulk::Bulk;

/// Metres from a body within which obstacles are heeded.
const RANGE: f32 = 10.0;

/// An upright prism: a circle, or an outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// The corners of its foot, or only its centre.
    pub outline: Vec<Vec3>,
    /// Metres that it reaches beyond them.
    pub radius: f32,
    /// Metres from its foot to its top.
    pub height: f32,
}

impl Obstacle {
    /// The circle and the outline of one of a game's obstacles, those that it has, if it is near `bulk`.
    /// The body keeps its middle `berth` metres from them, if that is more than its radius.
    pub fn near(
        bulk: &Bulk,
        berth: f32,
        centre: Vec3,
        radius: f32,
        corners: Vec<Vec3>,
        height: f32,
    ) -> impl Iterator<Item = Self> + use<> {
        let extent = corners
            .iter()
            .map(|corner| corner.distance(centre))
            .fold(radius, f32::max);
        let is_near = centre.distance(bulk.feet) < extent + RANGE;
        let margin = (berth - bulk.radius).max(0.0);
        let shapes = [
            (radius > 0.0).then(|| (vec![centre], radius)),
            (corners.len() > 1).then_some((corners, 0.0)),
        ];
        shapes
            .into_iter()
            .flatten()
            .filter(move |_| is_near)
            .map(move |(outline, radius)| Self {
                outline,
                radius: radius + margin,
                height,
            })
    }

    /// Metres from the side of `bulk` to it, and the level unit vector that leads towards it.
    /// `None` if they are on different storeys, or the body is inside and may walk out.
    pub(super) fn gap(&self, bulk: &Bulk) -> Option<(f32, Vec3)> {
        let foot = Bulk {
            height: self.height,
            ..Bulk::point(*self.outline.first()?)
        };
        if bulk.upright_gap(&foot) > 0.0 || self.holds(bulk.feet) && !self.is_pen() {
            return None;
        }
        let offsets = self
            .edges()
            .map(|(from, to)| (nearest_on(from, to, bulk.feet) - bulk.feet).with_y(0.0));
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((
            offset.length() - self.radius - bulk.radius,
            offset.normalize_or_zero(),
        ))
    }

    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let corners = || self.outline.iter().copied();
        corners().zip(corners().cycle().skip(1))
    }

    fn holds(&self, point: Vec3) -> bool {
        let crosses = |&(a, b): &(Vec3, Vec3)| {
            (a.z > point.z) != (b.z > point.z)
                && point.x < a.x + (point.z - a.z) / (b.z - a.z) * (b.x - a.x)
        };
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// Whether it is wound the way that keeps walkers in.
    fn is_pen(&self) -> bool {
        let first = self.outline[0];
        self.edges()
            .map(|(a, b)| (a - first).xz().perp_dot((b - first).xz()))
            .sum::<f32>()
            < 0.0
    }
}
