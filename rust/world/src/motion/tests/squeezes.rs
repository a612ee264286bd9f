use glam::{Vec3, vec3};

use super::yard::Boxes;
use crate::bulk::Bulk;
use crate::motion::{Clearance, Destination, Squeeze};
use crate::navmesh::Soup;
use crate::navmesh::fixtures::rectangle;

/// The way by feel from the edge of a navmesh that ends at x = 0, and goes on from `resumes`.
fn way(mut level: Boxes, resumes: f32, goal: Vec3) -> Option<Vec<Vec3>> {
    let mut soup = Soup::default();
    soup.add(0, &rectangle((-9.0, -9.0), (0.0, 9.0), 0.3));
    soup.add(0, &rectangle((resumes, -9.0), (resumes + 30.0, 9.0), 0.3));
    let (mesh, goal) = (soup.build(0.0).unwrap(), Destination::point(goal, 0.5));
    let squeeze = Squeeze::after(
        Vec3::Y * 0.3,
        Bulk::person(Vec3::ZERO),
        &goal,
        &mesh,
        &mut level,
    )?;
    let way = squeeze.find(&mesh, &mut level)?;
    assert!(way.iter().all(|&feet| level.stand(feet).is_some()));
    Some(way)
}

fn aisle(width: f32) -> Boxes {
    let level = Boxes::ground().wall((0.5, 4.0), (width / 2.0, 20.0));
    level.wall((0.5, 4.0), (-20.0, -width / 2.0))
}

#[test]
fn goes_down_an_aisle_that_the_body_fits() {
    let goal = vec3(3.5, 0.0, 0.0);
    assert!(
        way(aisle(1.1), 50.0, goal)
            .unwrap()
            .last()
            .unwrap()
            .distance(goal)
            <= 0.5
    );
    assert_eq!(way(aisle(0.7), 50.0, goal), None);
}

#[test]
fn goes_through_to_the_navmesh_of_a_far_goal() {
    let exit = *way(aisle(1.1), 4.5, Vec3::X * 25.0)
        .unwrap()
        .last()
        .unwrap();
    assert!((4.4..4.8).contains(&exit.x), "{exit}");
}

#[test]
fn comes_out_of_a_nook_by_its_mouth_and_not_to_the_navmesh_behind_its_wall() {
    let mut level = aisle(1.1).wall((4.0, 4.2), (-20.0, 20.0));
    let mut soup = Soup::default();
    for (least, most) in [(-9.0, 0.0), (0.0, 4.7), (4.7, 9.0)] {
        let near = if least == 0.0 { 25.0 } else { -9.0 };
        soup.add(0, &rectangle((least, near), (most, 30.0), 0.3));
    }
    let mesh = soup.build(0.0).unwrap();
    let goal = Destination::point(Vec3::X * 3.5, 1.2);
    let (behind, body) = (vec3(4.7, 0.3, 0.0), Bulk::person(Vec3::X * -5.0));
    let squeeze = Squeeze::out_of_nook(behind, body, &goal, &mesh, &mut level).unwrap();
    let exit = *squeeze.find(&mesh, &mut level).unwrap().last().unwrap();
    assert!((-0.3..0.2).contains(&exit.x), "{exit}");
}

#[test]
fn a_body_in_a_nook_goes_back_by_its_mouth_and_not_to_the_navmesh_behind_its_wall() {
    let mut level = aisle(1.1).wall((4.0, 4.2), (-20.0, 20.0));
    let mut soup = Soup::default();
    for (least, most) in [(-9.0, 0.0), (4.7, 9.0)] {
        soup.add(0, &rectangle((least, -9.0), (most, 9.0), 0.3));
    }
    let (mesh, body) = (soup.build(0.0).unwrap(), Bulk::person(Vec3::X * 3.5));
    assert!(Squeeze::back_to_navmesh(Vec3::Y * 0.3, body, &mut level).is_none());
    let squeeze = Squeeze::back_to_navmesh(vec3(4.7, 0.3, 0.0), body, &mut level).unwrap();
    let exit = *squeeze.find(&mesh, &mut level).unwrap().last().unwrap();
    assert!((-0.3..0.2).contains(&exit.x), "{exit}");
}

#[test]
fn keeps_off_open_ground_that_has_no_navmesh() {
    assert_eq!(way(Boxes::ground(), 50.0, Vec3::X * 3.0), None);
    assert_eq!(way(Boxes::ground(), 1.0, Vec3::X * 3.0), None);
}

#[test]
fn the_top_of_a_desk_is_no_way_to_a_goal_behind_it() {
    let mut level = Boxes::ground().with((0.5, 1.3), (0.0, 0.76), (-1.0, 1.0));
    let goal = Destination::point(Vec3::X * 1.8, 1.2);
    assert!(!goal.is_reached_from(Vec3::Y * 0.5, &Bulk::person(Vec3::ZERO), &mut level));
}
