use glam::{Vec3, vec3};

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
fn those_who_meet_at_a_link_take_it_one_at_a_time() {
    for (gap, rise) in [(4.0, 0.0), (0.0, 3.0)] {
        let (mut yard, there) = (Yard::new(banks(gap, rise)), link(gap, rise));
        yard.find = Box::new(move |from, to| {
            let link = if from.x < 0.0 {
                there
            } else {
                Link {
                    start: there.end,
                    end: there.start,
                    ..there
                }
            };
            match (from.x < 0.0) == (to.x < 0.0) {
                true => vec![from, to].into(),
                false => Way {
                    points: vec![from, link.start, link.end, to],
                    links: vec![link],
                },
            }
        });
        for lane in [-1.0, 1.0] {
            let ends = [vec3(-4.0, 0.0, lane), vec3(gap + 4.0, rise, lane)];
            yard.send(ends[0], ends[1] + Vec3::X * 3.0);
            yard.send(ends[1], ends[0] - Vec3::X * 3.0);
        }
        assert_eq!(yard.run(40.0), [Some(Stride::Arrived); 4], "{gap} {rise}");
        assert!(yard.least_gap > -0.1, "{}", yard.least_gap);
    }
}
