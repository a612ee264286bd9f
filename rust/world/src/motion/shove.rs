//! Shoves: those that a game gives a walking body, such as a knockback, and those that the body gives.

use glam::Vec3;

/// Metres a second from which a shove takes a body off its way.
const STAGGER: f32 = 0.5;

/// The most newtons with which a body shoves.
const FORCE: f32 = 600.0;

/// Metres that a thing must be free to move, to be shoved that way.
const ROOM: f32 = 0.7;

/// Metres a second at which a kicked thing leaves.
const KICK: f32 = 3.0;
/// Metres by which a kick may lift it.
const LIFTS: [f32; 3] = [0.06, 0.25, 0.5];

/// Level velocities, in metres a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shove {
    /// What is left of all that the game has added.
    added: Vec3,
    /// The body's velocity as the mover left it.
    left: Vec3,
}

impl Shove {
    /// What a body at `velocity` gives a loose thing whose `normal` it touches, in newton seconds. It
    /// sends the thing as fast as it walks, if that is light enough, in the first direction in which
    /// it `has_room` for a move: for choice ahead and to the side, but not into a jamb.
    pub fn impulse(
        (velocity, normal): (Vec3, Vec3),
        (thing_velocity, mass): (Vec3, f32),
        delta: f32,
        mut has_room: impl FnMut(Vec3) -> bool,
    ) -> Vec3 {
        let ahead = velocity.normalize_or_zero();
        let aside = ahead.cross(Vec3::Y) * 1.0_f32.copysign(-normal.dot(ahead.cross(Vec3::Y)));
        let pushes =
            [0.6, 0.0, -0.6, 4.0, -4.0].map(|share| (ahead + aside * share).normalize_or_zero());
        let push = pushes
            .into_iter()
            .find(|&push| has_room(push * ROOM))
            .unwrap_or(ahead);
        let lag = (velocity.length() - thing_velocity.dot(push)).max(0.0);
        push * (lag * mass).min(FORCE * delta)
    }

    /// For a light thing that no shove has moved: the metres by which a kick lifts it over what it has
    /// caught on, and its velocity. That is the nearest to `ahead` for which it `has_room` at that
    /// height, and never into the body, which its `normal` points to.
    pub fn kick(
        ahead: Vec3,
        normal: Vec3,
        mut has_room: impl FnMut(f32, Vec3) -> bool,
    ) -> Option<(f32, Vec3)> {
        let [ahead, back] = [ahead, normal].map(|way| way.with_y(0.0).normalize_or_zero());
        let turns =
            (0..16_u8).map(|turn| f32::from(turn.div_ceil(2)) * (-1.0_f32).powi(turn.into()));
        let ways = turns
            .map(|turn| ahead.rotate_y(turn * std::f32::consts::FRAC_PI_8))
            .filter(|way| way.dot(back) < 0.3);
        [ROOM, ROOM / 3.0].into_iter().find_map(|room| {
            let mut kicks = ways.clone().flat_map(|way| LIFTS.map(|lift| (lift, way)));
            let (lift, way) = kicks.find(|&(lift, way)| has_room(lift, way * room))?;
            Some((lift, way * KICK))
        })
    }

    /// Takes the body's velocity as it is found, which shows what the game has done to it.
    pub fn notice(&mut self, found: Vec3) {
        let found = found.with_y(0.0);
        if found.is_finite() {
            (self.added, self.left) = (self.added + found - self.left, found);
        }
    }

    /// Whether the body is off balance.
    pub fn is_strong(&self) -> bool {
        self.added.length() > STAGGER
    }

    /// The velocity for a frame of `walking`, on which the shove wears off by `braking`.
    pub fn blend(&mut self, walking: Vec3, braking: f32) -> Vec3 {
        self.added = self.added.move_towards(Vec3::ZERO, braking);
        walking + self.added
    }

    /// Notes the body's velocity after it has moved.
    pub fn leave(&mut self, velocity: Vec3) {
        self.left = velocity.with_y(0.0);
    }

    /// The velocity of a body that stops walking: none, unless it has been shoved.
    pub fn halt(&mut self) -> Vec3 {
        self.left = if self.is_strong() {
            self.left
        } else {
            Vec3::ZERO
        };
        self.added = self.left;
        self.left
    }
}
