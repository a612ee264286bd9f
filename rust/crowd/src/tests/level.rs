//! Members heed doors, links, costs, obstacles, other crowds, and ground that comes, goes and moves.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use prowl_nodes::parts::Blow;
use prowl_tree::blackboard::{Key, NodeRef, Value};
use prowl_world::navmesh::fixtures::{rectangle, tiles};
use prowl_world::navmesh::{NavMesh, Region, Soup};
use prowl_world::rooms::{Door, DoorId, Doorway, Floor, Room, RoomGraph, RoomId};

use super::fixture::{TestCrowd, at};
use super::instances;
use crate::{Link, MemberEvent, Neighbour, Obstacle, Settings};

fn walkers_to(x: f32, z: f32) -> TestCrowd {
    let root =
        format!("Sequence(children: [MoveTo(target: Vector3({x}, 0, {z}), within: 3), Idle()])");
    TestCrowd::new("", &root, &[])
}

fn mesh_of(rectangles: &[[f32; 4]], describe: impl FnOnce(&mut Soup)) -> Option<Arc<NavMesh>> {
    let mut soup = Soup::default();
    for (region, &[left, top, right, bottom]) in (0..).zip(rectangles) {
        soup.add(region, &rectangle((left, top), (right, bottom), 0.0));
    }
    describe(&mut soup);
    soup.build(0.0).map(Arc::new)
}

/// Rooms either side of x = 21, with a door at each of these z, whose id it is. The navmesh may be cut at them.
fn with_doors(test: &mut TestCrowd, doors: &[u32], is_cut: bool) {
    let is_open = |column, row| column != 10 || !is_cut && doors.contains(&(row * 2 + 1));
    test.crowd.set_mesh(Some(Arc::new(tiles(20, is_open))));
    let room = |id, x| {
        Room::new(
            RoomId(id),
            Floor::rectangle(at(x, 20.0), Vec2::new(20.0, 40.0)),
        )
    };
    let door = |&z: &u32| {
        let doorway = Doorway::new(at(21.0, z as f32), Vec3::NEG_X);
        Door::new(
            DoorId(z.into()),
            Doorway {
                width: 2.0,
                ..doorway
            },
        )
    };
    let graph = RoomGraph::new(
        vec![room(101, 10.0), room(102, 32.0)],
        doors.iter().map(door).collect(),
    );
    test.level.building = Some(graph.into());
    let bridge = |&z: &u32| Link {
        owner: z.into(),
        ..link(at(20.0, z as f32), at(22.0, z as f32), true)
    };
    test.crowd
        .set_links(&Vec::from_iter(doors.iter().filter(|_| is_cut).map(bridge)));
}

fn link(start: Vec3, end: Vec3, is_two_way: bool) -> Link {
    Link {
        owner: 0,
        ends: [start, end],
        reach: 1.0,
        is_two_way,
        travel_cost: 1.0,
        enter_cost: 0.0,
    }
}

fn set_door(test: &mut TestCrowd, door: u64, openness: f32) {
    let graph = Arc::get_mut(test.level.building.as_mut().unwrap());
    (graph.expect("the crowd has let go of it")).set_door_state(DoorId(door), openness, false);
}

fn beyond(test: &TestCrowd, x: f32) -> usize {
    test.crowd.members().filter(|(_, feet)| feet.x > x).count()
}

fn count(test: &TestCrowd, is_wanted: impl Fn(&MemberEvent) -> bool) -> usize {
    test.events
        .iter()
        .filter(|event| is_wanted(&event.2))
        .count()
}

#[test]
fn a_shut_door_holds_a_horde_that_batters_it_and_then_pours_through() {
    for is_cut in [false, true] {
        let settings = Settings {
            blows_to_break: 10,
            ..Settings::default()
        };
        let mut test = walkers_to(32.0, 11.0).with(settings);
        with_doors(&mut test, &[11], is_cut);
        test.crowd.scatter(60, at(12.0, 11.0), 5.0);
        test.run(8.0);
        assert_eq!(beyond(&test, 20.8), 0);
        assert!(count(&test, |event| *event == MemberEvent::Battered(NodeRef(11))) > 10);
        assert_eq!(Vec::from_iter(test.crowd.broken_doors()), [NodeRef(11)]);
        set_door(&mut test, 11, 1.0);
        let seconds = test.until(|test| beyond(test, 21.5) == 60);
        assert!(seconds < 15.0, "{seconds}");
        assert!(count(&test, |event| *event == MemberEvent::Passed(NodeRef(11))) > 20);
    }
}

