//! Measuring a walk cycle: the speed that it was made for, and when its feet land.

use glam::{Affine3A, Vec3};

use super::{Humanoid, Pose};

/// An ankle within this share of the leg's length of its lowest is on the floor. A runner's dips
/// as it lands.
const PLANTED: f32 = 0.036;
/// The share by which a foot that is flat on the floor may differ from the ground's speed.
const WAVERING: f32 = 0.15;

/// What a looping walk or run does with its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    /// Metres a second at which the feet do not slide, or 0 if that is unknown.
    pub speed: f32,
    /// When each foot lands, as shares of the cycle.
    pub footfalls: [f32; 2],
}

impl Default for Stride {
    fn default() -> Self {
        Self {
            speed: 0.0,
            footfalls: [0.0, 0.5],
        }
    }
}

impl Stride {
    /// Measures a cycle that lasts `seconds` from evenly spaced `poses`, the first at its start.
    /// Gives `None` if the feet take no steps.
    pub fn measure(
        body: &Humanoid,
        poses: &[Pose],
        to_body: Affine3A,
        seconds: f32,
    ) -> Option<Self> {
        let count = poses.len();
        let leg_length =
            to_body.transform_vector3(body.up).length() * body.legs[0].length(poses.first()?);
        let forward = to_body.transform_vector3(body.forward).normalize_or_zero();
        let mut planted = Vec::new();
        let mut footfalls = [0.0; 2];
        for (leg, footfall) in body.legs.iter().zip(&mut footfalls) {
            // Against the hips, so that a clip with root motion measures the same.
            let path: Vec<Vec3> = poses
                .iter()
                .map(|pose| {
                    let hips = to_body.transform_point3(pose.position(body.hips));
                    to_body.transform_point3(leg.ankle(pose)) - hips.with_y(0.0)
                })
                .collect();
            let ahead = |i: usize| path[i % count].dot(forward);
            let backwards = |i: usize| (ahead(i) - ahead(i + 1)) * count as f32 / seconds;
            let bearing = || (0..count).filter(|&i| backwards(i) > 0.0);
            let lowest = bearing().map(|i| path[i].y).fold(f32::INFINITY, f32::min);
            let is_planted = |i: usize| path[i % count].y < lowest + leg_length * PLANTED;
            let sample = |i: usize| (path[i].y - lowest, backwards(i));
            planted.extend(bearing().filter(|&i| is_planted(i)).map(sample));
            let foremost = (0..count).max_by(|&a, &b| ahead(a).total_cmp(&ahead(b)))?;
            let landing = (foremost..foremost + count).find(|&i| is_planted(i))?;
            *footfall = (landing % count) as f32 / count as f32;
        }
        let speed = ground_speed(planted)?;
        (speed.is_finite() && speed * seconds > leg_length * 0.2)
            .then_some(Self { speed, footfalls })
    }

    /// Whether a foot lands as the cycle moves on from the phase `from` to `to`.
    pub fn lands_between(&self, from: f32, to: f32) -> bool {
        let moved = (to - from).rem_euclid(1.0);
        self.footfalls
            .iter()
            .any(|footfall| (to - footfall).rem_euclid(1.0) < moved)
    }

    /// The phase of this cycle at which the feet are as they are at `phase` of `other`.
    pub fn phase_matching(&self, other: &Self, phase: f32) -> f32 {
        (phase - other.footfalls[0] + self.footfalls[0]).rem_euclid(1.0)
    }
}

