use glam::{Affine3A, Vec2, Vec3, vec3};
use prowl_random::Random;

use super::*;
use crate::rooms::{Door, DoorId, Doorway, Floor, Link, Room, RoomId, hull};

const TALL: f32 = 2.7;

/// Boxes, in a frame that may be turned and shifted.
#[derive(Default)]
struct Level {
    placed: Affine3A,
    faces: Vec<Triangle>,
}

struct Baked {
    placed: Affine3A,
    graph: RoomGraph,
    links: Vec<Link>,
}

impl Level {
    fn block(&mut self, least: [f32; 3], most: [f32; 3]) -> &mut Self {
        let pick =
            |index: usize| Vec3::from([0, 1, 2].map(|axis| [least, most][index >> axis & 1][axis]));
        let corners: Vec<_> = (0..8)
            .map(|index| self.placed.transform_point3(pick(index)))
            .collect();
        self.faces.extend(hull(&corners));
        self
    }

    /// Along x or z, on the floor at `y`. Each opening is its start, its width and its height.
    fn wall(&mut self, from: [f32; 2], to: [f32; 2], y: f32, openings: &[[f32; 3]]) -> &mut Self {
        let (from, to) = (Vec2::from(from), Vec2::from(to));
        let along = (to - from).normalize();
        let mut piece = |start: f32, end: f32, bottom: f32| {
            let half = along.perp().abs() * 0.075;
            let (least, most) = (from + along * start - half, from + along * end + half);
            if bottom < TALL && end > start {
                self.block([least.x, y + bottom, least.y], [most.x, y + TALL, most.y]);
            }
        };
        let mut start = 0.0;
        for &[at, width, height] in openings {
            piece(start, at, 0.0);
            piece(at, at + width, height);
            start = at + width;
        }
        piece(start, from.distance(to), 0.0);
        self
    }

    /// A floor from the origin, with a wall round it.
    fn shell(&mut self, [x, z]: [f32; 2]) -> &mut Self {
        self.block([0.0, -0.3, 0.0], [x, 0.0, z])
            .fence([x, z], 0.0, &[])
    }

    fn fence(&mut self, [x, z]: [f32; 2], y: f32, front: &[[f32; 3]]) -> &mut Self {
        self.wall([0.0, 0.0], [x, 0.0], y, front)
            .wall([0.0, z], [x, z], y, &[]);
        self.wall([0.0, 0.0], [0.0, z], y, &[])
            .wall([x, 0.0], [x, z], y, &[])
    }

    fn bake(&self) -> Baked {
        self.bake_beside(&RoomGraph::default())
    }

    fn bake_beside(&self, marked: &RoomGraph) -> Baked {
        let (mut rooms, mut doors, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for (id, found) in (1..).zip(bake(&self.faces, marked).unwrap()) {
            match found {
                Found::Room(room) => {
                    let mut floor = Floor::default();
                    floor.add_tops(&triangles_of(&room.outlines), room.height);
                    rooms.push(Room::new(RoomId(id), floor));
                }
                Found::Doorway(doorway) => doors.push(Door::new(DoorId(id), doorway)),
                Found::Link(link) => links.push(link),
            }
        }
        Baked {
            placed: self.placed,
            graph: RoomGraph::new(rooms, doors),
            links,
        }
    }
}

impl Baked {
    fn counts(&self) -> [usize; 2] {
        [self.graph.rooms().len(), self.graph.doors().len()]
    }