#[test]
fn they_turn_to_the_door_that_is_open_and_a_loaded_crowd_does_the_same() {
    for is_cut in [false, true] {
        let [mut test, mut loaded] = [(); 2].map(|()| {
            let mut test = walkers_to(32.0, 11.0);
            with_doors(&mut test, &[11, 21], is_cut);
            test
        });
        test.crowd.scatter(20, at(12.0, 11.0), 4.0);
        test.run(4.0);
        let bytes = test.crowd.save(&mut test.level);
        loaded.crowd.load(&bytes, &mut loaded.level).unwrap();
        for test in [&mut test, &mut loaded] {
            set_door(test, 21, 1.0);
            test.run(12.0);
        }
        assert_eq!(beyond(&test, 21.5), 20);
        assert!(instances(&test) == instances(&loaded));
    }
}

#[test]
fn pursuers_besiege_a_door_that_is_slammed_on_them_and_in_the_end_give_up() {
    let mut test = TestCrowd::horde(&[at(23.0, 11.0)]).with(Settings {
        siege_time: 6.0,
        ..Settings::default()
    });
    with_doors(&mut test, &[11], false);
    set_door(&mut test, 11, 1.0);
    let member = test.spawn(12.0, 11.0);
    test.run(0.5);
    set_door(&mut test, 11, 0.0);
    test.level.is_wall_high = true;
    test.run(5.0);
    assert_eq!(test.branch(member), "Pursue");
    assert!(count(&test, |event| matches!(event, MemberEvent::Battered(_))) >= 2);
    assert_eq!(
        count(&test, |event| matches!(event, MemberEvent::Blow(..))),
        0
    );
    test.run(2.0);
    assert_eq!(test.branch(member), "Wander");
}

#[test]
fn nobody_enters_a_safe_room_or_strikes_into_it() {
    for is_cut in [false, true] {
        let mut test = TestCrowd::horde(&[at(22.1, 11.0)]);
        with_doors(&mut test, &[11], is_cut);
        let old = test.level.building.take().unwrap();
        let mut rooms = old.rooms().to_vec();
        rooms[1].safe = true;
        test.level.building = Some(RoomGraph::new(rooms, old.doors().into()).into());
        set_door(&mut test, 11, 1.0);
        test.crowd.scatter(40, at(16.0, 11.0), 3.0);
        for _ in 0..480 {
            test.frame();
            assert_eq!(beyond(&test, 21.0), 0);
        }
        assert!(beyond(&test, 18.0) > 5);
        assert_eq!(
            count(&test, |event| matches!(
                event,
                MemberEvent::Blow(_, Blow::Landed(_))
            )),
            0
        );
    }
}

#[test]
fn walls_muffle_and_the_dark_hides() {
    let keys = r#""heard_noise": Bool(false), "sees_target": Bool(false)"#;
    let mut test = TestCrowd::new(keys, "Idle()", &[at(24.0, 5.0)]);
    with_doors(&mut test, &[11], false);
    let members = [19.0, 26.0, 32.0].map(|x| test.spawn(x, 5.0));
    test.level.visibility = 0.06;
    test.crowd.make_noise(None, at(24.0, 5.0), 12.0);
    test.run(0.5);
    let values = |key| members.map(|member| test.value(member, key) == Value::Bool(true));
    assert_eq!(values("heard_noise"), [false, true, true]);
    assert_eq!(values("sees_target"), [false, true, false]);
}

#[test]
fn a_one_way_link_is_taken_one_way() {
    for (from, to, arrives) in [(5.0, 25.0, true), (25.0, 5.0, false)] {
        let mut test = walkers_to(to, 5.0);
        let islands = [[0.0, 0.0, 10.0, 10.0], [20.0, 0.0, 30.0, 10.0]];
        test.crowd.set_mesh(mesh_of(&islands, |_| {}));
        test.crowd
            .set_links(&[link(at(10.0, 9.0), at(20.0, 9.0), false)]);
        test.crowd.scatter(10, at(from, 5.0), 3.0);
        test.run(10.0);
        assert_eq!(
            test.crowd.find(at(to, 5.0), 5.0).len(),
            if arrives { 10 } else { 0 }
        );
    }
}

