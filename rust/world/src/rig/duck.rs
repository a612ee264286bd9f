//! Bending a humanoid by just enough to fit under a ceiling.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};

use super::{Humanoid, Pose, SkinOutline};

/// The spine's whole bend in the deepest duck, in radians.
const DEEPEST_LEAN: f32 = 1.4;
/// The share of the lean that the head takes back, to keep looking ahead.
const HEAD_LIFT: f32 = 0.65;
/// The share that the arms take back, to keep hanging.
const ARM_HANG: f32 = 0.8;
/// The room that a fist needs above the wrist, as a share of the arm's reach.
const FIST: f32 = 0.4;
/// Halvings of the search for the least bend: the last is under a millimetre.
const HALVINGS: usize = 11;

/// Bends `pose` until all of `outline` is under the world height `ceiling`, or as far as a body
/// goes, and lowers a raised fist. The feet stay where they are. A `weight` under 1 applies only
/// part of that bend.
///
/// Returns how deep the duck is, from 0 (upright) to 1 (a full crouch).
pub fn duck(
    pose: &mut Pose,
    body: &Humanoid,
    outline: &SkinOutline,
    to_world: Affine3A,
    ceiling: f32,
    weight: f32,
) -> f32 {
    let depth = stoop(pose, body, outline, to_world, ceiling, weight);
    if weight > 0.0 {
        for &arm in &body.upper_arms {
            lower_arm(pose, arm, body.up, to_world, ceiling, weight.min(1.0));
        }
    }
    depth
}

/// The top of each fist, in the world.
pub(super) fn fists(
    pose: &Pose,
    body: &Humanoid,
    to_world: Affine3A,
) -> impl Iterator<Item = Vec3> {
    body.upper_arms.iter().filter_map(move |&arm| {
        let reach = reach_of(pose, arm)?;
        let fist = to_world.transform_vector3(reach).length() * FIST;
        Some(to_world.transform_point3(pose.position(arm) + reach) + Vec3::Y * fist)
    })
}

/// From the shoulder to the wrist.
fn reach_of(pose: &Pose, arm: usize) -> Option<Vec3> {
    let wrists = pose
        .children(arm)
        .flat_map(|forearm| pose.children(forearm));
    let reaches = wrists.map(|wrist| pose.position(wrist) - pose.position(arm));
    reaches.max_by(|a, b| a.length().total_cmp(&b.length()))
}

/// Swings a raised `arm` down, at most to the level, until its fist is under `ceiling`.
fn lower_arm(pose: &mut Pose, arm: usize, up: Vec3, to_world: Affine3A, ceiling: f32, weight: f32) {
    let shoulder = pose.position(arm);
    let Some(reach) = reach_of(pose, arm) else {
        return;
    };
    let Some(axis) = up.cross(reach).try_normalize() else {
        return;
    };
    let fist = to_world.transform_vector3(reach).length() * FIST;
    let is_too_high = |angle: f32| {
        let wrist = shoulder + Quat::from_axis_angle(axis, angle) * reach;
        to_world.transform_point3(wrist).y + fist > ceiling
    };
    let (mut too_little, mut enough) = (0.0, FRAC_PI_2 - up.angle_between(reach));
    if enough <= 0.0 || !is_too_high(0.0) {
        return;
    }
    for _ in 0..HALVINGS {
        let angle = f32::midpoint(too_little, enough);
        if is_too_high(angle) {
            too_little = angle;
        } else {
            enough = angle;
        }
    }
    pose.rotate(arm, Quat::from_axis_angle(axis, enough * weight));
}

fn stoop(
    pose: &mut Pose,
    body: &Humanoid,
    outline: &SkinOutline,
    to_world: Affine3A,
    ceiling: f32,
    weight: f32,
) -> f32 {
    let is_too_tall = |pose: &Pose| {
        let skull = to_world.transform_point3(pose.global(body.head).transform_point3(body.crown));
        let has_head = outline.flesh(body.head).next().is_some();
        outline.top(pose, to_world) > ceiling || (!has_head && skull.y > ceiling)
    };
    if weight.is_nan() || weight <= 0.0 || !is_too_tall(pose) {
        return 0.0;
    }
    let (mut too_little, mut enough) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let depth = f32::midpoint(too_little, enough);
        let mut trial = pose.clone();
        lower_trunk(&mut trial, body, depth);
        if is_too_tall(&trial) {
            too_little = depth;
        } else {
            enough = depth;
        }
    }
    let depth = enough * weight.min(1.0);
    let ankles = body.legs.map(|leg| leg.ankle(pose));
    lower_trunk(pose, body, depth);
    for (leg, ankle) in body.legs.iter().zip(ankles) {
        leg.plant(pose, ankle, body.forward);
    }
    depth
}

