//! Turning a head to follow someone.

use glam::{Quat, Vec2, Vec3};

use super::{Humanoid, Pose, approach, ease};

/// How far and how quickly a head turns.
#[derive(Clone, Copy, Debug)]
pub struct GazeLimits {
    /// Radians to either side of the body's front.
    pub yaw: f32,
    /// Radians up or down.
    pub pitch: f32,
    /// Seconds to turn to a new target, or back from a lost one.
    pub seconds: f32,
}

/// Where a head is looking, and how much that overrules its animation.
#[derive(Clone, Debug, Default)]
pub struct Gaze {
    /// Yaw and pitch against the body, in radians.
    angles: Vec2,
    progress: f32,
}

impl Gaze {
    /// Whether the head is wholly back with its animation.
    pub fn is_at_rest(&self) -> bool {
        self.progress <= 0.0
    }

    /// Moves on by `delta` seconds and turns the neck and head of `pose` towards `target`, a point
    /// in the skeleton's space.
    pub fn follow(
        &mut self,
        pose: &mut Pose,
        body: &Humanoid,
        target: Option<Vec3>,
        limits: GazeLimits,
        delta: f32,
    ) {
        let side = body.up.cross(body.forward).normalize_or(Vec3::X);
        let angles_of = |direction: Vec3| {
            let level = Vec2::new(direction.dot(body.forward), direction.dot(side));
            Vec2::new(
                level.to_angle(),
                direction.dot(body.up).atan2(level.length()),
            )
        };
        let target = target.filter(|target| target.is_finite());
        if let Some(target) = target {
            let most = Vec2::new(limits.yaw.max(0.0), limits.pitch.max(0.0));
            let wanted = angles_of(target - pose.position(body.head)).clamp(-most, most);
            let lag = (-4.0 * delta.max(0.0) / limits.seconds.max(1e-6)).exp();
            self.angles = wanted.lerp(self.angles, if self.is_at_rest() { 0.0 } else { lag });
        }
        self.progress = approach(
            self.progress,
            f32::from(target.is_some()),
            delta,
            limits.seconds,
        );
        if self.is_at_rest() {
            return;
        }

        // Yaw and pitch are applied apart, because the shortest arc would roll the head.
        let animated = angles_of(pose.global(body.head).transform_vector3(body.face));
        let frame = |angles: Vec2| {
            Quat::from_axis_angle(body.up, angles.x) * Quat::from_axis_angle(side, -angles.y)
        };
        let turn =
            frame(animated.lerp(self.angles, ease(self.progress))) * frame(animated).inverse();
        let share = Quat::IDENTITY.slerp(turn, 1.0 / (body.neck.len() + 1) as f32);
        for &bone in body.neck.iter().chain([&body.head]) {
            pose.rotate(bone, share);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rig::test_rigs::{Build, Rig, any_rig, quick};

    const LIMITS: GazeLimits = GazeLimits {
        yaw: 1.3,
        pitch: 0.8,
        seconds: 0.3,
    };

    /// Where the face points after looking in a world `direction` for `frames`.
    fn look(gaze: &mut Gaze, rig: &Rig, direction: Option<Vec3>, frames: usize) -> Vec3 {
        let body = rig.humanoid();
        let point = direction.map(|direction| rig.at(&rig.rest, "head") + direction * 20.0);
        let target = point.map(|point| rig.to_world.inverse().transform_point3(point));
        let mut pose = rig.rest.clone();
        for _ in 0..frames {
            pose = rig.rest.clone();
            gaze.follow(&mut pose, &body, target, LIMITS, 0.05);
        }
        (rig.to_world * pose.global(body.head))
            .transform_vector3(body.face)
            .normalize()
    }

    proptest! {
        #![proptest_config(quick())]

        #[test]
        fn any_rig_faces_its_target(rig in any_rig(), yaw in -1.2f32..1.2, rise in -0.8f32..0.8) {
            let direction = (Quat::from_rotation_y(yaw) * rig.front).with_y(rise);
            let face = look(&mut Gaze::default(), &rig, Some(direction), 8);
            prop_assert!(face.angle_between(direction) < 0.02);
        }
    }

    #[test]
    fn the_neck_has_its_limits() {
        let rig = Rig::new(Build::PLAIN, 1);
        let behind = Quat::from_rotation_y(2.8) * rig.front;
        let face = look(&mut Gaze::default(), &rig, Some(behind), 8);
        assert!((face.angle_between(rig.front) - LIMITS.yaw).abs() < 0.02);
    }

    #[test]
    fn the_head_turns_and_returns_by_degrees() {
        let rig = Rig::new(Build::PLAIN, 1);
        let (mut gaze, aside) = (Gaze::default(), Quat::from_rotation_y(1.0) * rig.front);
        assert!(
            (look(&mut gaze, &rig, Some(aside), 3).angle_between(rig.front) - 0.5).abs() < 0.05
        );
        look(&mut gaze, &rig, Some(aside), 4);
        assert!((look(&mut gaze, &rig, None, 3).angle_between(rig.front) - 0.5).abs() < 0.05);
        look(&mut gaze, &rig, Some(Vec3::NAN), 4);
        assert!(gaze.is_at_rest());
    }
}