#[test]
fn dear_ground_is_gone_round() {
    let prices = [(1.0, 0.0, true), (10.0, 0.0, false), (1.0, 50.0, false)];
    for (travel_cost, enter_cost, wades) in prices {
        let mut test = walkers_to(28.0, 2.0);
        let ground = [
            [10.0, 0.0, 20.0, 10.0],
            [0.0, 0.0, 10.0, 14.0],
            [20.0, 0.0, 30.0, 14.0],
            [10.0, 10.0, 20.0, 14.0],
        ];
        let swamp = Region {
            travel_cost,
            enter_cost,
            ..Region::default()
        };
        test.crowd
            .set_mesh(mesh_of(&ground, |soup| soup.describe(0, swamp)));
        let member = test.spawn(2.0, 2.0);
        test.until(|test| test.position(member).x > 15.0);
        assert_eq!(test.position(member).z < 9.0, wades);
        test.until(|test| test.position(member).x > 25.0);
    }
}

fn block(least: (f32, f32), most: (f32, f32)) -> Obstacle {
    Obstacle::around(
        &[0.0, 2.0]
            .map(|height| rectangle(least, most, height))
            .concat(),
        0.0,
    )
    .unwrap()
}

#[test]
fn obstacles_are_gone_round_and_a_plugged_way_is_left_for_another() {
    let row = (0..6).map(|at| block((8.0, 5.0 + at as f32 * 2.0), (9.0, 7.0 + at as f32 * 2.0)));
    let pillar = Obstacle::upright(&[at(14.0, 11.0)], 1.5, 2.0).unwrap();
    let plug = block((20.5, 9.0), (21.5, 13.0));
    for obstacles in [
        vec![block((8.0, 6.0), (12.0, 16.0))],
        row.collect(),
        vec![pillar, plug],
    ] {
        let mut test = walkers_to(32.0, 11.0);
        let is_open = |column, row| column != 10 || [5, 12].contains(&row);
        test.crowd.set_mesh(Some(Arc::new(tiles(20, is_open))));
        test.crowd.scatter(20, at(4.0, 11.0), 2.0);
        test.crowd.set_obstacles((0..).zip(&obstacles));
        let seconds = test.until(|test| {
            for (_, feet) in test.crowd.members() {
                let point = Vec2::new(feet.x, feet.z);
                assert!(obstacles.iter().all(|one| one.gap(point).0 > 0.1), "{feet}");
            }
            beyond(test, 22.0) == 20
        });
        assert!(seconds < 16.0, "{seconds}");
    }
}

#[test]
fn members_wait_for_ground_that_is_streamed_out() {
    let mut test = TestCrowd::horde(&[at(5.0, 5.0)]);
    let chunks = [[0.0, 0.0, 10.0, 10.0], [100.0, 0.0, 110.0, 10.0]];
    test.crowd.set_mesh(mesh_of(&chunks, |_| {}));
    test.crowd.scatter(20, at(105.0, 5.0), 5.0);
    test.run(2.0);
    let positions = |test: &TestCrowd| Vec::from_iter(test.crowd.members());
    let before = positions(&test);
    test.crowd.set_mesh(mesh_of(&chunks[..1], |_| {}));
    test.run(2.0);
    let bytes = test.crowd.save(&mut test.level);
    test.crowd.load(&bytes, &mut test.level).unwrap();
    test.run(1.0);
    assert_eq!(positions(&test), before);
    test.crowd.set_mesh(mesh_of(&chunks, |_| {}));
    test.run(4.0);
    assert!(beyond(&test, 99.0) == 20 && positions(&test) != before);
}

#[test]
fn members_ride_a_level_that_moves_and_walk_on_as_they_would() {
    let [mut still, mut moving] = [(); 2].map(|()| {
        let mut test = walkers_to(27.0, 5.0);
        test.spawn(15.0, 5.0);
        test.run(0.5);
        test
    });
    let (linked, mut motion) = (moving.crowd.mesh().unwrap().clone(), Affine3A::IDENTITY);
    for frame in 1..=900 {
        let time = frame as f32 / 60.0;
        motion = Affine3A::from_translation(Vec3::new(8.0, 1.0, 0.0) * time)
            * Affine3A::from_rotation_y(0.2 * time);
        moving.crowd.set_mesh(Some(linked.carried(motion).into()));
        moving.frame();
        still.frame();
    }
    let [still, moving] = [still, moving].map(|test| instances(&test)[0].position);
    assert!(still.distance(at(27.0, 5.0)) < 3.1);
    assert!(
        motion.transform_point3(still).distance(moving) < 0.3,
        "{still} {moving}"
    );
}

