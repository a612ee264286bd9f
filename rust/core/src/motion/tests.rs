use glam::{Vec2, Vec3, vec3};

use super::*;
use crate::rooms::tests::grid;
use crate::rooms::{Door, DoorId, Doorway, Floor, Room, RoomGraph, RoomId, Traveller};

const DELTA: f32 = 1.0 / 60.0;

/// A point that walks at 3 m/s and slides along a wall at z = 2 which reaches `wall` metres each way.
#[derive(Default)]
struct Walker {
    position: Vec3,
    wall: f32,
    paths: u32,
    seconds: f32,
}

impl Walker {
    fn run(
        &mut self,
        goal: impl Fn(f32) -> Vec3,
        find: impl Fn(Vec3, Vec3) -> Vec<Vec3>,
    ) -> Stride {
        let (mut walk, mut contact) = (Walk::new(0.5, 3.0), None);
        while self.seconds < 30.0 {
            let (position, goal) = (self.position, goal(self.seconds));
            if walk.wants_path(position, goal) {
                self.paths += 1;
                walk.set_path(find(position, goal), Vec::new(), goal);
            }
            match walk.step(Situation {
                position,
                goal,
                contact: contact.take(),
                speed: 3.0,
                delta: DELTA,
            }) {
                Stride::Go { direction, limit } => {
                    self.position += direction * limit.min(3.0 * DELTA)
                }
                Stride::Wait => {}
                end => return end,
            }
            if position.z <= 2.0 && self.position.z > 2.0 && self.position.x.abs() < self.wall {
                (self.position.z, contact) = (2.0, Some(Vec3::NEG_Z));
            }
            self.seconds += DELTA;
        }
        Stride::Wait
    }
}

fn floating(from: Vec3, to: Vec3) -> Vec<Vec3> {
    vec![from + Vec3::Y * 0.5, to + Vec3::Y * 0.5]
}

#[test]
fn follows_a_path_that_floats_over_the_floor() {
    let mut walker = Walker::default();
    let round_a_corner = |from, to| [floating(from, Vec3::X * 6.0), vec![to]].concat();
    assert_eq!(
        walker.run(|_| vec3(6.0, 0.0, 6.0), round_a_corner),
        Stride::Arrived
    );
    assert!(
        (3.6..4.0).contains(&walker.seconds) && walker.paths == 1,
        "{}",
        walker.seconds
    );
}

#[test]
fn a_goal_behind_a_wall_is_walked_to_however_close() {
    let mut walker = Walker::default();
    let the_long_way = |from, to| vec![from, Vec3::X * 6.0, vec3(6.0, 0.0, 0.4), to];
    assert_eq!(walker.run(|_| Vec3::Z * 0.4, the_long_way), Stride::Arrived);
    assert!(walker.seconds > 3.0);
}

#[test]
fn catches_a_moving_goal_with_few_paths() {
    let mut walker = Walker::default();
    assert_eq!(
        walker.run(|seconds| vec3(10.0 + seconds * 2.0, 0.0, 0.0), floating),
        Stride::Arrived
    );
    assert!(
        (walker.paths as f32) < walker.seconds * 4.0,
        "{} paths",
        walker.paths
    );
}

#[test]
fn fails_at_the_end_of_a_path_that_falls_short() {
    for goal in [Vec3::X * 10.0, vec3(5.0, 4.0, 0.0), Vec3::NAN] {
        let mut walker = Walker::default();
        assert_eq!(
            walker.run(|_| goal, |from, _| floating(from, Vec3::X * 5.0)),
            Stride::Failed
        );
        assert!(walker.seconds < 2.0);
    }
}

#[test]
fn steps_round_a_small_obstacle_and_gives_up_at_an_endless_one() {
    assert_eq!(
        Walker {
            wall: 1.5,
            ..Walker::default()
        }
        .run(|_| Vec3::Z * 6.0, floating),
        Stride::Arrived
    );
    let mut walker = Walker {
        wall: 1000.0,
        ..Walker::default()
    };
    assert_eq!(walker.run(|_| Vec3::Z * 6.0, floating), Stride::Failed);
    assert!(walker.seconds < 4.5, "{}", walker.seconds);
}

#[test]
fn stops_at_the_start_of_a_link() {
    let mut walk = Walk::new(0.5, 3.0);
    let goal = Vec3::X * 9.0;
    walk.set_path(
        vec![Vec3::ZERO, Vec3::X, Vec3::X * 5.0, goal],
        vec![Vec3::X],
        goal,
    );
    let mut at = |position| {
        walk.step(Situation {
            position,
            goal,
            contact: None,
            speed: 3.0,
            delta: DELTA,
        })
    };
    assert!(matches!(at(Vec3::ZERO), Stride::Go { .. }));
    assert_eq!(at(Vec3::X), Stride::Link(0));
}

#[test]
fn a_path_stops_short_of_a_door_that_is_barred() {
    let (mut rooms, doors) = grid(3, 1);
    rooms[2].safe = true;
    let (graph, ends) = (RoomGraph::new(rooms, doors), (Vec3::ZERO, Vec3::X * 12.0));
    let mend =
        |traveller| keep_to_rooms(&graph, &traveller, ends, floating(ends.0, ends.1), floating);
    assert_eq!(mend(Traveller::ANYONE), floating(ends.0, ends.1));
    assert_eq!(mend(Traveller::default()).last(), Some(&(Vec3::X * 7.8)));
}

#[test]
fn a_path_across_a_u_shaped_room_does_not_cut_through_its_neighbour() {
    let mut hall = Floor::rectangle(Vec3::Z * 8.0, Vec2::new(18.0, 10.0));
    for x in [-6.0, 6.0] {
        let arm: Vec<_> = Floor::rectangle(Vec3::X * x, Vec2::splat(6.0))
            .triangles()
            .collect();
        hall.add_tops(&arm, 3.0);
    }
    let rooms = vec![
        Room::new(RoomId(0), hall),
        Room::new(RoomId(1), Floor::rectangle(Vec3::ZERO, Vec2::splat(6.0))),
    ];
    let door = |id, x| Door::new(DoorId(id), Doorway::new(Vec3::X * x, Vec3::X));
    let graph = RoomGraph::new(rooms, vec![door(0, -3.0), door(1, 3.0)]);
    let ends = (Vec3::X * -6.0, Vec3::X * 6.0);
    let path = keep_to_rooms(
        &graph,
        &Traveller::ANYONE,
        ends,
        floating(ends.0, ends.1),
        floating,
    );
    assert_eq!(path.last(), Some(&vec3(6.0, 0.5, 0.0)));
    let crosses = |leg: &[Vec3]| {
        graph
            .doors()
            .iter()
            .any(|door| door.doorway.is_crossed_by(leg[0], leg[1]))
    };
    assert!(!path.windows(2).any(crosses));
}
