use glam::{Vec2, Vec3, vec3};

use super::*;
use crate::rooms::fixtures::grid;
use crate::rooms::{Door, DoorId, Doorway, Floor, Room, RoomGraph, RoomId, Traveller};

mod alone;
mod among_others;
mod between_storeys;
mod over_links;
mod squeezes;
mod yard;

fn floating(from: Vec3, to: Vec3) -> Vec<Vec3> {
    vec![from + Vec3::Y * 0.5, to + Vec3::Y * 0.5]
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
    let by_threshold = [0.0, 7.0, 8.5, 8.95, 12.0].map(|x| Vec3::X * x).to_vec();
    let mended = keep_to_rooms(&graph, &Traveller::default(), ends, by_threshold, floating);
    assert_eq!(mended, [0.0, 7.0, 7.8].map(|x| Vec3::X * x));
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
