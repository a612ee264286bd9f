//! A part of a level, seen from above.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// An upright box with no top or bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// The least x and z in it.
    pub least: Vec2,
    /// The greatest.
    pub most: Vec2,
}

impl Extent {
    /// The smallest that holds `points`.
    pub fn round(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let at = |point: Vec3| Self {
            least: point.xz(),
            most: point.xz(),
        };
        points.into_iter().map(at).reduce(Self::with)
    }

    /// The smallest that holds both.
    pub fn with(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }

    /// Larger by so many metres on each side.
    pub fn grown(self, metres: f32) -> Self {
        Self {
            least: self.least - metres,
            most: self.most + metres,
        }
    }

    /// Whether they touch.
    pub fn meets(self, other: Self) -> bool {
        self.least.cmple(other.most).all() && other.least.cmple(self.most).all()
    }

    /// Whether `point` is in it.
    pub fn contains(self, point: Vec3) -> bool {
        self.least.cmple(point.xz()).all() && point.xz().cmple(self.most).all()
    }
}
