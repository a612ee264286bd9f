use glam::{Affine3A, Vec3, vec3};

use super::floating;
use super::yard::{Boxes, Yard};
use crate::bulk::Bulk;
use crate::motion::{Destination, Drift, Obstacle, Pins, Shove, Stride};

const ARRIVED: [Option<Stride>; 1] = [Some(Stride::Arrived)];
const FAILED: [Option<Stride>; 1] = [Some(Stride::Failed)];

fn walk(mut yard: Yard, goal: Vec3) -> (Vec<Option<Stride>>, f32) {
    yard.send(Vec3::ZERO, goal);
    (yard.run(60.0), yard.seconds())
}

#[test]
fn follows_a_path_that_floats_over_the_floor() {
    let mut yard = Yard::new(Boxes::ground()).by_way_of(vec![vec3(6.0, 0.5, 0.0)]);
    yard.send(Vec3::ZERO, vec3(6.0, 0.0, 6.0));
    assert_eq!(yard.run(30.0), ARRIVED);
    assert!(
        (3.6..4.0).contains(&yard.seconds()) && yard.bodies[0].paths == 1,
        "{}",
        yard.seconds()
    );
}

#[test]
fn a_goal_behind_a_wall_is_walked_to_however_close() {
    let yard = Yard::new(Boxes::ground()).by_way_of(vec![Vec3::X * 6.0, vec3(6.0, 0.0, 0.4)]);
    let (endings, seconds) = walk(yard, Vec3::Z * 0.4);
    assert!(endings == ARRIVED && seconds > 3.0);
}

#[test]
fn catches_a_moving_goal_with_few_paths() {
    let mut yard = Yard::new(Boxes::ground());
    yard.send(Vec3::ZERO, Vec3::X * 10.0);
    while let Some(goal) = &mut yard.bodies[0].goal {
        goal.ground.x += 2.0 / 60.0;
        yard.step();
    }
    assert_eq!(yard.run(0.0), ARRIVED);
    assert!((yard.bodies[0].paths as f32) < yard.seconds() * 4.0);
}

#[test]
fn fails_at_the_end_of_a_path_that_falls_short() {
    for goal in [Vec3::X * 10.0, vec3(5.0, 4.0, 0.0), Vec3::NAN] {
        let mut yard = Yard::new(Boxes::ground());
        yard.find = Box::new(|from, _| floating(from, Vec3::X * 5.0).into());
        let (endings, seconds) = walk(yard, goal);
        assert!(endings == FAILED && seconds < 2.0, "{goal}");
    }
}

#[test]
fn steps_round_a_small_obstacle_and_gives_up_at_an_endless_one() {
    let across = |half: f32| Yard::new(Boxes::ground().wall((-half, half), (2.0, 2.2)));
    assert_eq!(walk(across(1.5), Vec3::Z * 6.0).0, ARRIVED);
    let (endings, seconds) = walk(across(1000.0), Vec3::Z * 6.0);
    assert!(endings == FAILED && seconds < 4.5, "{seconds}");
}

#[test]
fn finds_its_way_out_of_a_pocket() {
    let level = Boxes::ground()
        .wall((-1.5, 1.5), (3.0, 3.2))
        .wall((-1.7, -1.5), (1.0, 3.2))
        .wall((1.5, 1.7), (1.0, 3.2));
    assert_eq!(walk(Yard::new(level), Vec3::Z * 6.0).0, ARRIVED);
}

#[test]
fn takes_the_gap_that_it_fits_and_not_the_one_on_its_path() {
    for narrow in [0.3, 0.35, 0.38] {
        let level = Boxes::ground()
            .wall((-100.0, -narrow), (2.0, 2.1))
            .wall((narrow, 2.03), (2.0, 2.1))
            .wall((2.93, 100.0), (2.0, 2.1));
        assert_eq!(walk(Yard::new(level), Vec3::Z * 6.0).0, ARRIVED, "{narrow}");
    }
}

#[test]
fn rounds_corners_that_its_path_touches_at_nearly_full_speed() {
    let level = Boxes::ground()
        .wall((2.0, 3.0), (-20.0, 3.0))
        .wall((5.0, 6.0), (0.0, 20.0));
    let corners = vec![
        vec3(2.0, 0.0, 3.0),
        vec3(3.0, 0.0, 3.0),
        vec3(5.0, 0.0, 0.0),
        vec3(6.0, 0.0, 0.0),
    ];
    let (endings, seconds) = walk(Yard::new(level).by_way_of(corners), vec3(6.5, 0.0, 4.0));
    assert!(endings == ARRIVED && seconds < 5.5, "{seconds}");
}

#[test]
fn never_leaves_the_floor_to_go_round() {
    let bridge = Boxes::default()
        .with((-0.6, 0.6), (-1.0, 0.0), (-1.0, 9.0))
        .wall((-0.3, 0.3), (2.0, 2.5));
    assert_eq!(walk(Yard::new(bridge), Vec3::Z * 6.0).0, FAILED);
}

