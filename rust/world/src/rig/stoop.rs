//! When to duck, how far along the duck is, and when to give it up.

use glam::Vec3;

use super::{approach, ease};

/// Within this many body heights of a door, a stooping head may be under its lintel.
const UNDER_LINTEL: f32 = 0.4;
/// Body heights before that in which the bend is hurried, if time alone would be too slow.
const RUN_UP: f32 = 0.3;
/// Within this many, as after a saved game is loaded, there is no time left to bend.
const IN_DOORWAY: f32 = 0.25;
/// Metres from a door at which he has clearly left it behind.
const LEFT_BEHIND: f32 = 3.0;
/// Metres that no step covers, on top of what [`TOP_SPEED`] allows.
const LONGEST_STEP: f32 = 1.0;
/// Metres a second.
const TOP_SPEED: f32 = 20.0;

/// Something low to pass under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    /// Metres from the floor to its top.
    pub clearance: f32,
    /// The middle of its threshold, or `None` for a ceiling that is wherever the body is.
    pub threshold: Option<Vec3>,
}

impl Opening {
    /// The world height to stay under, for someone standing at the height `floor`.
    pub fn ceiling(&self, floor: f32) -> f32 {
        // Standing lower than the threshold counts, so that the step up to it holds no surprise.
        self.threshold
            .map_or(floor, |threshold| threshold.y.min(floor))
            + self.clearance
    }

    fn distance(&self, position: Vec3) -> Option<f32> {
        self.threshold
            .map(|threshold| (threshold - position).with_y(0.0).length())
    }
}

/// The progress of one body's duck.
#[derive(Clone, Debug, Default)]
pub struct Stoop {
    /// Kept while he straightens.
    opening: Option<Opening>,
    wanted: bool,
    /// From 0, upright, to 1.
    progress: f32,
    position: Vec3,
    /// Metres: the closest that he has been to the opening.
    nearest: f32,
    /// Whether no time has passed since the duck was asked for.
    is_fresh: bool,
}

impl Stoop {
    /// Starts to duck, for a body at `position`.
    pub fn begin(&mut self, opening: Opening, position: Vec3) {
        let nearest = opening.distance(position).unwrap_or(0.0);
        *self = Self {
            opening: Some(opening),
            wanted: true,
            position,
            nearest,
            is_fresh: true,
            ..*self
        };
    }

    /// Starts to straighten.
    pub fn release(&mut self) {
        self.wanted = false;
    }

    /// The opening that he means to pass.
    pub fn wanted(&self) -> Option<Opening> {
        self.opening.filter(|_| self.wanted)
    }

    /// The opening that he is bent for, or still straightening from.
    pub fn opening(&self) -> Option<Opening> {
        self.opening
    }

    /// How much of the bend to apply, from 0 to 1.
    pub fn weight(&self) -> f32 {
        ease(self.progress)
    }

    /// Moves on by `delta` seconds. A whole bend takes `seconds`, or less if a body of this
    /// `height` would otherwise meet the lintel first.
    pub fn advance(&mut self, delta: f32, position: Vec3, height: f32, seconds: f32) {
        let Some(opening) = self.opening else { return };
        let was_fresh = std::mem::take(&mut self.is_fresh);
        if self.position.distance(position) > LONGEST_STEP + TOP_SPEED * delta {
            // A game that is loading may put him in the doorway just after his tree has resumed.
            if !(was_fresh
                && opening
                    .distance(position)
                    .is_some_and(|d| d < LEFT_BEHIND / 2.0))
            {
                *self = Self::default();
                return;
            }
        }
        self.position = position;
        self.progress = approach(self.progress, f32::from(self.wanted), delta, seconds);
        if let Some(distance) = opening.distance(position).filter(|_| self.wanted) {
            // Only ground gained hurries him, so a duck that starts close by is still smooth.
            let left = (self.nearest - height * UNDER_LINTEL).max(0.0);
            let gained = self.nearest - distance;
            if gained > 1e-3 && left < height * RUN_UP {
                self.progress += (1.0 - self.progress) * (gained / left).min(1.0);
            }
            if distance < height * IN_DOORWAY {
                self.progress = 1.0;
            }
            self.nearest = self.nearest.min(distance);
            self.wanted = distance < LEFT_BEHIND.max(self.nearest + 1.0);
        }
        if !self.wanted && self.progress <= 0.0 {
            self.opening = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: Opening = Opening {
        clearance: 2.1,
        threshold: Some(Vec3::ZERO),
    };
    const FRAME: f32 = 1.0 / 60.0;

    fn ducking_from(z: f32) -> Stoop {
        let mut stoop = Stoop::default();
        stoop.begin(DOOR, Vec3::Z * z);
        stoop
    }

    fn stand(stoop: &mut Stoop, z: f32, frames: usize) {
        (0..frames).for_each(|_| stoop.advance(FRAME, Vec3::Z * z, 2.45, 0.5));
    }

    #[test]
    fn he_is_bent_before_the_lintel_at_any_speed() {
        for (start, speed) in [(1.2, 1.0), (1.2, 3.5), (1.2, 15.0), (0.7, 3.5), (6.0, 15.0)] {
            let (mut stoop, mut z) = (ducking_from(start), start);
            while z > -1.2 {
                z -= speed * FRAME;
                stand(&mut stoop, z, 1);
                assert!(z > 0.97 || stoop.weight() == 1.0, "{start} {speed} {z}");
            }
        }
    }

    #[test]
    fn standing_still_he_takes_his_time_both_ways() {
        let mut stoop = ducking_from(0.8);
        stand(&mut stoop, 0.8, 15);
        assert!((stoop.weight() - 0.5).abs() < 0.01);
        stand(&mut stoop, 0.8, 16);
        stoop.release();
        stand(&mut stoop, 0.8, 15);
        assert!((stoop.weight() - 0.5).abs() < 0.01);
        assert_eq!((stoop.wanted(), stoop.opening()), (None, Some(DOOR)));
        stand(&mut stoop, 0.8, 16);
        assert_eq!(stoop.opening(), None);
    }

    #[test]
    fn a_teleport_straightens_him_at_once() {
        let mut stoop = ducking_from(0.0);
        stand(&mut stoop, 0.0, 40);
        stand(&mut stoop, 2.0, 1);
        assert_eq!((stoop.weight(), stoop.opening()), (0.0, None));
    }

    #[test]
    fn a_game_loaded_in_the_doorway_finds_him_bent() {
        for asked_at in [-0.3, 40.0] {
            let mut stoop = ducking_from(asked_at);
            stand(&mut stoop, -0.3, 1);
            assert_eq!((stoop.weight(), stoop.wanted()), (1.0, Some(DOOR)));
        }
    }

    #[test]
    fn walking_away_straightens_him() {
        let mut stoop = ducking_from(1.0);
        (0..100).for_each(|step| stand(&mut stoop, 1.0 - step as f32 * 0.06, 1));
        assert_eq!(stoop.opening(), None);
    }

    #[test]
    fn the_ceiling_is_safe_from_above_and_below() {
        assert_eq!(DOOR.ceiling(0.3), 2.1);
        assert_eq!(DOOR.ceiling(-0.5), -0.5 + 2.1);
        assert_eq!(
            Opening {
                threshold: None,
                ..DOOR
            }
            .ceiling(4.0),
            4.0 + 2.1
        );
    }
}
