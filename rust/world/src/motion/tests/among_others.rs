use glam::{Vec3, vec3};
use prowl_random::Random;

use super::yard::{Boxes, Yard};
use crate::motion::Stride;

const SEEDS: u64 = 40;

/// Two yards joined by a passage along x, too narrow for two.
fn passage(half_length: f32) -> Yard {
    let x = (-half_length, half_length);
    let mut yard = Yard::new(
        Boxes::ground()
            .wall(x, (0.6, 100.0))
            .wall(x, (-100.0, -0.6)),
    );
    yard.find = Box::new(move |from, to| {
        let mouths =
            [from.x.signum(), to.x.signum()].map(|side| Vec3::X * side * (half_length + 0.3));
        let is_inside = from.x.abs() < half_length + 0.3 && from.z.abs() < 0.6;
        let by = match mouths[0] == mouths[1] {
            _ if is_inside => &mouths[1..],
            true => &[],
            false => &mouths[..],
        };
        [&[from], by, &[to]].concat().into()
    });
    yard
}

#[track_caller]
fn assert_all_arrive(yard: &mut Yard, seconds: f32, note: &str) {
    let endings = yard.run(seconds);
    let places: Vec<_> = yard.bodies.iter().map(|body| body.feet).collect();
    assert!(
        endings
            .iter()
            .all(|&ending| ending == Some(Stride::Arrived)),
        "{note}: {endings:?} at {places:?}"
    );
}

#[test]
fn two_in_the_open_pass_without_touching_or_stopping() {
    let mut yard = Yard::new(Boxes::ground());
    yard.send(Vec3::ZERO, Vec3::X * 9.0);
    yard.send(Vec3::X * 9.0, Vec3::ZERO);
    assert_all_arrive(&mut yard, 3.2, "");
    assert!(yard.least_gap > 0.05, "{}", yard.least_gap);
}

#[test]
fn of_two_who_meet_in_a_passage_one_backs_out() {
    for half_length in [1.0, 3.0, 12.0] {
        let (mut yard, far) = (passage(half_length), half_length + 4.0);
        yard.send(Vec3::X * -far, vec3(far, 0.0, 2.0));
        yard.send(Vec3::X * far, vec3(-far, 0.0, 2.0));
        assert_all_arrive(&mut yard, 40.0, &half_length.to_string());
    }
}

#[test]
fn one_who_stands_in_a_passage_makes_way_and_comes_back() {
    let mut yard = passage(3.0);
    yard.send(Vec3::X * -6.0, vec3(8.0, 0.0, 2.0));
    let sentry = yard.add(Vec3::X);
    assert_eq!(yard.run(20.0), [Some(Stride::Arrived), None]);
    assert!(yard.bodies[sentry].feet.distance(Vec3::X) < 0.2);
}

#[test]
fn one_who_stands_in_the_open_is_gone_round() {
    let mut yard = Yard::new(Boxes::ground());
    yard.send(Vec3::ZERO, Vec3::X * 9.0);
    let sentry = yard.add(Vec3::X * 4.0);
    assert_eq!(yard.run(4.0), [Some(Stride::Arrived), None]);
    assert_eq!(yard.bodies[sentry].feet, Vec3::X * 4.0);
}

#[test]
fn a_slow_queue_times_nobody_out() {
    let mut yard = passage(3.0);
    for place in 0..6 {
        let place = place as f32;
        yard.send(Vec3::X * (-2.5 - place), vec3(6.0, 0.0, place * 2.0 - 5.0));
    }
    yard.bodies[0].pace = 0.03;
    assert_all_arrive(&mut yard, 150.0, "");
}

#[test]
fn all_who_are_sent_to_one_point_end_beside_each_other() {
    let mut yard = Yard::new(Boxes::ground());
    for place in 0..10 {
        yard.send(vec3(place as f32 - 5.0, 0.0, 8.0), Vec3::ZERO);
    }
    assert_all_arrive(&mut yard, 15.0, "");
    assert!(yard.bodies.iter().all(|body| body.feet.length() < 3.5));
}

#[test]
fn one_who_is_cornered_goes_first() {
    let mut yard = passage(3.0);
    yard.level = yard.level.clone().wall((3.0, 4.0), (-1.0, 1.0));
    yard.find = Box::new(|from, to| vec![from, to].into());
    yard.send(Vec3::X * -2.0, Vec3::X * 2.5);
    yard.send(Vec3::X * 2.0, Vec3::X * -9.0);
    assert_all_arrive(&mut yard, 30.0, "");
}

#[test]
fn any_crowd_gets_through_a_passage_both_ways() {
    // In the last three, one who is making way is wedged against the one who asked him to.
    for seed in (0..SEEDS).chain([106, 656, 982]) {
        let mut random = Random::new(seed);
        let mut between = |least: f32, most: f32| least + (most - least) * random.unit() as f32;
        let half_length = between(0.1, 4.0);
        let mut yard = passage(half_length);
        for place in 0..between(2.0, 9.0) as u8 {
            let (side, lane) = (between(-1.0, 1.0).signum(), f32::from(place) * 1.5 - 5.0);
            let index = yard.send(
                vec3(side * (half_length + between(1.0, 4.0)), 0.0, lane),
                vec3(side * -(half_length + 7.0), 0.0, lane),
            );
            yard.bodies[index].pace = between(0.4, 1.3);
        }
        assert_all_arrive(&mut yard, 180.0, &format!("seed {seed}"));
    }
}