fn lower_trunk(pose: &mut Pose, body: &Humanoid, depth: f32) {
    // A slight duck is mostly a stoop. The knees take over as it deepens.
    let sink = body.up * (0.1 + 0.6 * depth) + body.forward * 0.1;
    let offset = -sink * depth * body.legs[0].length(pose);
    pose.shift(body.hips, offset);
    for &foot in &body.loose_feet {
        pose.shift(foot, -offset);
    }

    let axis = body.up.cross(body.forward).normalize_or(Vec3::X);
    let lean = |share: f32| Quat::from_axis_angle(axis, DEEPEST_LEAN * depth * share);
    for &bone in &body.spine {
        pose.rotate(bone, lean(1.0 / body.spine.len() as f32));
    }
    for &bone in body.neck.iter().chain([&body.head]) {
        pose.rotate(bone, lean(-HEAD_LIFT / (body.neck.len() + 1) as f32));
    }
    for &bone in &body.upper_arms {
        pose.rotate(bone, lean(-ARM_HANG));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rig::test_rigs::{Build, Rig, any_rig, quick};

    fn ducked(rig: &Rig, ceiling: f32, weight: f32) -> (Pose, f32) {
        let mut pose = rig.rest.clone();
        let depth = duck(
            &mut pose,
            &rig.humanoid(),
            &rig.outline,
            rig.to_world,
            ceiling,
            weight,
        );
        (pose, depth)
    }

    proptest! {
        #![proptest_config(quick())]

        #[test]
        fn any_rig_just_fits_with_its_feet_planted(rig in any_rig(), share in 0.62f32..0.98) {
            let tall = rig.top(&rig.rest);
            let (pose, _) = ducked(&rig, tall * share, 1.0);
            let spare = tall * share - rig.top(&pose);
            prop_assert!(spare.abs() < tall * 0.004, "{spare}");
            for side in ["l", "r"] {
                let [foot, shin] = ["foot", "shin"].map(|part| format!("{part}.{side}"));
                let foot = rig.bone(&foot);
                let [was, is] = [&rig.rest, &pose].map(|pose| rig.to_world * pose.global(foot));
                prop_assert!(was.translation.distance(is.translation) < tall * 0.001);
                prop_assert!(was.matrix3.x_axis.angle_between(is.matrix3.x_axis) < 0.01);
                let knee_travel = rig.at(&pose, &shin) - rig.at(&rig.rest, &shin);
                prop_assert!(knee_travel.dot(rig.front) > 0.0);
            }
            let head_travel = rig.at(&pose, "head") - rig.at(&rig.rest, "head");
            prop_assert!(head_travel.normalize().dot(rig.front) > 0.1);
        }
    }

    #[test]
    fn nothing_bends_without_need() {
        let rig = Rig::new(Build::PLAIN, 1);
        for (ceiling, weight) in [(100.0, 1.0), (f32::NAN, 1.0), (0.1, 0.0), (0.1, f32::NAN)] {
            assert_eq!(ducked(&rig, ceiling, weight), (rig.rest.clone(), 0.0));
        }
    }

    #[test]
    fn a_raised_spear_is_not_ducked_for() {
        let mut rig = Rig::new(Build::PLAIN, 1);
        let (tall, body) = (rig.top(&rig.rest), rig.humanoid());
        rig.rest.shift(
            rig.bone("hand.l"),
            rig.to_world.inverse().transform_vector3(Vec3::Y * tall),
        );
        rig.outline = rig.outline.clone().without_hands(&rig.rest, &body);
        let depth = duck(
            &mut rig.rest,
            &body,
            &rig.outline,
            rig.to_world,
            tall * 1.01,
            1.0,
        );
        assert_eq!(depth, 0.0);
    }

    #[test]
    fn an_impossible_ceiling_gives_the_deepest_crouch() {
        let rig = Rig::new(Build::PLAIN, 1);
        let (pose, depth) = ducked(&rig, -1.0, 1.0);
        assert_eq!(depth, 1.0);
        assert!(rig.top(&pose) < rig.top(&rig.rest) * 0.6);
    }

    #[test]
    fn the_bend_grows_smoothly_with_its_weight() {
        let rig = Rig::new(Build::PLAIN, 1);
        let tall = rig.top(&rig.rest);
        let tops: Vec<_> = (0..=20)
            .map(|i| rig.top(&ducked(&rig, tall * 0.8, i as f32 / 20.0).0))
            .collect();
        assert!(
            tops.windows(2)
                .all(|pair| (pair[0] - pair[1]).abs() < tall * 0.025),
            "{tops:?}"
        );
    }
}
