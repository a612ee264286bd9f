mod roaming;

use prowl_nodes::testing::{program, tree};
use prowl_world::navmesh::fixtures::{ruin, tiles};

use super::fixture::{Yard, at};
use super::*;

fn instances(yard: &Yard) -> Vec<u32> {
    let mut instances = vec![0.0; yard.crowd.instance_count() * FLOATS_PER_MEMBER];
    yard.crowd.write_instances(&mut instances);
    instances.into_iter().map(f32::to_bits).collect()
}

/// For each member, the metres to its nearest neighbour, from the least.
fn gaps(yard: &Yard) -> Vec<f32> {
    let members: Vec<_> = yard.crowd.members().collect();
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
        let mut yard = Yard::horde(&[at(15.0, 10.0), at(70.0, 70.0)]);
        yard.workers = Workers::new(threads);
        yard.crowd.set_mesh(Arc::new(tiles(50, |column, row| {
            column % 5 != 4 || row % 4 == 0
        })));
        yard.crowd.scatter(6200, at(50.0, 50.0), 100.0);
        yard.run(0.7);
        assert_eq!(yard.crowd.searches.len(), threads);
        assert!(yard.news.len() > 5 && yard.crowd.work().searches > 100);
        (yard.crowd.save(&mut yard.scenery), yard.news)
    };
    assert!(outcome(1) == outcome(3));
}

#[test]
fn a_loaded_crowd_goes_on_exactly_as_the_saved_one_does() {
    let players = [at(26.0, 10.0)];
    let mut yard = Yard::horde(&players);
    let members = yard.crowd.scatter(150, at(20.0, 20.0), 30.0);
    yard.run(3.0);
    yard.crowd.damage(members[0], 85.0);
    yard.crowd.damage(members[1], 100.0);
    yard.run(0.25);
    let mut loaded = Yard::horde(&players);
    loaded.scenery.first_id = 700;
    loaded.spawn(1.0, 1.0);
    loaded
        .crowd
        .load(&yard.crowd.save(&mut yard.scenery), &mut loaded.scenery)
        .unwrap();
    for yard in [&mut yard, &mut loaded] {
        yard.news.clear();
        yard.scenery.players[0].z += 3.0;
        yard.run(4.0);
    }
    assert!(instances(&yard) == instances(&loaded));
    assert!(yard.news.len() > 5 && yard.news.len() == loaded.news.len());
    assert_eq!(loaded.crowd.spawn(Vec3::ZERO), yard.crowd.spawn(Vec3::ZERO));
}

#[test]
fn a_refused_load_changes_nothing() {
    let (mut yard, mut other) = (Yard::horde(&[]), Yard::new("", "Idle()", &[]));
    yard.spawn(1.0, 1.0);
    other.spawn(2.0, 2.0);
    let (bytes, foreign) = (
        yard.crowd.save(&mut yard.scenery),
        other.crowd.save(&mut other.scenery),
    );
    assert_eq!(
        yard.crowd.load(&foreign, &mut yard.scenery),
        Err(LoadError::OtherTree)
    );
    assert!(
        yard.crowd
            .load(&bytes[..bytes.len() - 1], &mut yard.scenery)
            .is_err()
    );
    assert_eq!(yard.crowd.save(&mut yard.scenery), bytes);
}

#[test]
fn altered_bytes_with_a_true_checksum_never_panic() {
    let mut yard = Yard::horde(&[at(26.0, 10.0)]);
    yard.crowd.scatter(3, at(15.0, 10.0), 3.0);
    yard.run(1.0);
    let (bytes, mut random, mut loads) = (yard.crowd.save(&mut yard.scenery), Random::new(1), 0);
    for _ in 0..1500 {
        let mut altered = bytes[..bytes.len() - 4].to_vec();
        let place = 6 + random.index(altered.len() - 6);
        altered[place] = [0xff, 0x7f, random.bits() as u8][random.index(3)];
        altered.extend(crc32fast::hash(&altered).to_le_bytes());
        loads += u32::from(yard.crowd.load(&altered, &mut yard.scenery).is_ok());
        yard.run(0.25);
    }
    assert!(loads > 300, "{loads}");
}

