//! Stepping round what the navmesh does not know about: other bodies, crates, open doors.

use glam::Vec3;

/// Seconds for which a dodge outlasts the contact, so that it clears the obstacle's edge.
const FOLLOW_THROUGH: f32 = 0.12;
/// Seconds of going nowhere after which the other side is tried.
const CORNERED: f32 = 0.25;
/// The cosine of the angle to an obstacle within which sliding along it is too slow.
const HEAD_ON: f32 = 0.75;

/// Follows an obstacle's edge, keeping to one side until it ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dodge {
    /// 1 to the right, -1 to the left, 0 when not dodging.
    side: f32,
    normal: Vec3,
    /// Seconds since the last contact.
    clear: f32,
    /// Seconds without moving.
    still: f32,
}

impl Dodge {
    /// The direction to take in place of `wanted`, given the normal of what the body touches.
    pub fn steer(
        &mut self,
        wanted: Vec3,
        contact: Option<Vec3>,
        is_still: bool,
        delta: f32,
    ) -> Vec3 {
        let normal = contact.and_then(|normal| normal.with_y(0.0).try_normalize());
        let least = if self.is_active() { 0.3 } else { HEAD_ON };
        match normal.filter(|normal| -normal.dot(wanted) > least) {
            Some(normal) => {
                if !self.is_active() {
                    // Two who meet exactly head on both keep right.
                    self.side = (Vec3::Y.cross(normal).dot(wanted) + 0.05).signum();
                }
                (self.normal, self.clear) = (normal, 0.0);
            }
            None => self.clear += delta,
        }
        if self.clear > FOLLOW_THROUGH || !self.is_active() {
            *self = Self::default();
            return wanted;
        }
        self.still = if is_still { self.still + delta } else { 0.0 };
        if self.still > CORNERED {
            self.turn_back();
        }
        // Leaning on the obstacle keeps the contact that tells where it ends.
        (Vec3::Y.cross(self.normal) * self.side - self.normal * 0.3).normalize()
    }

    pub fn is_active(&self) -> bool {
        self.side != 0.0
    }

    pub fn turn_back(&mut self) {
        (self.side, self.still) = (-self.side, 0.0);
    }
}
