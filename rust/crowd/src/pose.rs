//! How a member looks at one moment.

use glam::{Vec2, Vec3};

/// Metres beyond which a member is taken to have been put somewhere, and not to have walked there.
const LEAP: f32 = 2.0;

/// All that is needed to draw a member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where its feet are.
    pub position: Vec3,
    /// The unit vector that it faces along, as (x, z).
    pub heading: Vec2,
    /// The number of its clip, and the share of that played.
    pub clip: (u8, f32),
    /// The same for the clip that it is fading out of.
    pub last_clip: (u8, f32),
    /// How much of that still shows, from 1 to 0.
    pub fade: f32,
    /// From 1, when it has just been hurt, to 0.
    pub flash: f32,
    /// Its own number from 0 to 1, to vary its looks by.
    pub variety: f32,
}

impl Pose {
    /// A `share` of the way from an `earlier` pose to this one, if that was the same member's.
    #[inline]
    pub fn since(mut self, earlier: &Self, share: f32) -> Self {
        if earlier.variety != self.variety || earlier.position.distance(self.position) > LEAP {
            return self;
        }
        self.position = earlier.position.lerp(self.position, share);
        self.heading = (earlier.heading.lerp(self.heading, share)).normalize_or(self.heading);
        let played = self.clip.1 - earlier.clip.1;
        if earlier.clip.0 == self.clip.0 && played.abs() < 0.5 {
            self.clip.1 = earlier.clip.1 + played * share;
        }
        self
    }
}
