//! The part of a member that every step touches.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use prowl_random::Random;
use prowl_world::navmesh::MeshPoint;
use prowl_world::senses::Eye;
use serde::{Deserialize, Serialize};

use super::animation::Animation;
use super::common::Common;
use super::spacing::Overlaps;
use super::{MemberId, Pose, Settings};

/// How quickly velocity and heading follow their goals, in shares of the difference a second.
const AGILITY: f32 = 10.0;
/// The share of an overlap that each of two members gives way by in a second.
const FIRMNESS: f32 = 16.0;
/// The overlaps ahead at which a member starts to swerve, and at which it does so fully.
const BLOCKING: (f32, f32) = (0.0, 0.3);
/// The overlaps all round at which one that is blocked starts to slow, and at which it stops.
const HEMMING: (f32, f32) = (0.55, 0.85);
/// The most times by which a step is lengthened to make up for being pushed back.
const MOST_EFFORT: f32 = 4.0;
/// Metres from a target within which one who is leaving may shoulder through the mob.
const MOB_RADIUS: f32 = 15.0;
/// The share of a push from ahead that it then withstands.
const SHOULDERING: f32 = 0.7;
/// Metres that members keep free around a target's middle.
pub(super) const TARGET_RADIUS: f32 = 0.4;
/// Seconds for which a wound shows.
const FLASH: f32 = 0.25;

/// How a member stands to the navmesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Footing {
    #[default]
    Standing,
    /// It is on a link.
    Crossing,
    /// There has been no navmesh since it was put where it is.
    Unplaced,
    /// Its ground has gone.
    Waiting,
    /// It is lent to a body.
    Away,
}