#[test]
fn a_walk_whose_paths_send_it_to_and_fro_fails() {
    let mut yard = Yard::new(Boxes::ground());
    // Whichever way it has gone, the other now seems better.
    yard.find = Box::new(|from, to| vec![from, Vec3::X * 8.0_f32.copysign(-from.x), to].into());
    yard.send(Vec3::ZERO, Vec3::Z * 20.0);
    while yard.seconds() < 60.0 && yard.bodies[0].ending.is_none() {
        if yard.frame.is_multiple_of(40) {
            yard.bodies[0].pilot.walk_mut().unwrap().outdate_path();
        }
        yard.bodies[0].feet.z = 0.0;
        yard.step();
    }
    assert!(
        yard.run(0.0) == FAILED && yard.seconds() < 15.0,
        "{}",
        yard.seconds()
    );
}

#[test]
fn keeps_out_of_obstacles_of_either_shape_and_winding() {
    let square = [(-2.0, 3.0), (2.0, 3.0), (2.0, 7.0), (-2.0, 7.0)].map(|(x, z)| vec3(x, 0.0, z));
    let backwards = square.iter().rev().copied().collect();
    for (outline, radius) in [
        (vec![Vec3::Z * 5.0], 2.0),
        (square.to_vec(), 0.0),
        (backwards, 0.0),
    ] {
        let mut yard = Yard::new(Boxes::ground());
        yard.obstacles.push(Obstacle {
            outline,
            radius,
            height: 1.0,
        });
        yard.send(Vec3::ZERO, Vec3::Z * 10.0);
        while yard.seconds() < 10.0 && yard.bodies[0].ending.is_none() {
            yard.step();
            assert!(yard.bodies[0].feet.distance(Vec3::Z * 5.0) >= 2.4);
        }
        assert_eq!(yard.run(0.0), ARRIVED);
    }
}

#[test]
fn a_goal_is_reached_at_the_bodys_own_height_and_never_from_the_storey_below() {
    let is_reached = |height, up| {
        Destination::point(Vec3::Y * up, 0.5).is_reached_by(&Bulk {
            height,
            ..Bulk::person(Vec3::ZERO)
        })
    };
    assert!(is_reached(1.8, 1.7) && is_reached(4.0, 3.5));
    assert!(!is_reached(1.8, 2.4) && !is_reached(0.7, 1.2));
}

#[test]
fn the_last_stretch_off_the_navmesh_must_be_free() {
    let goal = Destination::point(Vec3::X * 0.9, 0.5);
    let bulk = Bulk::person(Vec3::ZERO);
    assert!(goal.is_reached_from(Vec3::ZERO, &bulk, &mut Boxes::ground()));
    assert!(!goal.is_reached_from(
        Vec3::ZERO,
        &bulk,
        &mut Boxes::ground().wall((0.5, 0.6), (-5.0, 5.0))
    ));
    assert!(!goal.is_reached_from(Vec3::NEG_X, &bulk, &mut Boxes::ground()));
}

#[test]
fn a_pinned_point_moves_with_its_ground_and_no_other() {
    let (mut pins, mut drift) = (Pins::default(), Drift::default());
    let (aboard, ashore) = (Vec3::X, Vec3::X * 9.0);
    assert_eq!(
        [aboard, ashore].map(|point| pins.locate(point)),
        [aboard, ashore]
    );
    let bounds = (vec3(-3.0, 0.0, -3.0), vec3(3.0, 0.0, 3.0));
    drift.add(
        bounds,
        Affine3A::IDENTITY,
        Affine3A::from_translation(Vec3::Z * 100.0),
    );
    pins.carry(&drift);
    assert_eq!(
        [aboard, ashore].map(|point| pins.locate(point)),
        [aboard + Vec3::Z * 100.0, ashore]
    );
    assert!(drift.bears(Vec3::Z * 100.0) && !drift.bears(Vec3::ZERO));
}

#[test]
fn a_shove_outlives_a_halt_and_a_walk_does_not() {
    let mut shove = Shove::default();
    shove.leave(Vec3::X * 3.0);
    shove.notice(Vec3::X * 3.0);
    assert_eq!(shove.halt(), Vec3::ZERO);
    shove.notice(Vec3::Z * 8.0);
    assert_eq!(shove.halt(), Vec3::Z * 8.0);
    assert_eq!(shove.blend(Vec3::X, 2.0), vec3(1.0, 0.0, 6.0));
}

#[test]
fn a_loose_thing_is_shoved_aside_unless_a_jamb_is_there() {
    let touch = (Vec3::X * 3.0, vec3(-1.0, 0.0, -0.1));
    let shove =
        |has_room: fn(Vec3) -> bool| Shove::impulse(touch, (Vec3::ZERO, 1.0), 0.1, has_room);
    assert!(shove(|_| true).z > 1.0);
    assert_eq!(shove(|motion| motion.z <= 0.0), Vec3::X * 3.0);
}

#[test]
fn keeps_to_a_path_whose_heights_are_in_mid_air() {
    let mut yard =
        Yard::new(Boxes::ground()).by_way_of(vec![vec3(2.0, 3.0, 1.0), vec3(6.0, 4.0, 1.0)]);
    yard.send(Vec3::ZERO, Vec3::X * 9.0);
    assert_eq!((yard.run(5.0), yard.bodies[0].paths), (ARRIVED.to_vec(), 1));
}
