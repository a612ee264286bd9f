mod fixture;
mod level;
mod roaming;
mod saving;

use std::sync::Arc;

use fixture::{TestCrowd, at};
use glam::Vec3;
use prowl_nodes::testing::{program, tree};
use prowl_random::Random;
use prowl_tree::blackboard::{Key, Value};
use prowl_world::navmesh::fixtures::{ruin, tiles};

use super::*;

fn instances(test: &TestCrowd) -> Vec<Pose> {
    test.crowd.poses().collect()
}

/// For each member, the metres to its nearest neighbour, from the least.
fn gaps(test: &TestCrowd) -> Vec<f32> {
    let members: Vec<_> = test.crowd.members().collect();
    let gap = |&(id, own): &(MemberId, Vec3)| {
        members
            .iter()
            .filter(|other| other.0 != id)
            .map(|other| other.1.distance(own))
            .fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<_> = members.iter().map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    gaps
}

#[test]
fn any_number_of_threads_gives_the_same_crowd() {
    let outcome = |threads| {
        let mut test = TestCrowd::horde(&[at(15.0, 10.0), at(70.0, 70.0)]);
        test.workers = Workers::new(threads);
        test.crowd.set_mesh(Some(Arc::new(tiles(50, |column, row| {
            column % 5 != 4 || row % 4 == 0
        }))));
        test.crowd.scatter(6200, at(50.0, 50.0), 100.0);
        test.run(0.7);
        assert_eq!(test.crowd.searches.len(), threads);
        assert!(test.events.len() > 5 && test.crowd.work().searches > 100);
        (test.crowd.save(&mut test.level), test.events)
    };
    assert!(outcome(1) == outcome(3));
}

#[test]
fn a_loaded_crowd_goes_on_exactly_as_the_saved_one_does() {
    let players = [at(26.0, 10.0)];
    let mut test = TestCrowd::horde(&players);
    let members = test.crowd.scatter(150, at(20.0, 20.0), 30.0);
    test.run(3.0);
    test.crowd.damage(members[0], 85.0);
    test.crowd.damage(members[1], 100.0);
    test.run(0.25);
    let mut loaded = TestCrowd::horde(&players);
    loaded.level.first_id = 700;
    loaded.spawn(1.0, 1.0);
    loaded
        .crowd
        .load(&test.crowd.save(&mut test.level), &mut loaded.level)
        .unwrap();
    for test in [&mut test, &mut loaded] {
        test.events.clear();
        test.level.players[0].z += 3.0;
        test.run(4.0);
    }
    assert!(instances(&test) == instances(&loaded));
    assert!(test.events.len() > 5 && test.events.len() == loaded.events.len());
    assert_eq!(loaded.crowd.spawn(Vec3::ZERO), test.crowd.spawn(Vec3::ZERO));
}

#[test]
fn a_refused_load_changes_nothing() {
    let mut test = TestCrowd::horde(&[]);
    test.spawn(1.0, 1.0);
    let bytes = test.crowd.save(&mut test.level);
    assert!(
        test.crowd
            .load(&bytes[..bytes.len() - 1], &mut test.level)
            .is_err()
    );
    assert_eq!(test.crowd.save(&mut test.level), bytes);
}

#[test]
fn altered_bytes_with_a_true_checksum_never_panic() {
    let mut test = TestCrowd::horde(&[at(26.0, 10.0)]);
    test.crowd.scatter(3, at(15.0, 10.0), 3.0);
    test.run(1.0);
    let (bytes, mut random, mut loads) = (test.crowd.save(&mut test.level), Random::new(1), 0);
    for _ in 0..1500 {
        let mut altered = prowl_save::unpack(b"PRWC", &bytes).unwrap();
        let place = random.index(altered.len());
        altered[place] = [0xff, 0x7f, random.bits() as u8][random.index(3)];
        let altered = prowl_save::pack(b"PRWC", &altered);
        loads += u32::from(test.crowd.load(&altered, &mut test.level).is_ok());
        test.run(0.25);
    }
    assert!(loads > 300, "{loads}");
}

#[test]
fn members_stay_on_the_mesh_when_it_changes() {
    let mut test = TestCrowd::horde(&[at(20.0, 20.0)]);
    test.crowd.scatter(200, at(10.0, 10.0), 50.0);
    for seed in 0..3 {
        let mesh = Arc::new(ruin(seed));
        test.crowd.set_mesh(Some(mesh.clone()));
        test.run(3.0);
        assert!(
            test.crowd
                .members()
                .all(|(_, position)| mesh.nearest(position, 0.002).is_some())
        );
    }
}

#[test]
fn a_mob_round_a_target_keeps_apart() {
    let mut test = TestCrowd::horde(&[at(10.0, 20.0)]);
    test.crowd.scatter(400, at(10.0, 20.0), 10.0);
    test.run(8.0);
    let gaps = gaps(&test);
    assert!(
        gaps[0] > 0.3 && gaps[200] > 0.45,
        "{} {}",
        gaps[0],
        gaps[200]
    );
    assert!(
        test.crowd.find(at(10.0, 20.0), 0.65).is_empty()
            && test.crowd.find(at(10.0, 20.0), 7.0).len() > 350
    );
}

#[test]
fn the_wounded_get_out_of_a_mob() {
    let player = at(10.0, 20.0);
    let mut test = TestCrowd::horde(&[player]);
    test.crowd.scatter(300, player, 8.0);
    test.run(3.0);
    let wounded = test.crowd.find(player, 1.0);
    wounded
        .iter()
        .for_each(|&member| _ = test.crowd.damage(member, 80.0));
    let seconds = test.until(|test| {
        wounded
            .iter()
            .all(|&member| test.position(member).distance(player) > 7.0)
    });
    assert!(wounded.len() > 3 && seconds < 6.0, "{seconds}");
}

#[test]
fn walkers_at_one_to_the_square_metre_keep_most_of_their_speed() {
    let mut test = TestCrowd::new("", "Wander(radius: 17, pace: 0.75, pause: 0)", &[]);
    test.crowd.scatter(1500, at(10.0, 20.0), 50.0);
    test.run(0.8);
    let before: Vec<_> = test.crowd.members().collect();
    test.run(0.2);
    let speed = before
        .iter()
        .map(|&(member, from)| test.position(member).distance(from))
        .sum::<f32>()
        / 1500.0
        / 0.2;
    assert!((2.4..3.0).contains(&speed), "{speed}");
}

#[test]
fn a_member_goes_tightly_round_a_wall() {
    let mut test = TestCrowd::new("", "MoveTo(target: Vector3(27, 0, 5), within: 0.1)", &[]);
    let (member, mut length) = (test.spawn(15.0, 5.0), 0.0);
    for _ in 0..900 {
        let before = test.position(member);
        test.frame();
        length += test.position(member).distance(before);
    }
    let shortest = 2.0 * at(5.0, 25.0).length() + 2.0;
    assert!(test.position(member).distance(at(27.0, 5.0)) < 0.5);
    assert!(
        (shortest - 0.1..shortest * 1.05).contains(&length),
        "{length}"
    );
}

#[test]
fn a_heap_on_one_spot_spreads_out() {
    let mut test = TestCrowd::new("", "Idle()", &[]);
    (0..200).for_each(|_| _ = test.spawn(10.0, 10.0));
    test.run(5.0);
    assert!(gaps(&test)[0] > 0.55, "{}", gaps(&test)[0]);
}

#[test]
fn a_thousand_who_each_add_one_to_a_shared_key_count_to_a_thousand() {
    let root = r#"Sequence(children: [Set(key: "count", to: "count + 1"), Set(key: "mine", to: "count"), Idle()])"#;
    let mut test = TestCrowd::new(r#""count": Int(0), "mine": Int"#, root, &[]);
    (test.crowd.share(&Key::new("count"), Some(Value::Int(0)))).unwrap();
    let members = test.crowd.scatter(1000, at(20.0, 20.0), 50.0);
    test.run(0.25);
    assert_eq!(test.value(members[0], "count"), Value::Int(1000));
    let has = |number| {
        members
            .iter()
            .any(|&one| test.value(one, "mine") == Value::Int(number))
    };
    assert!((1..=1000).all(has));
    let last = MemberEvent::SharedWrite(Key::new("count"), Value::Int(1000));
    assert_eq!((test.events.len(), &test.events[999].2), (1000, &last));
}

#[test]
fn nodes_that_it_cannot_run_are_refused_by_name() {
    let text = tree(
        "",
        "Sequence(children: [Wait(seconds: 1),\nCall(method: \"growl\")])",
    );
    let refusal = Crowd::new(program(&text, &[]), 1)
        .err()
        .unwrap()
        .to_string();
    assert!(
        refusal.starts_with("main:2: a crowd cannot run `Call`") && refusal.lines().count() == 1,
        "{refusal}"
    );
}

#[test]
fn ticks_are_spread_evenly_and_each_has_a_sight_answer() {
    let mut test = TestCrowd::horde(&[at(10.0, 20.0)]);
    test.crowd.scatter(1200, at(20.0, 20.0), 30.0);
    for _ in 0..24 {
        let before = test.crowd.work().ticks;
        test.frame();
        assert!((95..=105).contains(&(test.crowd.work().ticks - before)));
    }
    let work = test.crowd.work();
    assert_eq!((work.ticks, work.sight_answers), (2400, 2400));
    assert!(work.rays < 1024, "{work:?}");
}

#[test]
fn far_members_tick_slowly_and_live_on_unless_they_sleep() {
    for (sleep_distance, ticks) in [(0.0, 10), (100.0, 0)] {
        let mut test = TestCrowd::horde(&[at(200.0, 0.0)]).with(Settings {
            sleep_distance,
            ..Settings::default()
        });
        let member = test.spawn(10.0, 10.0);
        test.run(10.0);
        assert_eq!(
            (
                test.crowd.work().ticks,
                test.position(member) == at(10.0, 10.0)
            ),
            (ticks, ticks == 0)
        );
        test.level.players[0] = test.position(member) + Vec3::X;
        test.run(1.1);
        assert_eq!(test.branch(member), "Pursue");
    }
}

#[test]
fn tight_budgets_starve_nobody_and_one_search_serves_all_who_share_a_goal() {
    let settings = Settings {
        ray_budget: 1,
        path_budget: 1,
        ..Settings::default()
    };
    let root = r#"Sequence(children: [Check(when: "sees_target"), MoveTo(target: "Player0", within: 6), Idle(name: "There")])"#;
    let mut test =
        TestCrowd::new(r#""sees_target": Bool(false)"#, root, &[at(25.0, 20.0)]).with(settings);
    let members = test.crowd.scatter(60, at(14.0, 20.0), 5.0);
    test.until(|test| members.iter().all(|&member| test.branch(member) == "There"));
    assert!(members.iter().all(|&member| test.position(member).x > 21.0));
    assert!(test.crowd.work().searches < 30, "{:?}", test.crowd.work());
}

#[test]
fn the_dead_lie_for_a_while_and_are_then_removed() {
    let mut test = TestCrowd::horde(&[]);
    let (victim, other) = (test.spawn(5.0, 5.0), test.spawn(9.0, 5.0));
    let shot = |test: &TestCrowd, height: f32| {
        test.crowd
            .intersect_ray(Vec3::new(0.0, height, 5.0), Vec3::new(20.0, height, 5.0))
    };
    assert!(
        shot(&test, 1.0)
            .is_some_and(|(member, point)| member == victim && (point.x - 4.7).abs() < 1e-3)
    );
    assert_eq!(shot(&test, 2.0), None);
    assert!(test.crowd.damage(victim, 100.0) && !test.crowd.damage(victim, 1.0));
    assert_eq!(shot(&test, 1.0).unwrap().0, other);
    test.run(2.9);
    assert_eq!(
        (test.crowd.living_count(), test.crowd.instance_count()),
        (1, 2)
    );
    test.run(0.2);
    assert_eq!(
        (test.crowd.position(victim), test.crowd.health(other)),
        (None, Some(1.0))
    );
    assert_eq!(test.events, [(1, victim, MemberEvent::Died)]);
}

#[test]
fn another_tree_keeps_the_values() {
    let mut test = TestCrowd::new(r#""laps": Int(0)"#, "Idle()", &[]);
    let member = test.spawn(1.0, 1.0);
    test.crowd
        .set_value(member, &Key::new("laps"), Value::Int(7))
        .unwrap();
    assert!(
        test.crowd
            .set_value(member, &Key::new("laps"), true.into())
            .is_err()
    );
    test.crowd.damage(member, 50.0);
    test.crowd
        .set_program(program(
            &tree(r#""health": Float(1.0), "laps": Int(0)"#, "Idle()"),
            &[],
        ))
        .unwrap();
    assert_eq!(
        [test.value(member, "laps"), test.value(member, "health")],
        [Value::Int(7), 0.5.into()]
    );
}

#[test]
fn a_noise_is_heard_within_its_radius_for_a_second() {
    let mut test = TestCrowd::new(
        r#""heard_noise": Bool(false), "noise_position": Vector3"#,
        "Idle()",
        &[],
    );
    let (near, far) = (test.spawn(5.0, 5.0), test.spawn(15.0, 5.0));
    test.crowd.make_noise(None, at(1.0, 5.0), 8.0);
    test.run(0.3);
    assert_eq!(
        [near, far].map(|member| test.value(member, "heard_noise")),
        [true.into(), false.into()]
    );
    test.run(1.0);
    assert_eq!(
        [
            test.value(near, "heard_noise"),
            test.value(near, "noise_position")
        ],
        [false.into(), at(1.0, 5.0).into()]
    );
}
