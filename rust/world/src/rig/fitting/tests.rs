use glam::{Affine3A, Quat, Vec3};
use proptest::prelude::*;

use super::*;
use crate::rig::humanoid::FrontClue;
use crate::rig::test_rigs::{Build, Rig, any_rig, quick};
use crate::rig::{Humanoid, Pose};

const FREE: Stand = Stand {
    origin: Vec3::ZERO,
    floor: 0.0,
    front: Vec3::NEG_Z,
    may_scale: true,
    may_turn: true,
    may_shift: true,
};

/// A box with no skeleton.
fn block(low: [f32; 3], high: [f32; 3], landmarks: &[(&str, [f32; 3])]) -> Figure {
    let landmark = |&(name, at): &(&str, [f32; 3])| Landmark {
        name: name.into(),
        at: at.into(),
    };
    let landmarks: Vec<_> = landmarks.iter().map(landmark).collect();
    Figure::measure(None, &[low.into(), high.into()], &landmarks).unwrap()
}

fn gaps(placement: &Placement) -> Vec<&str> {
    let gaps = placement.findings.iter().filter(|finding| finding.is_gap);
    gaps.map(|finding| finding.topic).collect()
}

proptest! {
    #![proptest_config(quick())]

    #[test]
    fn any_humanoid_ends_on_its_feet_and_facing_ahead(rig in any_rig(), unit in -1..=1, aside in -3f32..3.0) {
        let unit = 100f32.powi(unit);
        let moved = Affine3A::from_scale(Vec3::splat(unit)) * Affine3A::from_translation(Vec3::new(aside, -1.0, 0.0));
        let body = rig.humanoid();
        let rigging = Rigging {
            stance: &rig.rest,
            outline: &rig.outline,
            humanoid: Some(&body),
            to_body: moved * rig.to_world,
        };
        let placement = Placement::choose(&Figure::measure(Some(rigging), &[], &[]).unwrap(), FREE);
        prop_assert!(gaps(&placement).is_empty(), "{:?}", placement.findings);
        let to_body = placement.change * moved;
        prop_assert!(to_body.transform_vector3(rig.front).z < -0.7);
        let top = to_body.transform_point3(Vec3::Y * rig.top(&rig.rest)).y;
        let tall = rig.top(&rig.rest);
        prop_assert!((top - tall).abs() < 0.01, "{top} for {tall}");
        let capsule = Capsule::round(placement.figure.as_ref());
        prop_assert!((capsule.height - tall).abs() < 0.02);
        prop_assert!(capsule.radius <= 0.4f32.max(tall * 0.14), "outstretched arms do not count");
        let hips = to_body.transform_point3(rig.at(&rig.rest, "hips"));
        prop_assert!(hips.with_y(0.0).length() < tall * 0.3);
        let head = to_body.transform_point3(rig.at(&rig.rest, "head")).y;
        let eyes = Capsule::eyes_within(0.0..capsule.height, placement.figure.as_ref());
        prop_assert!((head..top).contains(&eyes));
    }
}

#[test]
fn names_show_the_front_of_what_has_no_feet() {
    let front =
        |landmarks: &[(&str, [f32; 3])]| block([-1.0, 0.0, -1.0], [1.0; 3], landmarks).front();
    let (left, right) = ([0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]);
    let pairs = [
        ["mixamorig_LeftArm", "mixamorig_RightArm"],
        ["LeftUpperArm", "RightUpperArm"],
        ["DEF-upper_arm.L.001", "DEF-upper_arm.R.001"],
        ["upperarm_l", "upperarm_r"],
    ]
    .map(|[l, r]| [(l, left), (r, right)]);
    for pair in &pairs {
        assert_eq!(front(pair), Some(Vec3::Z), "{pair:?}");
    }
    let misnamed = [("l-leg", right), ("r-leg", left), ("eyes", [0.0, 0.7, 0.5])];
    assert_eq!(front(&misnamed), Some(Vec3::Z));
    assert_eq!(front(&[("Nose", [-0.9, 0.5, 0.1])]), Some(Vec3::NEG_X));
    assert_eq!(front(&[("Head", [0.0, 0.9, 0.05])]), None);
    assert_eq!(front(&[("eye_target", [0.0, 0.9, 3.0])]), None);
}

