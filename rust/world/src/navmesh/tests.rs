use glam::{Vec2, Vec3};

use super::fixtures::{rectangle, ruin, walled_yard};
use super::*;

fn at(mesh: &NavMesh, x: f32, y: f32, z: f32) -> MeshPoint {
    mesh.nearest(Vec3::new(x, y, z), 0.5).unwrap()
}

fn anywhere(mesh: &NavMesh, random: &mut Random) -> MeshPoint {
    let point = Vec3::new(
        random.between(-5.0, 45.0) as f32,
        0.0,
        random.between(-5.0, 45.0) as f32,
    );
    mesh.nearest(point, f32::INFINITY).unwrap()
}

/// Walks a route corner by corner, and gives its length.
fn follow(
    mesh: &NavMesh,
    mut here: MeshPoint,
    to: MeshPoint,
    mut route: impl FnMut(MeshPoint) -> Option<Corners>,
) -> Option<f32> {
    let mut length = 0.0;
    for _ in 0..100 {
        let corners = route(here)?;
        let end = (!corners.is_cut_short).then_some(to.flat());
        for corner in corners.as_slice().iter().copied().chain(end) {
            length += here.flat().distance(corner);
            here = mesh.slide(here, corner - here.flat());
            assert!(
                here.flat().distance(corner) < 0.01,
                "{here:?} fell short of {corner} on the way to {to:?}"
            );
        }
        if end.is_some() {
            assert!(here.position.distance(to.position) < 0.01);
            return Some(length);
        }
    }
    panic!("the route to {to:?} never ends");
}

#[test]
fn a_wall_blocks_only_the_lines_that_cross_it() {
    let mesh = walled_yard();
    let from = at(&mesh, 15.0, 0.0, 5.0);
    assert!(!mesh.is_clear(from, at(&mesh, 27.0, 0.0, 5.0)));
    assert!(mesh.is_clear(from, at(&mesh, 21.0, 0.0, 39.0)));
}

#[test]
fn own_and_shared_routes_arrive_exactly_when_there_is_a_way() {
    let (mut search, mut arrivals) = (RouteSearch::default(), 0);
    for seed in 0..20 {
        let (mesh, mut random) = (ruin(seed), Random::new(seed));
        let to = anywhere(&mesh, &mut random);
        let field = RouteField::new(&(), &mesh, to.triangle, &mut search).unwrap();
        for _ in 0..50 {
            let from = anywhere(&mesh, &mut random);
            let own = follow(&mesh, from, to, |here| search.route(&mesh, here, to));
            let shared = follow(&mesh, from, to, |here| {
                Some(field.route(&(), &mesh, here, to)?.corners)
            });
            let has_way = mesh
                .nearest_reachable(from, to.position, 0.0001)
                .is_some_and(|end| {
                    mesh.triangle(end.triangle).island == mesh.triangle(to.triangle).island
                });
            assert_eq!((own.is_some(), shared.is_some()), (has_way, has_way));
            arrivals += usize::from(has_way);
        }
    }
    assert!((500..1000).contains(&arrivals), "{arrivals}");
}

#[test]
fn no_step_leaves_the_mesh_or_its_island() {
    let (mesh, mut random) = (ruin(3), Random::new(3));
    for _ in 0..50 {
        let mut here = anywhere(&mesh, &mut random);
        let island = mesh.triangle(here.triangle).island;
        for step in 0..500 {
            let length = [0.05, 1.0, 30.0, f32::NAN, f32::INFINITY][step % 5];
            here = mesh.slide(
                here,
                Vec2::from_angle(random.between(0.0, 6.3) as f32) * length,
            );
            assert!(
                mesh.holds(here) && mesh.nearest(here.position, 0.001).is_some(),
                "{here:?}"
            );
            assert_eq!(mesh.triangle(here.triangle).island, island);
        }
    }
}

#[test]
fn a_step_into_a_wall_slides_along_it() {
    let mesh = walled_yard();
    let end = mesh.slide(at(&mesh, 19.5, 0.0, 5.0), Vec2::new(2.0, 3.0));
    assert!(end.flat().distance(Vec2::new(20.0, 8.0)) < 0.01, "{end:?}");
}