/// The ground's speed, from the height and speed of ankles that are on it.
fn ground_speed(mut planted: Vec<(f32, f32)>) -> Option<f32> {
    planted.sort_by(|a, b| a.1.total_cmp(&b.1));
    // The median by distance, as a foot that lands or leaves lingers but covers little ground.
    let mut left = planted.iter().map(|sample| sample.1).sum::<f32>() / 2.0;
    let &(_, rough) = planted.iter().find(|sample| {
        left -= sample.1;
        left <= 0.0
    })?;
    planted.retain(|sample| (sample.1 - rough).abs() <= rough * WAVERING);
    // The higher of these are the foot starting to roll, when the ankle is not still.
    planted.sort_by(|a, b| a.0.total_cmp(&b.0));
    planted.truncate(planted.len().div_ceil(3));
    planted.sort_by(|a, b| a.1.total_cmp(&b.1));
    planted.get(planted.len() / 2).map(|sample| sample.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::test_rigs::{Build, Rig};

    /// A cycle in which each planted foot goes back by `step` leg lengths. One lands at 0.25.
    fn cycle(rig: &Rig, step: f32) -> Vec<Pose> {
        let body = rig.humanoid();
        let size = body.legs[0].length(&rig.rest);
        let pose_at = |phase: f32| {
            let mut pose = rig.rest.clone();
            pose.shift(body.hips, -body.up * size * 0.2);
            for (leg, offset) in body.legs.iter().zip([0.75, 0.25]) {
                let t = (phase + offset).fract() * 2.0;
                let (ahead, lift) = if t < 1.0 {
                    (0.5 - t, 0.0)
                } else {
                    (t - 1.5, 0.1)
                };
                let shift = body.forward * ahead * step + body.up * lift * step;
                leg.plant(&mut pose, leg.ankle(&rig.rest) + shift * size, body.forward);
            }
            pose
        };
        (0..64).map(|i| pose_at(i as f32 / 64.0)).collect()
    }

    #[test]
    fn speed_and_footfalls_are_measured_in_metres_on_any_rig() {
        for seed in 0..6 {
            let rig = Rig::new(Build::PLAIN, seed);
            let leg = rig
                .at(&rig.rest, "thigh.l")
                .distance(rig.at(&rig.rest, "foot.l"));
            let stride =
                Stride::measure(&rig.humanoid(), &cycle(&rig, 0.8), rig.to_world, 2.0).unwrap();
            assert!(
                (stride.speed / (0.8 * leg) - 1.0).abs() < 0.01,
                "{stride:?}"
            );
            assert_eq!(stride.footfalls, [0.25, 0.75]);
        }
    }

    #[test]
    fn a_foot_that_dips_and_lingers_as_it_lands_is_measured_by_its_stride() {
        let rig = Rig::new(Build::PLAIN, 1);
        let (body, mut poses) = (rig.humanoid(), cycle(&rig, 0.8));
        let measure = |poses: &[Pose]| Stride::measure(&body, poses, rig.to_world, 2.0).unwrap();
        let even = measure(&poses).speed;
        for (leg, landing) in body.legs.iter().zip([16, 48]) {
            let (size, place) = (leg.length(&rig.rest), leg.ankle(&poses[landing]));
            for i in 0..4 {
                let shift = body.up * -0.02 - body.forward * 0.005 * i as f32;
                leg.plant(&mut poses[landing + i], place + shift * size, body.forward);
            }
        }
        assert!((measure(&poses).speed / even - 1.0).abs() < 0.02);
    }

    #[test]
    fn standing_is_no_stride() {
        let rig = Rig::new(Build::PLAIN, 1);
        assert_eq!(
            Stride::measure(&rig.humanoid(), &cycle(&rig, 0.0), rig.to_world, 1.0),
            None
        );
        assert_eq!(
            Stride::measure(&rig.humanoid(), &[], rig.to_world, 1.0),
            None
        );
    }

    #[test]
    fn each_footfall_is_passed_once_a_cycle() {
        let stride = Stride::default();
        let phase = |i: usize| (i % 16) as f32 / 16.0;
        assert_eq!(
            (0..48)
                .filter(|&i| stride.lands_between(phase(i), phase(i + 1)))
                .count(),
            6
        );
        assert!(!stride.lands_between(0.5, 0.5));
    }
}