fn measure(rig: &Rig, stance: &Pose, body: &Humanoid, landmarks: &[Landmark]) -> Figure {
    let rigging = Rigging {
        stance,
        outline: &rig.outline,
        humanoid: Some(body),
        to_body: rig.to_world,
    };
    Figure::measure(Some(rigging), &[], landmarks).unwrap()
}

#[test]
fn names_overrule_shins_but_not_feet() {
    let rig = Rig::new(Build::PLAIN, 2);
    let swapped = [("arm.r", "arm.l"), ("arm.l", "arm.r")].map(|(name, bone)| Landmark {
        name: name.into(),
        at: rig.at(&rig.rest, bone),
    });
    let mut body = rig.humanoid();
    for (clue, is_overruled) in [(FrontClue::Feet, false), (FrontClue::Shins, true)] {
        body.front_clue = clue;
        let figure = measure(&rig, &rig.rest, &body, &swapped);
        assert_eq!(figure.front().unwrap().dot(rig.front) < 0.0, is_overruled);
        assert_eq!(figure.has_misleading_legs, is_overruled);
    }
}

#[test]
fn what_rises_above_the_head_on_another_bone_adds_no_height() {
    let rig = Rig::new(Build::PLAIN, 3);
    let (mut raised, body) = (rig.rest.clone(), rig.humanoid());
    let up = rig.to_world.inverse().transform_vector3(Vec3::Y * 3.0);
    raised.shift(rig.bone("collar.l"), up);
    let heights = [&rig.rest, &raised].map(|pose| measure(&rig, pose, &body, &[]).height());
    assert_eq!(heights[0], heights[1]);
}

#[test]
fn eyes_are_found_by_name_where_that_is_plausible() {
    let eyes = |landmarks| block([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0], landmarks).eyes();
    assert_eq!(eyes(&[("eye.L", [0.0, 1.25, 0.0])]), 1.25);
    assert_eq!(eyes(&[("eyes", [0.0; 3]), ("Head", [0.0, 1.5, 0.0])]), 1.5);
    assert_eq!(eyes(&[("eyebrow", [0.0, 1.0, 0.0])]), 1.8);
}

#[test]
fn a_model_that_faces_sideways_is_turned_to_either_front() {
    let figure = block(
        [-1.0, 0.0, -0.3],
        [1.0, 1.0, 0.3],
        &[("head", [0.9, 0.8, 0.0])],
    );
    for front in [Vec3::Z, Vec3::NEG_Z] {
        let placement = Placement::choose(&figure, Stand { front, ..FREE });
        assert_eq!(placement.change.transform_vector3(Vec3::X), front);
        assert_eq!(Capsule::round(placement.figure.as_ref()).radius, 0.3);
    }
}

#[test]
fn what_was_set_by_hand_is_kept_and_reported() {
    let fixed = Stand {
        may_scale: false,
        may_turn: false,
        may_shift: false,
        ..FREE
    };
    let nose = [("nose", [0.0, 0.0, 1.0])];
    for (size, wanted) in [(1.0, ["Facing", "Footing"]), (0.01, ["Scale", "Facing"])] {
        let placement = Placement::choose(&block([-size; 3], [size; 3], &nose), fixed);
        assert_eq!(placement.change, Affine3A::IDENTITY);
        assert_eq!(gaps(&placement), wanted);
        assert_eq!(placement.figure.is_some(), size == 1.0);
    }
}

#[test]
fn only_an_impossible_size_is_changed() {
    let heights = [
        (0.1, 0.1),
        (12.0, 12.0),
        (0.004, 0.4),
        (180.0, 1.8),
        (1800.0, 1.8),
    ];
    for (height, wanted) in heights {
        let placement = Placement::choose(&block([0.0; 3], [height; 3], &[]), FREE);
        let capsule = Capsule::round(placement.figure.as_ref());
        assert_eq!(capsule.height, wanted);
        assert!(capsule.radius > 0.0 && capsule.radius * 2.0 <= capsule.height);
    }
    assert_eq!(Figure::measure(None, &[Vec3::NAN, Vec3::ONE], &[]), None);
}

