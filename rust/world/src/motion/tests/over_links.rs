use glam::{Vec3, vec3};
use prowl_random::Random;

use super::yard::{Boxes, Yard};
use crate::bulk::Bulk;
use crate::motion::leap::Leap;
use crate::motion::{Clearance, Link, Manner, Stride, Way};

/// Ground up to x = 0, and more from `gap` on, `rise` metres higher.
fn banks(gap: f32, rise: f32) -> Boxes {
    Boxes::default()
        .with((-20.0, 0.0), (-9.0, 0.0), (-9.0, 9.0))
        .with((gap, 20.0), (-9.0, rise), (-9.0, 9.0))
}

fn link(gap: f32, rise: f32) -> Link {
    Link {
        owner: 0,
        start: vec3(-0.6, 0.3, 0.0),
        end: vec3(gap + 0.6, rise + 0.3, 0.0),
    }
}

/// A yard whose two sides of x = 0 are joined by a link.
fn joined(level: Boxes, there: Link) -> Yard {
    let back = Link {
        start: there.end,
        end: there.start,
        ..there
    };
    let mut yard = Yard::new(level);
    yard.find = Box::new(move |from, to| {
        let link = if from.x < 0.0 { there } else { back };
        match (from.x < 0.0) == (to.x < 0.0) {
            true => vec![from, to].into(),
            false => Way {
                points: vec![from, link.start, link.end, to],
                links: vec![link],
            },
        }
    });
    yard
}

fn plan(level: &mut Boxes, link: Link) -> Option<Leap> {
    Leap::plan(&link, &Bulk::person(link.start.with_y(0.0)), 3.0, level)
}

#[test]
fn the_links_shape_chooses_the_manner_and_the_course_touches_nothing() {
    let shapes = [
        (8.0, 0.0, Manner::Jump),
        (2.0, 2.0, Manner::Jump),
        (0.0, 1.0, Manner::Jump),
        (0.0, -2.5, Manner::Jump),
        (0.0, 3.0, Manner::Climb),
        (0.0, -6.0, Manner::Climb),
    ];
    for (gap, rise, manner) in shapes {
        let mut level = banks(gap, rise);
        let leap = plan(&mut level, link(gap, rise)).unwrap();
        assert_eq!(
            (leap.manner, leap.end()),
            (manner, vec3(gap + 0.6, rise, 0.0)),
            "{gap} {rise}"
        );
        assert!(
            leap.points().all(|feet| level.fits(feet, 0.15)),
            "{gap} {rise}"
        );
    }
}

#[test]
fn a_floor_is_walked_a_fence_is_jumped_and_a_wall_is_not_passed() {
    let fenced = |height| banks(0.0, 0.0).with((-0.05, 0.05), (0.0, height), (-9.0, 9.0));
    let wide = Link {
        start: Vec3::X * -1.2,
        end: Vec3::X * 1.2,
        owner: 0,
    };
    assert_eq!(plan(&mut banks(0.0, 0.0), wide), None);
    assert_eq!(
        plan(&mut fenced(0.8), wide).map(|leap| leap.manner),
        Some(Manner::Jump)
    );
    assert_eq!(plan(&mut fenced(3.0), wide), None);
}

#[test]
fn a_landing_beside_a_taken_one_is_not_reached_through_a_rail() {
    for side in [-1.0, 1.0] {
        let mut level = banks(0.0, 3.0)
            .with((0.55, 2.0), (3.0, 4.8), (-0.2, 0.2))
            .with(
                (-2.0, 0.1),
                (3.0, 4.0),
                (side * 1.7 - 1.2, side * 1.7 + 1.2),
            );
        let leap = plan(&mut level, link(0.0, 3.0)).unwrap();
        assert!(leap.end().z * side < 0.0, "{}", leap.end());
        assert!(leap.points().all(|feet| level.fits(feet, 0.15)));
    }
}

#[test]
fn those_who_meet_at_a_link_take_it_one_at_a_time() {
    for (gap, rise) in [(4.0, 0.0), (0.0, 3.0)] {
        let mut yard = joined(banks(gap, rise), link(gap, rise));
        for lane in [-1.0, 1.0] {
            let ends = [vec3(-4.0, 0.0, lane), vec3(gap + 4.0, rise, lane)];
            yard.send(ends[0], ends[1] + Vec3::X * 3.0);
            yard.send(ends[1], ends[0] - Vec3::X * 3.0);
        }
        assert_eq!(yard.run(40.0), [Some(Stride::Arrived); 4], "{gap} {rise}");
        assert!(yard.least_gap > -0.1, "{}", yard.least_gap);
    }
}

#[test]
fn any_crowd_gets_over_a_link_both_ways_and_keeps_out_of_its_course() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let mut between = |least: f32, most: f32| least + (most - least) * random.unit() as f32;
        let (gap, rise) = [(0.0, 3.6), (2.0, 0.0)][seed as usize % 2];
        // The far bank is a balcony, with a passage off it.
        let level = banks(gap, rise)
            .with((gap + 2.5, gap + 2.7), (rise, 9.0), (0.6, 9.0))
            .with((gap + 2.5, gap + 2.7), (rise, 9.0), (-9.0, -0.6))
            .with((gap, gap + 2.5), (rise, 9.0), (1.5, 1.7))
            .with((gap, gap + 2.5), (rise, 9.0), (-1.7, -1.5));
        let mut yard = joined(level, link(gap, rise));
        let mut find = yard.find;
        yard.find = Box::new(move |from, to| {
            let door = [1.9, 3.3].map(|x: f32| vec3(gap + x, rise, 0.0));
            let mut way = find(from, to);
            let last = way.points.len() - 1;
            match (from.x > gap + 2.6, to.x > gap + 2.6) {
                (false, true) => _ = way.points.splice(last..last, door),
                (true, false) => _ = way.points.splice(1..1, [door[1], door[0]]),
                _ => {}
            }
            way
        });
        for place in 0..between(3.0, 9.0) as u8 {
            let lane = f32::from(place) * 1.5 - 5.0;
            let low = |x: f32| vec3(-x, 0.0, lane);
            let high = |x: f32| vec3(gap + 3.0 + x, rise, lane);
            match between(0.0, 1.0) < 0.5 {
                true => yard.send(low(between(1.0, 6.0)), high(9.0)),
                false => yard.send(high(between(1.0, 6.0)), low(9.0)),
            };
        }
        let endings = yard.run(120.0);
        let have_arrived = endings
            .iter()
            .all(|&ending| ending == Some(Stride::Arrived));
        assert!(have_arrived, "seed {seed}: {endings:?}");
        assert!(yard.least_gap > -0.05, "seed {seed}: {}", yard.least_gap);
    }
}