#[test]
fn a_mob_hems_a_target_in_but_one_member_is_slipped_past() {
    for (members, escapes) in [(1, true), (150, false)] {
        let mut test = TestCrowd::horde(&[at(10.0, 20.0)]);
        test.crowd.scatter(members, at(10.0, 20.0), 6.0);
        test.run(3.0);
        for _ in 0..180 {
            test.level.players[0].z += 5.0 / 60.0;
            test.frame();
        }
        let walked = test.level.players[0].distance(at(10.0, 20.0));
        assert!(
            if escapes { walked > 10.0 } else { walked < 2.0 },
            "{walked}"
        );
    }
}

#[test]
fn two_armies_keep_apart_and_fight_it_out() {
    let mut armies = [(60, 6.0), (20, 14.0)].map(|(count, x)| {
        let mut army = TestCrowd::horde(&[]);
        army.crowd.scatter(count, at(x, 20.0), 4.0);
        army
    });
    let mut nearest = f32::MAX;
    for frame in 0..900 {
        let [ours, theirs] = armies.get_disjoint_mut([frame % 2, 1 - frame % 2]).unwrap();
        ours.crowd.meet(&[Neighbour {
            node: NodeRef(77),
            members: theirs.crowd.members().collect(),
            size: theirs.crowd.size(),
            is_solid: true,
            is_foe: true,
        }]);
        ours.frame();
        for (.., event) in ours.events.drain(..) {
            if let MemberEvent::Blow(target, Blow::Landed(_)) = event {
                let (crowd, member) = ours.crowd.foe(target).unwrap();
                assert_eq!(crowd, NodeRef(77));
                theirs.crowd.damage(member, 50.0);
            }
        }
        for (_, feet) in ours
            .crowd
            .members()
            .filter(|_| frame > 60 && frame % 20 == 0)
        {
            nearest = theirs
                .crowd
                .members()
                .fold(nearest, |least, one| least.min(one.1.distance(feet)));
        }
    }
    let [many, few] = armies.map(|army| army.crowd.living_count());
    assert!(
        few == 0 && (30..60).contains(&many) && nearest > 0.3,
        "{many} {few} {nearest}"
    );
}

#[test]
fn a_lent_mind_comes_back_in_mid_action_with_its_keys() {
    let root = r#"Sequence(children: [Set(key: "laps", to: "laps + 1"), Wait(name: "Rest", seconds: 2), Idle(name: "Done")])"#;
    let mut test = TestCrowd::new(r#""laps": Int(0)"#, root, &[]);
    let member = test.spawn(5.0, 5.0);
    test.run(0.5);
    let agent = test.crowd.lend(member, &mut test.level).unwrap();
    test.crowd
        .set_value(member, &Key::new("laps"), Value::Int(9))
        .unwrap();
    test.crowd.follow(member, at(8.0, 8.0), Vec2::X, 0.5);
    test.run(0.5);
    assert_eq!(
        (instances(&test).len(), test.crowd.lent()),
        (0, vec![member])
    );
    assert_eq!(
        test.crowd.take_back(member, Some(&agent), &mut test.level),
        [""; 0]
    );
    test.run(0.5);
    assert_eq!(
        (test.branch(member), test.value(member, "laps")),
        ("Rest".into(), Value::Int(1))
    );
    assert_eq!(
        (test.position(member), test.crowd.health(member)),
        (at(8.0, 8.0), Some(0.5))
    );
    test.run(1.0);
    assert_eq!(test.branch(member), "Done");
}

#[test]
fn a_mob_takes_a_corner_many_abreast() {
    let mut test = walkers_to(90.0, 38.0);
    test.crowd.set_mesh(mesh_of(
        &[[0.0, 0.0, 30.0, 60.0], [30.0, 36.0, 100.0, 60.0]],
        |_| {},
    ));
    test.crowd.scatter(800, at(18.0, 16.0), 12.0);
    let seconds = test.until(|test| beyond(test, 34.0) > 780);
    assert!(seconds < 23.0, "{seconds}");
}