#[test]
fn a_drone_hovers_in_a_body_that_reaches_the_floor() {
    let placement = Placement::choose(&block([-0.2, 1.0, -0.2], [0.2, 1.4, 0.2], &[]), FREE);
    assert_eq!(placement.change, Affine3A::IDENTITY);
    assert_eq!(Capsule::round(placement.figure.as_ref()).height, 1.4);
}

#[test]
fn clips_are_cast_by_name_and_length() {
    type Clips<'a> = &'a [(&'a str, f64)];
    let cases: [(&str, Clips, Option<usize>); 15] = [
        (
            "attack",
            &[("slash", 1.0), ("Armature|ATTACK", 9.0)],
            Some(1),
        ),
        ("attack", &[("attack_1", 4.5), ("attack_2", 1.0)], Some(1)),
        (
            "attack",
            &[("attack_pose", 0.03), ("Sword_Slash", 1.0)],
            Some(1),
        ),
        (
            "attack",
            &[("run_attack", 1.0), ("Punch_Left", 1.0)],
            Some(1),
        ),
        (
            "attack",
            &[("Standing Melee Attack/mixamo_com", 2.3)],
            Some(0),
        ),
        ("idle", &[("Standing Melee Attack/mixamo_com", 2.3)], None),
        ("idle", &[("fight_idle", 3.0), ("idle_001", 1.0)], Some(1)),
        (
            "search",
            &[("Idle", 3.0), ("Idle_Look_Around", 3.0)],
            Some(1),
        ),
        ("walk", &[("walk_back", 1.0), ("WalkLeft", 1.0)], None),
        ("walk", &[("Take 001", 5.0), ("mixamo_com", 1.03)], Some(1)),
        ("idle", &[("Take 001", 5.0), ("mixamo_com", 1.03)], Some(0)),
        ("walk", &[("wave", 1.0)], None),
        ("stun", &[("punch_hit", 1.0), ("Hit_A", 0.6)], Some(1)),
        (
            "door_open",
            &[("door_bang", 2.0), ("Door_Open", 1.0)],
            Some(1),
        ),
        ("run", &[("run_fast", f64::NAN)], None),
    ];
    for (role, clips, wanted) in cases {
        let info = |&(name, seconds): &(&str, f64)| ClipInfo {
            name: name.into(),
            seconds,
        };
        let casting = Role::named(role)
            .unwrap()
            .cast(&Vec::from_iter(clips.iter().map(info)));
        assert_eq!(
            casting.map(|casting| casting.clip),
            wanted,
            "{role}: {clips:?}"
        );
        let is_nameless = clips[0].0 == "Take 001";
        assert!(casting.is_none_or(|casting| casting.is_guess == is_nameless));
    }
}

#[test]
fn the_blow_is_the_thrust_and_not_the_wind_up_or_the_return() {
    let rig = Rig::new(Build::PLAIN, 7);
    let rigging = Rigging {
        stance: &rig.rest,
        outline: &rig.outline,
        humanoid: None,
        to_body: rig.to_world,
    };
    let up = rig
        .to_world
        .inverse()
        .transform_vector3(Vec3::Y)
        .normalize();
    // Radians by which the arm has swung forwards, at each tenth of the clip.
    let share = |swings: [f32; 11]| {
        let poses = swings.map(|swing| {
            let mut pose = rig.rest.clone();
            pose.rotate(rig.bone("arm.r"), Quat::from_axis_angle(up, swing));
            pose
        });
        blow_share(rigging, &poses, rig.front, rig.top(&rig.rest))
    };
    let early = [0.0, -0.5, 1.5, 1.5, 1.0, 0.0, -1.5, -1.5, -1.0, 0.0, 0.0];
    let late = [0.0, 0.3, 0.0, -0.5, -1.0, -1.0, -1.0, 0.0, 1.4, 1.5, 0.0];
    assert_eq!(
        [early, late, [0.0; 11]].map(share),
        [Some(0.2), Some(0.8), None]
    );
}
