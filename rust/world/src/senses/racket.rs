//! The noise that a moving body makes. Each is a share of the radius that the game has set for it.

use glam::Vec3;

/// Metres a second of a walk, whose steps carry as far as they are set to.
const WALK: f32 = 2.5;
/// The power of speed by which steps carry: a sprint three times as far, a creep a third as far.
const HASTE: f32 = 1.6;
/// Metres a second beyond which a body has been put somewhere, and has not gone there.
const TELEPORT: f32 = 30.0;
/// Metres a second lost, below which a knock is silent, and from which it is as loud as can be.
const SOFTEST: f32 = 1.5;
const HARDEST: f32 = 6.0;
/// Seconds within which two knocks are one.
const RINGING: f32 = 0.15;
/// Frames at one rate of climb, after which a body is taken to have no gravity.
const AFLOAT_FRAMES: u32 = 6;

/// The steps of someone who walks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footsteps {
    /// Metres, and seconds of walking, since the last step.
    walked: f32,
    taken: f32,
}

impl Footsteps {
    /// Goes on by `metres` in `seconds`, and gives how far the step carries if one falls.
    pub fn advance(&mut self, metres: f32, seconds: f32, stride: f32) -> Option<f32> {
        if !(0.0..=TELEPORT * seconds).contains(&metres) {
            *self = Self::default();
        } else if metres > 0.05 * seconds {
            self.walked += metres;
            self.taken += seconds;
        }
        let Self { walked, taken } = *self;
        (walked >= stride).then(|| {
            *self = Self::default();
            (walked / taken / WALK).powf(HASTE)
        })
    }
}

/// The knocks of something that falls, or is thrown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Knocks {
    /// On the last two frames. Physics may slow a fast body a frame before it reports the contact.
    velocities: [Vec3; 2],
    /// Seconds until the last knock has died away.
    ringing: f32,
}

impl Knocks {
    /// Goes on by `seconds`, and gives how far the knock carries if there is one.
    pub fn advance(&mut self, velocity: Vec3, is_touching: bool, seconds: f32) -> Option<f32> {
        // Whatever it gains, as from a throw, makes no noise.
        let lost = |before: Vec3| {
            let is_slowed = (before - velocity).dot(before) > 0.0;
            f32::from(is_slowed) * before.distance(velocity).min(before.length())
        };
        let lost = lost(self.velocities[0]).max(lost(self.velocities[1]));
        self.velocities = [velocity, self.velocities[0]];
        self.ringing -= seconds;
        (is_touching && lost >= SOFTEST && self.ringing <= 0.0).then(|| {
            self.ringing = RINGING;
            (lost / HARDEST).min(1.0)
        })
    }
}

/// Something that is thrown across a level seen from above, where it has no floor to hit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flight {
    /// Metres a second, since it last lay still.
    top_speed: f32,
    has_knocked: bool,
}

impl Flight {
    /// Gives how far its landing carries, if it has just come to rest and has hit nothing on the way.
    pub fn advance(&mut self, speed: f32, knocks: bool) -> Option<f32> {
        self.top_speed = self.top_speed.max(speed);
        self.has_knocked |= knocks;
        let flown = (speed < SOFTEST / 2.0).then(|| std::mem::take(self))?;
        (flown.top_speed >= SOFTEST && !flown.has_knocked)
            .then(|| (flown.top_speed / HARDEST).min(1.0))
    }
}

/// Tells whether a body is in the air. One that is moved by hand never is, and one that is seen from
/// above has a floor only while it pushes against a wall.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// Whether it has been found to stand on floors, and to fall without one.
    pub knows_floors: bool,
    /// Metres a second downwards, on the last frame.
    sinking: f32,
    /// Frames for which it has had no floor, and nothing has pulled it down.
    afloat: u32,
}

impl Footing {
    /// Goes on by a frame, and gives whether its steps fall on anything.
    pub fn advance(&mut self, is_on_floor: bool, sinking: f32) -> bool {
        let is_afloat = !is_on_floor && sinking <= 0.0 && sinking == self.sinking;
        self.afloat = if is_afloat {
            self.afloat.saturating_add(1)
        } else {
            0
        };
        self.sinking = sinking;
        self.knows_floors = is_on_floor || self.knows_floors && self.afloat < AFLOAT_FRAMES;
        is_on_floor || !self.knows_floors
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: f32 = 1.0 / 60.0;

    fn steps_at(speed: f32) -> Vec<f32> {
        let mut feet = Footsteps::default();
        let steps = (0..240).filter_map(|_| feet.advance(speed * FRAME, FRAME, 1.2));
        steps.collect()
    }

    #[test]
    fn faster_steps_come_oftener_and_carry_farther() {
        let [creep, walk, sprint] = [1.3, 2.5, 5.0].map(steps_at);
        assert_eq!([creep.len(), walk.len(), sprint.len()], [4, 8, 16]);
        assert!(creep[0] < 0.4 && (walk[0] - 1.0).abs() < 1e-3 && sprint[0] > 3.0);
    }

    #[test]
    fn standing_and_teleporting_are_silent() {
        for speed in [0.0, 600.0, f32::NAN] {
            assert_eq!(steps_at(speed), [0.0; 0]);
        }
    }

    #[test]
    fn a_throw_lands_where_it_stops_unless_it_has_knocked() {
        let landings = |speeds: [f32; 5], knocks| {
            let mut flight = Flight::default();
            Vec::from_iter(
                speeds
                    .into_iter()
                    .filter_map(|speed| flight.advance(speed, knocks)),
            )
        };
        assert_eq!(landings([0.0, 3.0, 2.0, 0.5, 0.0], false), [0.5]);
        assert!(landings([0.0, 3.0, 2.0, 0.5, 0.0], true).is_empty());
        assert!(landings([0.0, 1.0, 1.0, 0.5, 0.0], false).is_empty());
    }

    #[test]
    fn a_jump_is_in_the_air_and_a_walk_away_from_a_wall_is_not() {
        let mut footing = Footing::default();
        assert!(footing.advance(false, 1.0) && footing.advance(true, 0.0));
        assert!((-30..30).all(|frame| !footing.advance(false, frame as f32 / 6.0)));
        assert!((0..10).map(|_| footing.advance(false, -3.0)).last() == Some(true));
    }

    fn knocks_of(frames: &[(f32, bool)]) -> Vec<f32> {
        let mut knocks = Knocks::default();
        let knock =
            |&(speed, touches): &(f32, bool)| knocks.advance(Vec3::Y * speed, touches, FRAME);
        frames.iter().filter_map(knock).collect()
    }

    #[test]
    fn a_landing_knocks_once_and_the_harder_the_louder() {
        assert_eq!(knocks_of(&[(-3.0, false), (0.0, true), (0.0, true)]), [0.5]);
        assert_eq!(
            knocks_of(&[(-9.0, false), (-1.0, false), (0.0, true)]),
            [1.0]
        );
    }

    #[test]
    fn settling_being_thrown_and_being_caught_are_silent() {
        assert_eq!(knocks_of(&[(-1.0, false), (0.0, true)]), [0.0; 0]);
        assert_eq!(knocks_of(&[(2.0, false), (9.0, true)]), [0.0; 0]);
        assert_eq!(knocks_of(&[(-9.0, false), (0.0, false)]), [0.0; 0]);
    }
}
