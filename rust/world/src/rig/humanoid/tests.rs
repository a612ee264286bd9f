use proptest::prelude::*;

use super::*;
use crate::rig::test_rigs::{Build, Rig, any_rig, quick};

proptest! {
    #![proptest_config(quick())]

    #[test]
    fn any_rig_is_recognised(rig in any_rig()) {
        let found = rig.humanoid();
        prop_assert_eq!(rig.name(found.head), "head");
        for leg in found.legs {
            prop_assert!(rig.name(leg.thigh).starts_with("thigh."));
            prop_assert!(rig.name(leg.shin).starts_with("shin."));
            prop_assert!(leg.foot.is_none_or(|foot| rig.name(foot).starts_with("foot.")));
        }
        prop_assert!(found.spine.iter().all(|&bone| rig.name(bone).starts_with("spine")));
        prop_assert!(found.upper_arms.iter().all(|&bone| rig.name(bone).starts_with("arm.")));
        prop_assert_eq!(found.upper_arms.len(), if rig.build.arms { 2 } else { 0 });
        let forward = rig.to_world.transform_vector3(found.forward).normalize();
        prop_assert!(forward.dot(rig.front) > 0.99);
    }
}

#[test]
fn hints_overrule_the_search() {
    let rig = Rig::new(Build::PLAIN, 1);
    let hints = Hints {
        head: Some(rig.bone("neck")),
        feet: Some([rig.bone("toe.l"), rig.bone("toe.r")]),
        reverse_facing: true,
    };
    let found = Humanoid::find(&rig.rest, &rig.outline, rig.to_world, hints).unwrap();
    assert_eq!(rig.name(found.head), "neck");
    assert_eq!(found.legs[0].foot, Some(rig.bone("toe.l")));
    let unreversed = Hints {
        reverse_facing: false,
        ..hints
    };
    let other = Humanoid::find(&rig.rest, &rig.outline, rig.to_world, unreversed).unwrap();
    assert_eq!(found.forward, -other.forward);
}

#[test]
fn a_high_ankle_is_known_by_its_instep() {
    let rig = Rig::new(Build::PLAIN, 4);
    let moves = [("foot", Vec3::Y * 0.22), ("toe", rig.front * 0.15)];
    let size = rig.at(&rig.rest, "thigh.l").y;
    let globals = ["l", "r"].map(|side| {
        moves.map(|(part, offset)| {
            let bone = rig.bone(&format!("{part}.{side}"));
            let offset = rig.to_world.inverse().transform_vector3(offset * size);
            (
                bone,
                Affine3A::from_translation(offset) * rig.rest.global(bone),
            )
        })
    });
    let stubby = rig.rest.with_globals(globals.as_flattened());
    let found = Humanoid::find(
        &stubby,
        &SkinOutline::default(),
        rig.to_world,
        Hints::default(),
    );
    assert!(
        rig.name(found.unwrap().legs[0].foot.unwrap())
            .starts_with("foot.")
    );
}

#[test]
fn toes_outvote_a_long_heel() {
    let rig = Rig::new(Build::PLAIN, 5);
    let spurs = ["foot.l", "foot.r"].map(|foot| {
        let (bone, spur) = (rig.bone(foot), rig.at(&rig.rest, foot) - rig.front);
        let position = (rig.to_world * rig.rest.global(bone))
            .inverse()
            .transform_point3(spur);
        smallvec::smallvec![crate::rig::Influence {
            bone,
            weight: 1.0,
            position
        }]
    });
    let outline = SkinOutline::new(&rig.rest, spurs);
    let found = Humanoid::find(&rig.rest, &outline, rig.to_world, Hints::default()).unwrap();
    assert!(found.forward.dot(rig.humanoid().forward) > 0.99);
}

#[test]
fn bones_alone_are_enough() {
    let rig = Rig::new(Build::PLAIN, 2);
    let found = Humanoid::find(
        &rig.rest,
        &SkinOutline::default(),
        rig.to_world,
        Hints::default(),
    );
    assert_eq!(found.map(|found| found.head), Ok(rig.bone("head")));
}

#[test]
fn other_shapes_are_refused() {
    let rig = Rig::new(Build::PLAIN, 3);
    let snake = Pose::new((0..6usize).map(|i| (i.checked_sub(1), rig.rest.joints()[i])));
    let flat = Affine3A::from_scale(Vec3::ZERO);
    let cases = [
        (&snake, rig.to_world),
        (&Pose::new([]), rig.to_world),
        (&rig.rest, flat),
    ];
    for (rest, to_body) in cases {
        let found = Humanoid::find(rest, &SkinOutline::default(), to_body, Hints::default());
        assert_eq!(found, Err(NotHumanoid::NoLegs));
    }
}