#[test]
fn the_nearest_point_is_that_of_a_full_scan() {
    let (mesh, mut random) = (ruin(5), Random::new(5));
    for _ in 0..300 {
        let point = Vec2::new(
            random.between(-30.0, 70.0) as f32,
            random.between(-30.0, 70.0) as f32,
        );
        let scanned =
            (0..mesh.triangle_count() as u32).map(|index| mesh.clamp(index, point).distance(point));
        let found = mesh
            .nearest(Vec3::new(point.x, 0.0, point.y), f32::INFINITY)
            .unwrap();
        assert!((found.flat().distance(point) - scanned.fold(f32::MAX, f32::min)).abs() < 1e-4);
    }
    assert_eq!(mesh.nearest(Vec3::NAN, 1.0), None);
}

#[test]
fn storeys_are_told_apart_and_joined_by_a_ramp() {
    let mut soup = Soup::default();
    soup.add(0, &rectangle((0.0, 0.0), (10.0, 10.0), 0.0));
    soup.add(0, &rectangle((0.0, 0.0), (10.0, 10.0), 4.0));
    let mut ramp = |z: f32, near: f32| {
        soup.add(
            0,
            &[
                (10.0, near, z),
                (16.0, 2.0, z),
                (16.0, 2.0, z + 2.0),
                (10.0, near, z + 2.0),
            ]
            .map(Vec3::from),
        );
    };
    ramp(1.0, 0.0);
    ramp(6.0, 4.0);
    soup.add(0, &rectangle((16.0, 0.0), (18.0, 10.0), 2.0));
    let mesh = soup.build(0.0).unwrap();
    let (below, above) = (at(&mesh, 5.0, 0.2, 5.0), at(&mesh, 5.0, 4.2, 4.0));
    assert!(!mesh.is_clear(below, above));
    assert!(
        follow(&mesh, below, above, |here| RouteSearch::default()
            .route(&mesh, here, above))
        .unwrap()
            > 25.0
    );
}

#[test]
fn regions_join_across_a_gap_within_the_margin() {
    for (gap, joins) in [(0.0, true), (0.2, true), (0.4, false)] {
        for far_side in [(0.0, 10.0), (4.0, 6.0), (5.0, 15.0)] {
            let mut soup = Soup::default();
            soup.add(0, &rectangle((0.0, 0.0), (10.0, 10.0), 0.0));
            soup.add(
                1,
                &rectangle((10.0 + gap, far_side.0), (20.0, far_side.1), 0.1),
            );
            let mesh = soup.build(0.25).unwrap();
            assert_eq!(
                mesh.is_clear(at(&mesh, 5.0, 0.0, 5.5), at(&mesh, 15.0, 0.0, 5.5)),
                joins,
                "{gap} {far_side:?}"
            );
        }
    }
}

#[test]
fn nonsense_polygons_make_no_mesh() {
    let mut soup = Soup::default();
    for polygon in [
        &[][..],
        &[Vec3::X; 3],
        &[Vec3::X, Vec3::Z, Vec3::NAN],
        &[Vec3::X, Vec3::Y, Vec3::ZERO],
    ] {
        soup.add(0, polygon);
    }
    assert!(soup.build(f32::NAN).is_none());
}

#[test]
fn scattered_points_stay_in_reach() {
    let (mesh, mut random) = (walled_yard(), Random::new(1));
    let centre = at(&mesh, 18.0, 0.0, 5.0);
    let spots: Vec<_> = (0..200)
        .map(|_| mesh.scatter(centre, 6.0, &mut random))
        .collect();
    assert!(
        spots
            .iter()
            .all(|&spot| mesh.holds(spot) && spot.position.distance(centre.position) <= 6.0)
    );
    assert!(
        spots
            .iter()
            .filter(|spot| spot.position.distance(centre.position) > 3.0)
            .count()
            > 100
    );
}