#[test]
fn members_stay_on_the_mesh_when_it_changes() {
    let mut yard = Yard::horde(&[at(20.0, 20.0)]);
    yard.crowd.scatter(200, at(10.0, 10.0), 50.0);
    for seed in 0..3 {
        let mesh = Arc::new(ruin(seed));
        yard.crowd.set_mesh(mesh.clone());
        yard.run(3.0);
        assert!(
            yard.crowd
                .members()
                .all(|(_, position)| mesh.nearest(position, 0.002).is_some())
        );
    }
}

#[test]
fn a_mob_round_a_target_keeps_apart() {
    let mut yard = Yard::horde(&[at(10.0, 20.0)]);
    yard.crowd.scatter(400, at(10.0, 20.0), 10.0);
    yard.run(8.0);
    let gaps = gaps(&yard);
    assert!(
        gaps[0] > 0.3 && gaps[200] > 0.45,
        "{} {}",
        gaps[0],
        gaps[200]
    );
    assert!(
        yard.crowd.find(at(10.0, 20.0), 0.65).is_empty()
            && yard.crowd.find(at(10.0, 20.0), 7.0).len() > 350
    );
}

#[test]
fn the_wounded_get_out_of_a_mob() {
    let player = at(10.0, 20.0);
    let mut yard = Yard::horde(&[player]);
    yard.crowd.scatter(300, player, 8.0);
    yard.run(3.0);
    let wounded = yard.crowd.find(player, 1.0);
    wounded
        .iter()
        .for_each(|&member| _ = yard.crowd.damage(member, 80.0));
    let seconds = yard.until(|yard| {
        wounded
            .iter()
            .all(|&member| yard.position(member).distance(player) > 7.0)
    });
    assert!(wounded.len() > 3 && seconds < 6.0, "{seconds}");
}

#[test]
fn walkers_at_one_to_the_square_metre_keep_most_of_their_speed() {
    let mut yard = Yard::new("", "Wander(radius: 17, pace: 0.75, pause: 0)", &[]);
    yard.crowd.scatter(1500, at(10.0, 20.0), 50.0);
    yard.run(0.8);
    let before: Vec<_> = yard.crowd.members().collect();
    yard.run(0.2);
    let speed = before
        .iter()
        .map(|&(member, from)| yard.position(member).distance(from))
        .sum::<f32>()
        / 1500.0
        / 0.2;
    assert!((2.4..3.0).contains(&speed), "{speed}");
}

#[test]
fn a_member_goes_tightly_round_a_wall() {
    let mut yard = Yard::new("", "MoveTo(target: Vector3(27, 0, 5), within: 0.1)", &[]);
    let (member, mut length) = (yard.spawn(15.0, 5.0), 0.0);
    for _ in 0..900 {
        let before = yard.position(member);
        yard.frame();
        length += yard.position(member).distance(before);
    }
    let shortest = 2.0 * at(5.0, 25.0).length() + 2.0;
    assert!(yard.position(member).distance(at(27.0, 5.0)) < 0.5);
    assert!(
        (shortest - 0.1..shortest * 1.05).contains(&length),
        "{length}"
    );
}

#[test]
fn a_heap_on_one_spot_spreads_out() {
    let mut yard = Yard::new("", "Idle()", &[]);
    (0..200).for_each(|_| _ = yard.spawn(10.0, 10.0));
    yard.run(5.0);
    assert!(gaps(&yard)[0] > 0.55, "{}", gaps(&yard)[0]);
}

#[test]
fn shared_writes_are_seen_by_the_writer_at_once_and_by_others_on_the_next_tick() {
    let root = r#"Sequence(children: [Set(key: "before", to: "alarm"), Set(key: "alarm", to: "true"), Set(key: "after", to: "alarm")])"#;
    let keys = r#""alarm": Bool(false), "before": Bool, "after": Bool"#;
    let mut yard = Yard::new(keys, root, &[]).with(Settings {
        tick_interval: 0.0,
        ..Settings::default()
    });
    yard.crowd
        .share(&Key::new("alarm"), Some(false.into()))
        .unwrap();
    let (first, second) = (yard.spawn(1.0, 1.0), yard.spawn(5.0, 5.0));
    yard.frame();
    assert_eq!(
        [yard.value(second, "before"), yard.value(second, "after")],
        [false.into(), true.into()]
    );
    yard.frame();
    assert_eq!(yard.value(second, "before"), true.into());
    assert_eq!(
        yard.news,
        [(1, first, News::SharedWrite(Key::new("alarm"), true.into()))]
    );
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
    let mut yard = Yard::horde(&[at(10.0, 20.0)]);
    yard.crowd.scatter(1200, at(20.0, 20.0), 30.0);
    for _ in 0..24 {
        let before = yard.crowd.work().ticks;
        yard.frame();
        assert!((95..=105).contains(&(yard.crowd.work().ticks - before)));
    }
    let work = yard.crowd.work();
    assert_eq!((work.ticks, work.sight_answers), (2400, 2400));
    assert!(work.rays < 1024, "{work:?}");
}