impl Footing {
    fn is_usual(&self) -> bool {
        *self == Self::Standing
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Walker {
    /// Unless it is standing, the triangle is only some triangle of the mesh.
    pub spot: MeshPoint,
    #[serde(default, skip_serializing_if = "Footing::is_usual")]
    pub footing: Footing,
    /// Metres a second, without the pushing of others.
    pub velocity: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    /// The point that it is walking straight to.
    pub aim: Vec2,
    /// Metres a second that it means to go. 0 stands.
    pub speed: f32,
    /// Metres from the aim at which its journey has something to decide.
    pub arrival: f32,
    /// The point to turn to while it `is_gazing`.
    pub gaze: Vec2,
    /// Seconds until its next tick or, once it is dead, its removal.
    pub countdown: f32,
    pub animation: Animation,
    /// From 1, when it has just been hurt, to 0.
    pub flash: f32,
    /// Its own number from 0 to 1, for a shader to vary its looks by.
    pub variety: f32,
    pub is_gazing: bool,
    pub is_dead: bool,
    pub is_asleep: bool,
    /// Whether it may search for a path in this step.
    pub may_search: bool,
}

impl Walker {
    pub fn new(id: MemberId, spot: MeshPoint, tick_interval: f32, random: &mut Random) -> Self {
        // Multiples of the golden ratio spread any run of members evenly over the interval.
        let phase = (id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
        Self {
            spot,
            heading: any_direction(random),
            countdown: tick_interval * phase,
            animation: Animation::starting_at(random.unit() as f32),
            variety: random.unit() as f32,
            ..Self::default()
        }
    }

    /// Whether its turn falls in the step that has just been counted down.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.countdown <= 1e-5
    }

    #[inline]
    pub fn is_at_aim(&self, delta: f32) -> bool {
        (self.speed > 0.0)
            & (self.aim.distance_squared(self.spot.flat())
                <= self.arrival.max(self.speed * delta).powi(2))
    }

    /// Whether its mind has anything to do in this step.
    #[inline]
    pub fn is_busy(&self, delta: f32) -> bool {
        self.is_due()
            | self.may_search
            | self.is_at_aim(delta)
            | (self.footing == Footing::Crossing)
    }

    #[inline]
    pub fn eye(&self, settings: &Settings) -> Eye {
        Eye {
            position: self.spot.position + Vec3::Y * settings.eye_height(),
            forward: Vec3::new(self.heading.x, 0.0, self.heading.y),
        }
    }

    /// Whether a saved one can be used.
    pub fn is_sound(&self) -> bool {
        let numbers = [
            self.speed,
            self.arrival,
            self.countdown,
            self.flash,
            self.variety,
            self.animation.phase,
            self.animation.last.1,
            self.animation.fade,
        ];
        let vectors = [self.velocity, self.heading, self.aim, self.gaze];
        self.spot.position.is_finite()
            && numbers.iter().all(|number| number.is_finite())
            && vectors.iter().all(|vector| vector.is_finite())
    }

    /// Whether it walks, and gives way.
    #[inline]
    pub fn is_active(&self) -> bool {
        !(self.is_dead | self.is_asleep) & (self.footing == Footing::Standing)
    }

    /// Moves it as its ground has moved.
    pub fn carry(&mut self, motion: Affine3A) {
        let height = self.spot.position.y;
        let carry = |point: Vec2| motion.transform_point3(point.extend(height).xzy()).xz();
        let turn = |way: Vec2| motion.transform_vector3(way.extend(0.0).xzy()).xz();
        (self.aim, self.gaze) = (carry(self.aim), carry(self.gaze));
        self.heading = turn(self.heading).normalize_or(self.heading);
        self.velocity = turn(self.velocity);
        self.spot.position = motion.transform_point3(self.spot.position);
    }

    /// The unit vector towards its aim.
    #[inline]
    pub fn forwards(&self) -> Vec2 {
        direction_of(self.aim - self.spot.flat())
    }

    /// Changes its velocity. Gives its step, and the metres that this should be at least.
    /// `index` is its place in the crowd.
    #[inline]
    pub fn accelerate(
        &mut self,
        index: usize,
        forwards: Vec2,
        overlaps: Overlaps,
        common: &Common,
    ) -> (Vec2, f32) {
        let ease = (AGILITY * common.delta).min(1.0);
        let (mut push, mut hemmed) = (overlaps.push, share(overlaps.total, HEMMING));
        if overlaps.total > BLOCKING.1 && self.is_leaving(forwards, common) {
            push -= forwards * push.dot(forwards).min(0.0) * SHOULDERING;
            hemmed = 0.0;
        }
        let wanted = steer(forwards, overlaps, hemmed) * self.speed;
        self.velocity += (wanted - self.velocity) * ease;
        if self.velocity.length_squared() < 1e-6 {
            // Or it would decay into denormal numbers, which are slow.
            self.velocity = Vec2::ZERO;
        }
        if overlaps.is_heaped {
            push += any_direction(&mut Random::new(index as u64));
        }
        let firmness = 2.0 * common.settings.radius * (FIRMNESS * common.delta).min(0.5);
        let step = self.velocity * common.delta + push.clamp(Vec2::NEG_ONE, Vec2::ONE) * firmness;
        // A push turns it aside, but does not slow it.
        let least = wanted.length() * common.delta * share(overlaps.total, (0.0, 0.05));
        (step, least)
    }

    /// Turns and animates it.
    #[inline]
    pub fn animate(&mut self, forwards: Vec2, common: &Common) {
        let (clips, delta) = (&common.settings.clips, common.delta);
        self.flash = (self.flash - delta * (1.0 / FLASH)).max(0.0);
        if self.is_dead {
            self.animation.settle(delta);
        } else if self.is_asleep | (self.footing == Footing::Waiting) {
            self.animation.advance(clips, 0.0, delta);
        } else {
            // It looks where it means to go, however it is jostled.
            let facing = if self.is_gazing {
                direction_of(self.gaze - self.spot.flat())
            } else {
                forwards * self.speed.min(1.0)
            };
            self.turn(facing, (AGILITY * delta).min(1.0));
            self.animation.advance(clips, self.velocity.length(), delta);
        }
    }

    /// Whether it is making away from a target that is near.
    fn is_leaving(&self, forwards: Vec2, common: &Common) -> bool {
        common.known.target_positions().any(|target| {
            let away = self.spot.flat() - target.xz();
            away.length_squared() < MOB_RADIUS * MOB_RADIUS
                && forwards.dot(direction_of(away)) > 0.7
        })
    }

    #[inline]
    pub fn give_way_to_targets(&self, step: Vec2, common: &Common) -> Vec2 {
        let clearance = common.settings.radius + TARGET_RADIUS;
        let mut correction = Vec2::ZERO;
        for target in common.known.target_positions() {
            let away = self.spot.flat() + step - target.xz();
            if away.length_squared() < clearance * clearance
                && (target.y - self.spot.position.y).abs() < common.settings.height
            {
                correction += away.normalize_or(-self.heading) * clearance - away;
            }
        }
        correction
    }

    #[inline]
    fn turn(&mut self, facing: Vec2, ease: f32) {
        let side = self.heading.perp_dot(facing);
        let behind = (-self.heading.dot(facing)).max(0.0);
        self.heading = (self.heading + self.heading.perp() * (side + behind.copysign(side)) * ease)
            .normalize_or(Vec2::NEG_Y);
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        Pose {
            position: self.spot.position,
            heading: self.heading,
            clip: (self.animation.clip, self.animation.phase),
            last_clip: self.animation.last,
            fade: self.animation.fade,
            flash: self.flash,
            variety: self.variety,
        }
    }
}

/// Lengthens a `step` that is shorter than the `least`.
#[inline]
pub(super) fn with_effort(step: Vec2, least: f32) -> Vec2 {
    step * (least / (step.length() + 1e-6)).clamp(1.0, MOST_EFFORT)
}

/// The share of its speed that a member wants in each direction. It swerves round whoever is ahead,
/// on the freer side, and slows only as it is hemmed in.
#[inline]
fn steer(forwards: Vec2, overlaps: Overlaps, hemmed: f32) -> Vec2 {
    let blocked = share(overlaps.ahead, BLOCKING);
    // The small bias makes two who meet head on pass on the same side.
    let freer = (overlaps.push.dot(forwards.perp()) * 20.0 + 0.3).clamp(-1.0, 1.0);
    let way = direction_of(forwards + forwards.perp() * freer * blocked);
    way * (1.0 - blocked * hemmed)
}

/// How far `amount` is through a range, from 0 to 1.
#[inline]
fn share(amount: f32, (from, to): (f32, f32)) -> f32 {
    ((amount - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// A unit vector, or zero for one that is zero. It has no branch.
#[inline]
fn direction_of(vector: Vec2) -> Vec2 {
    vector * (1.0 / (vector.length_squared() + 1e-12).sqrt())
}

fn any_direction(random: &mut Random) -> Vec2 {
    let mut along = || random.between(-1.0, 1.0) as f32;
    Vec2::new(along(), along()).normalize_or(Vec2::X)
}
