//! Paths from a bake that has joined one storey to another where there are no stairs.

use glam::{Vec3, vec3};

use super::yard::{Boxes, Yard};
use crate::motion::{Destination, Stride, Walk};

const UPSTAIRS: Vec3 = vec3(1.0, 3.0, 1.0);
const DOWNSTAIRS: Vec3 = vec3(6.0, 0.0, 1.0);

/// A gallery along z with a rail on its +x side, over a hall. Stairs come down from its far end.
fn hall(has_stairs: bool) -> Yard {
    let mut level = Boxes::default()
        .with((0.0, 9.0), (-1.0, 0.0), (0.0, 14.0))
        .with((0.0, 2.0), (2.8, 3.0), (0.0, 14.0))
        .with((1.9, 2.0), (3.0, 4.0), (0.0, 12.0));
    for step in (1..15).filter(|_| has_stairs) {
        let (x, top) = (1.7 + 0.3 * step as f32, 3.0 - 0.2 * step as f32);
        level = level.with((x, x + 0.3), (0.0, top), (12.0, 14.0));
    }
    let mut yard = Yard::new(level);
    yard.find = Box::new(|from, to| {
        let middle = from.midpoint(to);
        vec![from, middle.with_y(from.y), middle.with_y(to.y), to].into()
    });
    yard
}

#[test]
fn a_path_through_a_rail_or_a_ceiling_is_left_for_the_real_stairs() {
    for (from, to) in [
        (UPSTAIRS, DOWNSTAIRS),
        (DOWNSTAIRS, UPSTAIRS),
        (UPSTAIRS.with_y(0.0), UPSTAIRS),
    ] {
        let mut yard = hall(true);
        yard.send(from, to);
        assert_eq!(yard.run(20.0), [Some(Stride::Arrived)], "{from}");
        assert!(yard.bodies[0].feet.distance(to) < 0.6);
    }
}

#[test]
fn a_rails_end_is_rounded_on_a_path_whose_heights_are_a_storey_out() {
    let mut yard = hall(true);
    let corners = [(1.8, 3.0, 11.0), (2.1, -1.0, 11.9), (6.5, -2.0, 12.0)];
    yard.level = yard.level.clone().wall((2.0, 6.0), (11.8, 12.0));
    yard = yard.by_way_of(corners.map(Vec3::from).to_vec());
    yard.send(UPSTAIRS, vec3(8.0, 0.0, 13.0));
    assert_eq!(yard.run(20.0), [Some(Stride::Arrived)]);
}

#[test]
fn one_who_has_been_misled_does_not_walk_to_the_rail_again() {
    let mut yard = hall(true);
    yard.send(DOWNSTAIRS, UPSTAIRS);
    yard.run(20.0);
    let body = &mut yard.bodies[0];
    (body.feet, body.goal) = (UPSTAIRS, Some(Destination::point(DOWNSTAIRS, 0.5)));
    body.pilot.set_walk(Some(Walk::new(3.0)));
    while yard.bodies[0].feet.distance(UPSTAIRS) < 0.3 && yard.seconds() < 40.0 {
        yard.step();
    }
    assert!(yard.bodies[0].feet.z > UPSTAIRS.z + 0.2);
    assert_eq!(yard.run(20.0), [Some(Stride::Arrived)]);
}

#[test]
fn with_no_real_stairs_the_walk_fails() {
    for (from, to) in [(UPSTAIRS, DOWNSTAIRS), (DOWNSTAIRS, UPSTAIRS)] {
        let mut yard = hall(false);
        yard.send(from, to);
        assert_eq!(yard.run(10.0), [Some(Stride::Failed)], "{from}");
    }
}