#[test]
fn far_members_tick_slowly_and_live_on_unless_they_sleep() {
    for (sleep_distance, ticks) in [(0.0, 10), (100.0, 0)] {
        let mut yard = Yard::horde(&[at(200.0, 0.0)]).with(Settings {
            sleep_distance,
            ..Settings::default()
        });
        let member = yard.spawn(10.0, 10.0);
        yard.run(10.0);
        assert_eq!(
            (
                yard.crowd.work().ticks,
                yard.position(member) == at(10.0, 10.0)
            ),
            (ticks, ticks == 0)
        );
        yard.scenery.players[0] = yard.position(member) + Vec3::X;
        yard.run(1.1);
        assert_eq!(yard.branch(member), "Pursue");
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
    let mut yard =
        Yard::new(r#""sees_target": Bool(false)"#, root, &[at(25.0, 20.0)]).with(settings);
    let members = yard.crowd.scatter(60, at(14.0, 20.0), 5.0);
    yard.until(|yard| members.iter().all(|&member| yard.branch(member) == "There"));
    assert!(members.iter().all(|&member| yard.position(member).x > 21.0));
    assert!(yard.crowd.work().searches < 30, "{:?}", yard.crowd.work());
}

#[test]
fn the_dead_lie_for_a_while_and_are_then_removed() {
    let mut yard = Yard::horde(&[]);
    let (victim, other) = (yard.spawn(5.0, 5.0), yard.spawn(9.0, 5.0));
    let shot = |yard: &Yard, height: f32| {
        yard.crowd
            .intersect_ray(Vec3::new(0.0, height, 5.0), Vec3::new(20.0, height, 5.0))
    };
    assert!(
        shot(&yard, 1.0)
            .is_some_and(|(member, point)| member == victim && (point.x - 4.7).abs() < 1e-3)
    );
    assert_eq!(shot(&yard, 2.0), None);
    assert!(yard.crowd.damage(victim, 100.0) && !yard.crowd.damage(victim, 1.0));
    assert_eq!(shot(&yard, 1.0).unwrap().0, other);
    yard.run(2.9);
    assert_eq!(
        (yard.crowd.living_count(), yard.crowd.instance_count()),
        (1, 2)
    );
    yard.run(0.2);
    assert_eq!(
        (yard.crowd.position(victim), yard.crowd.health(other)),
        (None, Some(1.0))
    );
    assert_eq!(yard.news, [(1, victim, News::Died)]);
}

#[test]
fn another_tree_keeps_the_values() {
    let mut yard = Yard::new(r#""laps": Int(0)"#, "Idle()", &[]);
    let member = yard.spawn(1.0, 1.0);
    yard.crowd
        .set_value(member, &Key::new("laps"), Value::Int(7))
        .unwrap();
    assert!(
        yard.crowd
            .set_value(member, &Key::new("laps"), true.into())
            .is_err()
    );
    yard.crowd.damage(member, 50.0);
    yard.crowd
        .set_program(program(
            &tree(r#""health": Float(1.0), "laps": Int(0)"#, "Idle()"),
            &[],
        ))
        .unwrap();
    assert_eq!(
        [yard.value(member, "laps"), yard.value(member, "health")],
        [Value::Int(7), 0.5.into()]
    );
}

#[test]
fn a_noise_is_heard_within_its_radius_for_a_second() {
    let mut yard = Yard::new(
        r#""heard_noise": Bool(false), "noise_position": Vector3"#,
        "Idle()",
        &[],
    );
    let (near, far) = (yard.spawn(5.0, 5.0), yard.spawn(15.0, 5.0));
    yard.crowd.make_noise(None, at(1.0, 5.0), 8.0);
    yard.run(0.3);
    assert_eq!(
        [near, far].map(|member| yard.value(member, "heard_noise")),
        [true.into(), false.into()]
    );
    yard.run(1.0);
    assert_eq!(
        [
            yard.value(near, "heard_noise"),
            yard.value(near, "noise_position")
        ],
        [false.into(), at(1.0, 5.0).into()]
    );
}
