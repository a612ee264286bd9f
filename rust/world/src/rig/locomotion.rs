//! Choosing between standing, walking and running by a body's speed.

/// Speeds, as shares of the walk's own, at which walking starts and stops.
const START: f32 = 0.14;
const STOP: f32 = 0.07;
/// The speed must pass the line between walk and run by this factor to change the gait.
const STICKINESS: f32 = 1.08;
/// Seconds over which the speed is smoothed.
const SMOOTHING: f32 = 0.04;
/// Beyond this a clip looks worse than a sliding foot does.
pub(super) const FASTEST_RATE: f32 = 3.0;
/// Stands in for the speed of a walk that could not be measured, in metres a second.
pub(super) const USUAL_WALK: f32 = 1.5;
/// The same for a run in a blend.
pub(super) const USUAL_RUN: f32 = 3.5;

/// A way of getting about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// Standing.
    #[default]
    Idle,
    /// The slower cycle.
    Walk,
    /// The faster cycle.
    Run,
}

impl Gait {
    /// Every gait, slowest first.
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Run];

    /// The name by which trees know its animation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Run => "run",
        }
    }
}

/// The speeds that a character's clips were made for. 0 is unknown, and `None` is no such clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paces {
    /// Metres a second.
    pub walk: Option<f32>,
    /// Metres a second.
    pub run: Option<f32>,
}

impl Paces {
    /// The speed of the slowest gait that moves, in metres a second.
    pub fn slowest(self) -> f32 {
        let pace = self.walk.or(self.run);
        pace.filter(|&pace| pace > 0.0).unwrap_or(USUAL_WALK)
    }
}

/// A body's gait, steady against a wavering speed.
#[derive(Clone, Debug, Default)]
pub struct Locomotion {
    gait: Gait,
    speed: f32,
}

impl Locomotion {
    /// The gait last chosen.
    pub fn gait(&self) -> Gait {
        self.gait
    }

    /// The smoothed speed, in metres a second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Takes the `distance` covered in the last `delta` seconds. A teleport counts for nothing.
    pub fn advance(&mut self, distance: f32, delta: f32, paces: Paces) {
        let known = |pace: Option<f32>| pace.filter(|&pace| pace > 0.0);
        let walk = known(paces.walk).unwrap_or(USUAL_WALK);
        let run = known(paces.run).unwrap_or(walk * 3.0);
        let speed = distance / delta;
        if !(0.0..run * 10.0).contains(&speed) {
            return;
        }
        self.speed += (speed - self.speed) * (1.0 - (-delta / SMOOTHING).exp());

        // At this speed both clips are equally far from their own rate.
        let line = (walk * run).sqrt();
        let line = if self.gait == Gait::Run {
            line / STICKINESS
        } else {
            line * STICKINESS
        };
        self.gait = if self.speed < walk * if self.gait == Gait::Idle { START } else { STOP } {
            Gait::Idle
        } else if paces.run.is_some() && (self.speed > line || paces.walk.is_none()) {
            Gait::Run
        } else {
            Gait::Walk
        };
    }

    /// How fast to play the gait's clip so that its feet keep up with the ground.
    pub fn rate(&self, paces: Paces) -> f32 {
        let pace = match self.gait {
            Gait::Idle => None,
            Gait::Walk => paces.walk,
            Gait::Run => paces.run,
        };
        pace.filter(|&pace| pace > 0.0)
            .map_or(1.0, |pace| (self.speed / pace).min(FASTEST_RATE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACES: Paces = Paces {
        walk: Some(1.5),
        run: Some(3.5),
    };

    fn hold(locomotion: &mut Locomotion, speed: f32, paces: Paces) -> (Gait, f32) {
        (0..60).for_each(|_| locomotion.advance(speed / 60.0, 1.0 / 60.0, paces));
        (
            locomotion.gait(),
            (locomotion.rate(paces) * 100.0).round() / 100.0,
        )
    }

    #[test]
    fn the_nearest_gait_is_played_at_the_grounds_rate() {
        let mut locomotion = Locomotion::default();
        assert_eq!(hold(&mut locomotion, 0.75, PACES), (Gait::Walk, 0.5));
        assert_eq!(hold(&mut locomotion, 4.2, PACES), (Gait::Run, 1.2));
        assert_eq!(hold(&mut locomotion, 0.0, PACES), (Gait::Idle, 1.0));
    }

    #[test]
    fn a_wavering_speed_keeps_the_gait() {
        for (first, gait) in [(1.0, Gait::Walk), (4.0, Gait::Run)] {
            let mut locomotion = Locomotion::default();
            for speed in [first, 2.2, 2.4, 2.2] {
                assert_eq!(hold(&mut locomotion, speed, PACES).0, gait);
            }
        }
    }

    #[test]
    fn one_clip_serves_for_every_speed() {
        let mut locomotion = Locomotion::default();
        assert_eq!(
            hold(&mut locomotion, 3.0, Paces { run: None, ..PACES }),
            (Gait::Walk, 2.0)
        );
        assert_eq!(
            hold(
                &mut locomotion,
                0.7,
                Paces {
                    walk: None,
                    ..PACES
                }
            ),
            (Gait::Run, 0.2)
        );
        assert_eq!(
            hold(
                &mut locomotion,
                2.0,
                Paces {
                    walk: Some(0.0),
                    run: None
                }
            ),
            (Gait::Walk, 1.0)
        );
    }

    #[test]
    fn teleports_and_nonsense_are_ignored() {
        let mut locomotion = Locomotion::default();
        for (distance, delta) in [(5.0, 0.016), (f32::NAN, 0.016), (0.0, 0.0), (1.0, -1.0)] {
            locomotion.advance(distance, delta, PACES);
            assert_eq!((locomotion.gait(), locomotion.speed()), (Gait::Idle, 0.0));
        }
    }
}
