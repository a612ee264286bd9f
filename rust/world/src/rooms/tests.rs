use glam::{Quat, Vec2, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::grid;
use super::*;

fn square(change: impl FnOnce(&mut Vec<Room>, &mut Vec<Door>)) -> RoomGraph {
    let (mut rooms, mut doors) = grid(2, 2);
    change(&mut rooms, &mut doors);
    RoomGraph::new(rooms, doors)
}

fn stop(graph: &RoomGraph, room: u64) -> Stop {
    graph.stop_at(graph.centre_of(RoomId(room)).unwrap())
}

fn route(graph: &RoomGraph, from: u64, to: u64, traveller: &Traveller) -> Option<Vec<u64>> {
    let doors = graph.route(stop(graph, from), stop(graph, to), traveller)?;
    Some(doors.iter().map(|door| door.0).collect())
}

fn member_of(group: &str) -> Traveller {
    Traveller {
        groups: vec![group.into()],
        ..Traveller::default()
    }
}

#[test]
fn doors_link_to_rooms_and_to_the_outside() {
    let graph =
        square(|_, doors| doors.push(Door::new(DoorId(9), Doorway::new(Vec3::X * -3.0, Vec3::X))));
    let sides = |id| graph.door(DoorId(id)).map(|door| (door.front, door.back));
    assert_eq!(sides(1), Some((Some(RoomId(0)), Some(RoomId(1)))));
    assert_eq!(sides(9), Some((Some(RoomId(0)), None)));
    let outside = graph.stop_at(Vec3::X * -20.0);
    assert_eq!(
        graph.route(outside, stop(&graph, 1), &Traveller::ANYONE),
        Some(vec![DoorId(9), DoorId(1)])
    );
}

#[test]
fn a_threshold_is_never_outside_and_does_not_flicker() {
    let graph = square(|_, _| {});
    for step in -50..=50 {
        let point = Vec3::X * (3.0 + step as f32 / 100.0);
        assert_eq!(graph.room_at(point), Some(RoomId(u64::from(step > 0))));
        assert_eq!(
            graph.room_after(Some(RoomId(0)), point),
            Some(RoomId(u64::from(step > 30)))
        );
    }
}

#[test]
fn a_doorway_is_left_on_the_side_that_one_is_on() {
    let graph = square(|_, _| {});
    let leave = |x| graph.clear_of_doorway(Vec3::X * x, 0.5);
    assert_eq!(leave(2.75), Some(Vec3::X * 2.5));
    assert_eq!(leave(3.25), Some(Vec3::X * 3.5));
    assert_eq!(leave(1.0), None);
}

#[test]
fn floors_may_be_stacked_sloped_rotated_and_nested() {
    let turn = Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.5);
    let flat = Floor::rectangle(Vec3::ZERO, Vec2::new(2.0, 10.0));
    let tilted: Vec<_> = flat
        .triangles()
        .map(|t| t.map(|corner| turn * corner + Vec3::X * 30.0))
        .collect();
    let mut ramp = Floor::default();
    ramp.add_tops(&tilted, 2.0);
    let level = |y, size| Floor::rectangle(Vec3::Y * y, Vec2::splat(size));
    let floors = [level(0.0, 10.0), level(3.0, 10.0), level(0.0, 2.0), ramp];
    let rooms = (0..)
        .zip(floors)
        .map(|(id, floor)| Room::new(RoomId(id), floor));
    let graph = RoomGraph::new(rooms.collect(), Vec::new());
    let at = |point| graph.room_at(point).map(|room| room.0);
    assert_eq!(
        [-1.0, 0.0, 2.0, 2.9, 6.0, 8.0].map(|y| at(vec3(3.0, y, 0.0))),
        [None, Some(0), Some(0), Some(1), Some(1), None]
    );
    assert_eq!(at(Vec3::ZERO), Some(2));
    let on_ramp = turn * Vec3::Z * 4.5 + Vec3::X * 30.0;
    assert_eq!(
        [-1.0, 1.0, 3.0].map(|y| at(on_ramp + Vec3::Y * y)),
        [None, Some(3), None]
    );
    assert_eq!(at(vec3(30.0, -2.0, 4.5)), None);
    assert_eq!([at(Vec3::NAN), at(Vec3::INFINITY)], [None, None]);
}

#[test]
fn an_upper_door_does_not_link_to_the_storey_below() {
    let rooms = vec![
        Room::new(RoomId(0), Floor::rectangle(Vec3::ZERO, Vec2::splat(20.0))),
        Room::new(
            RoomId(1),
            Floor::rectangle(vec3(3.0, 3.0, 0.0), Vec2::splat(6.0)),
        ),
    ];
    let graph = RoomGraph::new(
        rooms,
        vec![Door::new(DoorId(0), Doorway::new(Vec3::Y * 3.0, Vec3::X))],
    );
    assert_eq!(
        (graph.doors()[0].front, graph.doors()[0].back),
        (Some(RoomId(1)), None)
    );
}