    fn room_at(&self, x: f32, y: f32, z: f32) -> Option<RoomId> {
        self.graph
            .room_at(self.placed.transform_point3(vec3(x, y + 0.1, z)))
    }
}

fn two_rooms(level: &mut Level, opening: [f32; 3]) -> &mut Level {
    level
        .shell([9.0, 5.0])
        .wall([4.0, 0.0], [4.0, 5.0], 0.0, &[opening])
}

#[test]
fn a_doorway_is_measured_at_any_angle_with_or_without_a_lintel() {
    let mut random = Random::new(1);
    for trial in 0..24 {
        let mut draw = |low: f32, high: f32| low + (high - low) * random.unit() as f32;
        let turn = glam::Quat::from_rotation_y(if trial < 2 { 0.0 } else { draw(0.0, 6.3) });
        let placed = Affine3A::from_rotation_translation(
            turn,
            vec3(draw(-90.0, 90.0), draw(-9.0, 9.0), draw(-90.0, 90.0)),
        );
        let [start, width, height] = [
            draw(0.2, 2.8),
            draw(0.75, 1.6),
            if trial % 2 == 0 {
                draw(1.95, 2.4)
            } else {
                TALL
            },
        ];
        let baked = two_rooms(
            &mut Level {
                placed,
                ..Level::default()
            },
            [start, width, height],
        )
        .bake();
        assert_eq!(baked.counts(), [2, 1], "trial {trial}");
        let door = &baked.graph.doors()[0];
        let centre = placed.transform_point3(vec3(4.0, 0.0, start + width / 2.0));
        assert!(
            door.doorway.centre.distance(centre) < 0.12,
            "trial {trial}: {door:?}"
        );
        assert!(
            (door.doorway.width - width).abs() < 0.02,
            "trial {trial}: {door:?}"
        );
        assert!(
            height == TALL || (door.doorway.height - height).abs() < 0.01,
            "trial {trial}: {door:?}"
        );
        assert!(
            door.doorway.normal.dot(turn * Vec3::X).abs() > 0.999
                && door.front.is_some()
                && door.back.is_some()
        );
        let areas = baked.graph.rooms().iter().map(|room| room.floor.area());
        assert!((areas.sum::<f32>() - 44.0).abs() < 2.5, "trial {trial}");
    }
}

#[test]
fn furniture_parts_nothing_and_stands_in_its_room() {
    let mut level = Level::default();
    level
        .shell([8.0, 5.0])
        .block([-0.1, TALL, -0.1], [8.1, 3.0, 5.1]);
    level
        .block([3.5, 0.0, 0.1], [4.4, 0.9, 2.0])
        .block([3.5, 0.0, 2.9], [4.4, 2.0, 4.9]);
    let baked = level.bake();
    assert_eq!((baked.counts(), baked.links.len()), ([1, 0], 0));
    assert!(baked.room_at(4.0, 0.9, 1.0).is_some());
}

#[test]
fn a_hall_with_pillars_and_an_l_shape_are_one_room_each() {
    let mut hall = Level::default();
    hall.shell([14.0, 7.0]);
    for (x, z) in [3.0, 5.5, 8.0, 10.5]
        .into_iter()
        .flat_map(|x| [(x, 1.5), (x, 4.7)])
    {
        hall.block([x, 0.0, z], [x + 0.8, TALL, z + 0.8]);
    }
    assert_eq!(hall.bake().counts(), [1, 0]);
    let mut bent = Level::default();
    bent.shell([10.0, 10.0])
        .block([4.0, 0.0, 4.0], [10.0, TALL, 10.0]);
    assert_eq!(
        bent.bake().counts(),
        [1, 0],
        "nor is the inside of a solid a room"
    );
}

#[test]
fn a_long_passage_is_a_room_between_two_others() {
    let mut level = Level::default();
    level
        .shell([22.0, 8.0])
        .block([8.0, 0.0, 0.0], [14.0, TALL, 3.0])
        .block([8.0, 0.0, 5.0], [14.0, TALL, 8.0]);
    let baked = level.bake();
    assert_eq!(baked.counts(), [3, 0]);
    assert_ne!(baked.room_at(7.5, 0.0, 4.0), baked.room_at(8.5, 0.0, 4.0));
}

fn house() -> Level {
    let mut level = Level::default();
    level
        .block([-10.0, -0.3, -10.0], [20.0, 0.0, 16.0])
        .fence([8.0, 6.0], 0.0, &[[1.0, 0.9, 2.1]])
        .fence([8.0, 6.0], 2.9, &[]);
    for y in [0.0, 2.9] {
        level.wall([4.0, 0.0], [4.0, 6.0], y, &[[4.9, 0.9, 2.1]]);
    }
    for step in 0..16u8 {
        let z = 0.8 + f32::from(step) * 0.25;
        level.block(
            [2.9, 0.0, z],
            [3.9, f32::from(step + 1) * 2.9 / 16.0, z + 0.25],
        );
    }
    level
        .block([0.0, TALL, 0.0], [2.9, 2.9, 6.0])
        .block([3.9, TALL, 0.0], [8.0, 2.9, 6.0])
        .block([2.9, TALL, 4.8], [3.9, 2.9, 6.0]);
    level
        .block([2.85, 2.9, 0.0], [2.9, 3.8, 4.8])
        .block([-0.2, 5.6, -0.2], [8.2, 5.8, 6.2]);
    level
}

#[test]
fn a_house_has_rooms_on_each_storey_and_an_outside() {
    let baked = house().bake();
    assert_eq!(baked.counts(), [4, 3]);
    let hall = baked.room_at(1.0, 0.0, 3.0);
    assert_eq!(baked.room_at(3.4, 1.5, 2.8), hall, "the stairs");
    assert!(
        hall.is_some()
            && baked
                .room_at(1.0, 2.9, 3.0)
                .is_some_and(|landing| Some(landing) != hall)
    );
    assert_eq!(
        [baked.room_at(-3.0, 0.0, 3.0), baked.room_at(3.0, 5.8, 3.0)],
        [None; 2]
    );
    assert_eq!(baked.graph.doors_of(None).count(), 1);
}

#[test]
fn the_doorway_beside_a_point_is_found() {
    let mut level = Level::default();
    two_rooms(&mut level, [1.0, 0.9, 2.1]);
    let found = doorway_near(&level.faces, vec3(4.5, 1.2, 2.0), 0.8).unwrap();
    assert!(
        found.centre.distance(vec3(4.0, 0.0, 1.45)) < 0.03,
        "{found:?}"
    );
    assert_eq!(doorway_near(&level.faces, vec3(7.0, 0.0, 2.0), 0.8), None);
}

#[test]
fn stacked_blocks_and_walls_that_pass_through_floors_hold_no_rooms() {
    let mut level = Level::default();
    two_rooms(&mut level, [2.0, 0.9, 2.1]).block([-2.0, TALL, -1.0], [9.0, 3.0, 5.0]);
    level
        .block([-2.0, -0.3, -1.0], [0.0, 0.0, 5.0])
        .block([-2.0, -1.0, -1.0], [-0.1, 4.0, 5.0]);
    for index in 0..9 {
        let [x, y] = [index % 3, index / 3].map(|along| along as f32 * 2.0);
        level.block([x, y, 7.0], [x + 2.0, y + 2.0, 9.0]);
    }
    assert_eq!(level.bake().counts(), [2, 1]);
    level.faces.iter_mut().for_each(|face| face.swap(0, 1));
    let inside_out = level.bake();
    assert!(
        [2.0, 6.0]
            .iter()
            .all(|x| inside_out.room_at(*x, 0.0, 2.0).is_some())
    );
}

#[test]
fn a_window_is_no_doorway() {
    let mut level = Level::default();
    two_rooms(&mut level, [1.0, 1.2, 2.1]).block([3.925, 0.0, 1.0], [4.075, 0.9, 2.2]);
    assert_eq!(level.bake().counts(), [2, 0]);
}

#[test]
fn what_is_marked_is_left_out() {
    let mut level = Level::default();
    two_rooms(&mut level, [1.0, 1.0, 2.1]);
    let room = Room::new(
        RoomId(1),
        Floor::rectangle(vec3(2.0, 0.0, 2.5), Vec2::new(3.6, 4.7)),
    );
    let baked = level.bake_beside(&RoomGraph::new(vec![room], Vec::new()));
    assert_eq!(
        (baked.counts(), baked.room_at(2.0, 0.0, 2.0)),
        ([1, 1], None)
    );
    let door = Door::new(
        DoorId(1),
        Doorway {
            width: 0.8,
            ..Doorway::new(vec3(4.0, 0.0, 1.5), Vec3::X)
        },
    );
    assert_eq!(
        level
            .bake_beside(&RoomGraph::new(Vec::new(), vec![door]))
            .counts(),
        [2, 0]
    );
}

#[test]
fn a_gap_is_jumped_and_a_ledge_dropped_from_but_not_into_a_pit() {
    let mut level = Level::default();
    level
        .block([-10.0, -0.3, -10.0], [30.0, 0.0, 14.0])
        .block([0.0, 0.0, 0.0], [12.0, 2.0, 3.0])
        .block([13.5, 0.0, 0.0], [16.5, 2.0, 3.0]);
    assert_eq!(level.bake().links, [], "nothing leads up there");
    for step in 1..10u8 {
        level.block(
            [-0.3 * f32::from(step), 0.0, 0.0],
            [0.0, 2.0 - 0.2 * f32::from(step), 3.0],
        );
    }
    let links = level.bake().links;
    let jumps: Vec<_> = links.iter().filter(|link| !link.one_way).collect();
    assert_eq!(jumps.len(), 1, "{links:?}");
    assert!(
        jumps[0]
            .ends
            .iter()
            .all(|end| end.y == 2.0 && (end.x - 12.75).abs() > 1.1),
        "{jumps:?}"
    );
    let drops: Vec<_> = links.iter().filter(|link| link.one_way).collect();
    assert!((4..14).contains(&drops.len()), "{drops:?}");
    assert!(
        drops
            .iter()
            .all(|drop| drop.ends[0].y == 2.0 && drop.ends[1].y == 0.0 && drop.ends[0].x > 1.0),
        "{drops:?}"
    );

    let mut pit = Level::default();
    pit.block([-20.0, -3.0, -20.0], [0.0, 0.0, 20.0])
        .block([0.0, -3.0, -3.0], [6.0, -2.0, 3.0]);
    assert_eq!(pit.bake().links, []);
}

#[test]
fn platforms_that_only_jumps_from_a_room_lead_to_are_rooms() {
    let mut level = Level::default();
    level.block([-9.0, -3.3, -19.0], [19.0, -3.0, 9.0]);
    level
        .block([0.0, -0.3, -3.0], [5.0, 0.0, 5.0])
        .fence([5.0, 5.0], 0.0, &[[2.0, 0.9, 2.1]]);
    for z in [-7.5, -12.0] {
        level.block([0.0, -0.3, z], [5.0, 0.0, z + 3.0]);
    }
    let baked = level.bake();
    let rooms = [2.0, -1.5, -6.0, -10.5].map(|z| baked.room_at(2.5, 0.0, z));
    assert!(!rooms.contains(&None), "{rooms:?}");
    assert_eq!(baked.room_at(12.0, -3.0, -6.0), None);
}

#[test]
fn buildings_far_apart_cost_no_more_than_each_and_one_vast_building_is_refused() {
    let mut level = Level::default();
    level.block([-3000.0, -1.0, -3000.0], [3000.0, 0.0, 3000.0]);
    for x in [-2500.0, 2500.0] {
        level.placed = Affine3A::from_translation(vec3(x, 0.0, x));
        level.fence([6.0, 6.0], 0.0, &[[2.0, 1.0, 2.1]]);
    }
    assert_eq!(level.bake().counts(), [2, 2]);
    level.fence([900.0, 900.0], 0.0, &[]);
    assert!(bake(&level.faces, &RoomGraph::default()).is_err());
}

#[test]
fn any_faces_give_a_result() {
    let mut random = Random::new(2);
    for _ in 0..20 {
        let mut number = || match random.bits() % 60 {
            0 => f32::NAN,
            1 => 1e30,
            2..20 => 0.0,
            _ => random.unit() as f32 * 9.0,
        };
        let faces: Vec<_> = (0..40)
            .map(|_| [(); 3].map(|()| vec3(number(), number() / 3.0, number())))
            .collect();
        let found = bake(&faces, &RoomGraph::default()).unwrap();
        assert!(found.iter().all(|found| found.landmark().point.is_finite()));
    }
}

#[test]
fn a_landmark_finds_its_room_again_after_a_wall_has_moved() {
    let mut level = Level::default();
    let before = bake(
        &two_rooms(&mut level, [1.0, 1.0, 2.1]).faces,
        &RoomGraph::default(),
    )
    .unwrap();
    let mut level = Level::default();
    level
        .shell([9.0, 5.0])
        .wall([4.5, 0.0], [4.5, 5.0], 0.0, &[[3.0, 1.0, 2.1]]);
    let after = bake(&level.faces, &RoomGraph::default()).unwrap();
    let landmarks: Vec<_> = before.iter().map(Found::landmark).collect();
    assert_eq!(recognise(&after, &landmarks), [Some(0), Some(1), None]);
}

#[test]
fn rings_have_holes_and_can_be_split() {
    let square = |half: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| vec3(x * half, 1.0, z * half))
            .to_vec()
    };
    let area = |rings: &[Ring]| {
        let mut floor = Floor::default();
        floor.add_tops(&triangles_of(rings), 3.0);
        floor.area()
    };
    let rings = [square(3.0), square(1.0)];
    assert_eq!(area(&rings), 32.0);
    assert_eq!(
        split(&rings, vec3(0.5, 0.0, 0.0), Vec3::X).map(|part| area(&part)),
        [14.0, 18.0]
    );
}

#[test]
fn of_three_polygons_on_one_edge_the_smallest_goes() {
    let on_edge = |z: f32| vec![Vec3::ZERO, Vec3::X, vec3(0.0, 0.0, z)];
    assert_eq!(
        unfolded(&[on_edge(2.0), on_edge(0.5), on_edge(-2.0)], 0.125),
        [true, false, true]
    );
}
