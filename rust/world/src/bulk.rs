//! The room that a body takes up.

use glam::{Vec3, Vec3Swizzles};

/// An upright cylinder round a body, wherever its origin is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bulk {
    /// The middle of its underside.
    pub feet: Vec3,
    /// Metres from its axis to its side.
    pub radius: f32,
    /// Metres from its feet to its top.
    pub height: f32,
}

impl Bulk {
    /// What stands in for a body that has no collider.
    pub fn person(feet: Vec3) -> Self {
        Self {
            feet,
            radius: 0.4,
            height: 1.8,
        }
    }

    /// A place, which takes up no room.
    pub fn point(feet: Vec3) -> Self {
        Self {
            feet,
            ..Self::default()
        }
    }

    /// The point of its axis at this share of its height.
    pub fn at(&self, share: f32) -> Vec3 {
        self.feet + Vec3::Y * self.height * share
    }

    /// Metres between the two sides, seen from above. It is negative where they overlap.
    pub fn level_gap(&self, other: &Self) -> f32 {
        self.feet.xz().distance(other.feet.xz()) - self.radius - other.radius
    }

    /// Metres from the top of the lower one to the feet of the higher, or 0 if they share a level.
    pub fn upright_gap(&self, other: &Self) -> f32 {
        (self.feet.y - other.at(1.0).y)
            .max(other.feet.y - self.at(1.0).y)
            .max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_measured_between_surfaces() {
        let low = Bulk::person(Vec3::ZERO);
        let high = Bulk::person(Vec3::new(2.0, 2.8, 0.0));
        for (a, b) in [(low, high), (high, low)] {
            assert!((a.level_gap(&b) - 1.2).abs() < 1e-5);
            assert!((a.upright_gap(&b) - 1.0).abs() < 1e-5);
        }
        assert_eq!(low.upright_gap(&Bulk::point(Vec3::Y)), 0.0);
    }
}