#[test]
fn the_centre_of_an_l_shaped_room_is_on_its_floor() {
    let mut floor = Floor::rectangle(Vec3::X * 10.0, Vec2::new(20.0, 2.0));
    let arm: Vec<_> = Floor::rectangle(Vec3::Z * 10.0, Vec2::new(2.0, 20.0))
        .triangles()
        .collect();
    floor.add_tops(&arm, 3.0);
    let graph = RoomGraph::new(vec![Room::new(RoomId(0), floor.clone())], Vec::new());
    for point in [
        floor.centre(),
        floor.point(0.1, 0.9, 0.8),
        floor.point(1.0, 0.2, 0.3),
    ] {
        assert_eq!(graph.room_at(point), Some(RoomId(0)));
    }
}

#[test]
fn locks_yield_only_to_their_key() {
    let graph =
        square(|_, doors| (doors[0].locked, doors[0].key_group) = (true, Some("brass".into())));
    assert_eq!(
        route(&graph, 0, 1, &member_of("iron")),
        Some(vec![2, 203, 103])
    );
    assert_eq!(route(&graph, 0, 1, &member_of("brass")), Some(vec![1]));
}

#[test]
fn a_one_way_door_leads_from_front_to_back() {
    let graph = square(|_, doors| doors[0].one_way = true);
    assert_eq!(route(&graph, 0, 1, &Traveller::ANYONE), Some(vec![1]));
    assert_eq!(
        route(&graph, 1, 0, &Traveller::ANYONE),
        Some(vec![103, 203, 2])
    );
}

#[test]
fn a_bar_is_walked_round_if_it_can_be() {
    let graph = square(|_, doors| doors[0].barred_groups = vec!["ghouls".into()]);
    let approach = graph.approach(stop(&graph, 0), stop(&graph, 1), &member_of("ghouls"));
    assert_eq!(approach.map(|doors| doors.len()), Some(3));
    assert_eq!(route(&graph, 0, 1, &member_of("rats")), Some(vec![1]));
}

#[test]
fn a_safe_room_is_approached_and_left_but_never_entered() {
    let (mut rooms, doors) = grid(4, 1);
    rooms[2].safe = true;
    let (graph, agent) = (RoomGraph::new(rooms, doors), Traveller::default());
    assert_eq!(route(&graph, 0, 2, &agent), None);
    assert_eq!(route(&graph, 2, 0, &agent), Some(vec![102, 1]));
    let approach = graph
        .approach(stop(&graph, 0), stop(&graph, 3), &agent)
        .unwrap();
    assert_eq!(approach, [DoorId(1), DoorId(102)]);
    let leads_to =
        |room| graph.is_route_open(&approach, Some(RoomId(0)), Some(RoomId(room)), &agent);
    assert_eq!([0, 1, 2, 3].map(leads_to), [false, false, true, true]);
}

#[test]
fn a_confined_traveller_may_enter_its_rooms_but_not_leave() {
    let graph = square(|_, _| {});
    let confined = Traveller {
        confined_to: vec![RoomId(0), RoomId(1)],
        ..Traveller::default()
    };
    assert_eq!(graph.reachable(Some(RoomId(0)), &confined).len(), 2);
    assert_eq!(route(&graph, 2, 0, &confined), Some(vec![2]));
}

#[test]
fn the_route_mode_chooses_between_few_doors_and_a_short_walk() {
    let (mut rooms, mut doors) = grid(4, 1);
    rooms.push(Room::new(
        RoomId(9),
        Floor::rectangle(vec3(9.0, 0.0, 6.0), Vec2::new(24.0, 5.6)),
    ));
    for (id, x) in [(900, -2.0), (903, 20.0)] {
        doors.push(Door::new(
            DoorId(id),
            Doorway::new(vec3(x, 0.0, 3.0), Vec3::Z),
        ));
    }
    let mut graph = RoomGraph::new(rooms, doors);
    assert_eq!(
        route(&graph, 0, 3, &Traveller::ANYONE),
        Some(vec![900, 903])
    );
    graph.route_mode = RouteMode::Distance;
    assert_eq!(
        route(&graph, 0, 3, &Traveller::ANYONE),
        Some(vec![1, 102, 203])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn routes_are_open_and_as_short_as_a_breadth_first_search(
        kinds in prop::collection::vec(0..5, 40),
        from in 0..25_u64,
        to in 0..25_u64,
    ) {
        let (rooms, mut doors) = grid(5, 5);
        for (door, kind) in doors.iter_mut().zip(kinds) {
            (door.locked, door.one_way) = (kind == 0, kind == 1);
        }
        let (graph, anyone) = (RoomGraph::new(rooms, doors), Traveller::ANYONE);
        let (from, to) = (stop(&graph, from), stop(&graph, to));
        let free = |door: &Door, place| graph.access(door, place, &anyone) == Access::Free;
        let fewest = (0..25).find(|&doors| graph.spread(from.place, doors, free).contains(&to.place));
        let route = graph.route(from, to, &anyone);
        prop_assert_eq!(route.as_ref().map(Vec::len), fewest);
        prop_assert!(route.is_none_or(|doors| graph.is_route_open(&doors, from.place, to.place, &anyone)));
    }
}
