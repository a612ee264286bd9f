use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use prowl_random::Random;

use crate::bulk::Bulk;
use crate::motion::keep_to_rooms;
use crate::navmesh::fixtures::rectangle;
use crate::navmesh::{NavMesh, Soup};
use crate::rooms::*;
use crate::senses::Acoustics;

/// Metres by which the navmeshes here lie above their floors.
const FLOAT: f32 = 0.4;
const FRONT_DOOR: DoorId = DoorId(1);
const BEDROOM_DOOR: DoorId = DoorId(2);
const BEDROOM: Vec3 = vec3(14.0, 3.0, 1.0);
const LANDING: Vec3 = vec3(10.0, 3.0, 1.0);
const HALL: Vec3 = vec3(2.0, 0.0, 1.0);
const YARD: Vec3 = vec3(-8.0, 0.0, 1.0);

fn mesh_of(polygons: &[[Vec3; 4]]) -> Arc<NavMesh> {
    let mut soup = Soup::default();
    polygons.iter().for_each(|polygon| soup.add(0, polygon));
    soup.raise(FLOAT);
    soup.build(0.0).unwrap().into()
}

/// A room from one x to another and from z = 0 to 2.
fn room(id: u64, (from, to): (f32, f32), level: f32, height: f32) -> Room {
    let mut floor = Floor::default();
    let plan = Floor::rectangle(
        vec3(from.midpoint(to), level, 1.0),
        Vec2::new(to - from, 2.0),
    );
    floor.add_tops(&Vec::from_iter(plan.triangles()), height);
    Room::new(RoomId(id), floor)
}

fn strip((from, to): (f32, f32), level: f32) -> [Vec3; 4] {
    rectangle((from, 0.0), (to, 2.0), level)
}

fn door(id: DoorId, x: f32, level: f32) -> Door {
    let doorway = Doorway::new(vec3(x, level, 1.0), Vec3::X);
    Door::new(
        id,
        Doorway {
            width: 2.0,
            ..doorway
        },
    )
}

/// Solid floor from z = 0.7 to 1.3, whose height is given for each x.
struct Profile(fn(f32) -> Option<f32>);

impl Terrain for Profile {
    fn stand(&mut self, point: Vec3, reach: f32) -> Option<Vec3> {
        let level = self.0(point.x).filter(|level| (level - point.y).abs() <= reach)?;
        (0.7..1.3).contains(&point.z).then_some(point.with_y(level))
    }
}

fn surveyed(rooms: Vec<Room>, doors: Vec<Door>, mesh: &Arc<NavMesh>, links: &[Link]) -> RoomGraph {
    let marked = RoomGraph::new(rooms, doors);
    marked.fitted(&Survey::of(&marked, mesh, links, &mut Profile(|_| None)))
}

/// Along x: a yard, a door at 0, a hall, stairs from 4 to 8, a landing, a door at 12 and a bedroom.
fn house(mut rooms: Vec<Room>) -> RoomGraph {
    let mut stairs = strip((4.0, 8.0), 0.0);
    (stairs[1].y, stairs[2].y) = (3.0, 3.0);
    let yard = rectangle((-20.0, -5.0), (-0.3, 7.0), 0.0);
    let mesh = mesh_of(&[
        yard,
        strip((0.3, 4.0), 0.0),
        stairs,
        strip((8.0, 16.0), 3.0),
    ]);
    rooms.push(room(9, (12.0, 16.0), 3.0, 2.6));
    let doors = vec![door(FRONT_DOOR, 0.0, 0.0), door(BEDROOM_DOOR, 12.0, 3.0)];
    surveyed(rooms, doors, &mesh, &[])
}

fn route(graph: &RoomGraph, from: Vec3, to: Vec3) -> Option<Vec<DoorId>> {
    graph.route(
        graph.stop_at(from),
        graph.stop_at(to),
        &Traveller::default(),
    )
}

#[test]
fn every_marking_of_a_stairwell_gives_the_same_routes() {
    let hall = || room(0, (0.0, 4.0), 0.0, 2.6);
    let landing = || room(1, (8.0, 12.0), 3.0, 2.6);
    let markings = [
        ("one tall room", vec![room(0, (0.0, 12.0), 0.0, 5.6)]),
        (
            "the ground floor only",
            vec![room(0, (0.0, 12.0), 0.0, 2.6)],
        ),
        ("the usual height", vec![room(0, (0.0, 12.0), 0.0, 4.0)]),
        (
            "one above the other",
            vec![
                room(0, (0.0, 12.0), 0.0, 2.6),
                room(1, (0.0, 12.0), 3.0, 2.6),
            ],
        ),
        (
            "a room for the stairs",
            vec![hall(), room(2, (4.0, 8.0), 0.0, 5.6), landing()],
        ),
        ("unmarked stairs", vec![hall(), landing()]),
        ("an unmarked landing", vec![hall()]),
        ("an unmarked hall", vec![landing()]),
        (
            "a landing over a cellar",
            vec![hall(), room(3, (8.0, 12.0), 0.0, 4.0)],
        ),
    ];
    for (name, rooms) in markings {
        let graph = house(rooms);
        assert_eq!(
            route(&graph, YARD, BEDROOM),
            Some(vec![FRONT_DOOR, BEDROOM_DOOR]),
            "{name}"
        );
        assert_eq!(
            route(&graph, LANDING, YARD),
            Some(vec![FRONT_DOOR]),
            "{name}"
        );
        assert_eq!(route(&graph, HALL, LANDING), Some(vec![]), "{name}");
        assert_eq!(graph.room_at(YARD), None, "{name}");
        for step in 1..24_u8 {
            let x = f32::from(step) / 2.0;
            let feet = vec3(x, ((x - 4.0) * 0.75).clamp(0.0, 3.0), 1.0);
            let (place, anyone) = (graph.room_at(feet), Traveller::default());
            assert!(
                graph.is_route_open(&[BEDROOM_DOOR], place, Some(RoomId(9)), &anyone),
                "{name} at {x}"
            );
            assert!(place.is_some(), "{name} at {x}");
        }
        let heard = Acoustics::default().trace(Some(&graph), LANDING, HALL, 15.0);
        assert_eq!(heard.map(|path| path.doorway), Some(None), "{name}");
    }
}

#[test]
fn stairs_and_landings_that_the_bake_left_out_get_a_trail() {
    let mesh = mesh_of(&[strip((0.3, 3.5), 0.0), strip((12.6, 16.0), 3.0)]);
    let mut stairs = Profile(stairs);
    let markings = [
        vec![room(0, (0.0, 12.0), 0.0, 5.6)],
        vec![
            room(0, (0.0, 4.0), 0.0, 2.6),
            room(1, (8.0, 12.0), 3.0, 2.6),
        ],
        vec![room(0, (0.0, 4.0), 0.0, 2.6)],
    ];
    for mut rooms in markings {
        rooms.push(room(9, (12.0, 16.0), 3.0, 2.6));
        let marked = RoomGraph::new(rooms, vec![door(BEDROOM_DOOR, 12.0, 3.0)]);
        let graph = marked.fitted(&Survey::of(&marked, &mesh, &[], &mut stairs));
        assert_eq!(route(&graph, HALL, BEDROOM), Some(vec![BEDROOM_DOOR]));
        let on_mesh = |from: Vec3, to: Vec3| vec![from, vec3(to.x.min(3.5), 0.0, to.z)];
        let (entry, halfway) = (graph.doors()[0].entries[1], vec3(6.0, 1.5, 1.0));
        for (from, to) in [(HALL, entry), (halfway, entry), (entry, HALL)] {
            let path = keep_to_rooms(
                &graph,
                &Traveller::default(),
                (from, to),
                on_mesh(from, to),
                on_mesh,
            );
            assert!(path.last().unwrap().distance(to) < 0.2, "{path:?}");
            let mut off_mesh = path.iter().filter(|point| point.x > 4.0);
            assert!(
                off_mesh.all(|&point| stairs.stand(point, 0.2).is_some()),
                "{path:?}"
            );
        }
    }
}

fn stairs(x: f32) -> Option<f32> {
    Some(((x - 4.0) * 0.75).clamp(0.0, 3.0))
}

/// A hall up to x = 4 and a landing from 8 to 12, each with a door to a room at its far end.
fn two_storeys() -> (RoomGraph, Vec<[Vec3; 4]>) {
    let spans = [
        ((-4.0, 0.0), 0.0),
        ((0.0, 4.0), 0.0),
        ((8.0, 12.0), 3.0),
        ((12.0, 16.0), 3.0),
    ];
    let rooms = (0..)
        .zip(spans)
        .map(|(id, (span, level))| room(id, span, level, 2.6));
    let doors = vec![door(FRONT_DOOR, 0.0, 0.0), door(BEDROOM_DOOR, 12.0, 3.0)];
    let ground = spans.map(|((from, to), level)| strip((from + 0.5, to - 0.5), level));
    (RoomGraph::new(rooms.collect(), doors), ground.into())
}

fn landing_is_next_to_hall(graph: &RoomGraph) -> bool {
    graph.neighbours(Some(RoomId(1))).contains(&Some(RoomId(2)))
}

#[test]
fn a_trail_crosses_seams_in_the_floor_but_no_gap() {
    let (marked, ground) = two_storeys();
    let seams = Profile(|x| stairs(x).filter(|_| (x * 10.0 - (x * 10.0).round()).abs() > 0.2));
    let gap = Profile(|x| stairs(x).filter(|_| !(6.0..6.3).contains(&x)));
    for (mut terrain, is_joined) in [(seams, true), (gap, false)] {
        let graph = marked.fitted(&Survey::of(&marked, &mesh_of(&ground), &[], &mut terrain));
        assert_eq!(landing_is_next_to_hall(&graph), is_joined);
    }
}

#[test]
fn a_half_landing_that_the_bake_kept_is_indoors() {
    let (marked, mut ground) = two_storeys();
    ground.push(strip((5.9, 6.1), 1.5));
    let survey = Survey::of(&marked, &mesh_of(&ground), &[], &mut Profile(stairs));
    let graph = marked.fitted(&survey);
    assert!(landing_is_next_to_hall(&graph));
    assert!(graph.room_at(vec3(6.0, 1.5, 1.0)).is_some());
}

#[test]
fn stairs_are_found_though_a_ladder_leads_up_elsewhere() {
    let (marked, ground) = two_storeys();
    let ladder = Link {
        ends: [vec3(-2.0, 0.0, 1.0), BEDROOM],
        one_way: false,
        layers: 1,
    };
    let survey = Survey::of(&marked, &mesh_of(&ground), &[ladder], &mut Profile(stairs));
    assert!(landing_is_next_to_hall(&marked.fitted(&survey)));
}

#[test]
fn a_building_that_the_navmesh_joins_is_not_felt_over() {
    let (marked, _) = two_storeys();
    let mut flight = strip((4.0, 8.0), 0.0);
    (flight[1].y, flight[2].y) = (3.0, 3.0);
    let mesh = mesh_of(&[strip((-4.0, 4.0), 0.0), flight, strip((8.0, 16.0), 3.0)]);
    let ladder = Link {
        ends: [vec3(-2.0, 0.0, 1.0), BEDROOM],
        one_way: false,
        layers: 1,
    };
    let survey = Survey::of(
        &marked,
        &mesh,
        &[ladder],
        &mut Profile(|x| panic!("felt at {x}")),
    );
    assert!(landing_is_next_to_hall(&marked.fitted(&survey)));
}

#[test]
fn the_floor_is_found_in_a_cupboard_that_has_no_navmesh() {
    let rooms = vec![
        room(0, (-4.0, 0.0), 0.0, 2.6),
        room(1, (0.0, 4.0), 0.0, 2.6),
    ];
    let marked = RoomGraph::new(rooms, vec![door(FRONT_DOOR, 0.0, 0.0)]);
    let (hall, beyond_wall) = (strip((-3.5, -0.5), 0.0), strip((2.5, 3.5), 0.0));
    let up_to_wall = || Profile(|x| (x < 1.0).then_some(0.0));
    for (ground, mut terrain, has_floor) in [
        (vec![hall], up_to_wall(), true),
        (vec![hall], Profile(|_| None), false),
        (vec![hall, beyond_wall], up_to_wall(), false),
    ] {
        let graph = marked.fitted(&Survey::of(&marked, &mesh_of(&ground), &[], &mut terrain));
        let entry = graph.doors()[0].entry_in(Some(RoomId(1)));
        assert_eq!(graph.is_on_found_floor(entry), has_floor);
    }
}

#[test]
fn a_tall_room_holds_its_upper_doors_before_there_is_a_navmesh() {
    let graph = RoomGraph::new(
        vec![room(0, (0.0, 12.0), 0.0, 5.6)],
        vec![door(BEDROOM_DOOR, 12.0, 3.0)],
    );
    assert_eq!(graph.doors()[0].back, Some(RoomId(0)));
}

#[test]
fn a_balcony_over_a_room_is_outside() {
    let rooms = vec![room(0, (0.0, 8.0), 0.0, 4.0), room(1, (0.0, 4.0), 3.0, 4.0)];
    let mesh = mesh_of(&[strip((0.0, 8.0), 0.0), strip((0.0, 8.0), 3.0)]);
    let graph = surveyed(rooms, vec![door(FRONT_DOOR, 4.0, 3.0)], &mesh, &[]);
    assert_eq!(
        [3.0, 0.0].map(|y| graph.room_at(vec3(6.0, y, 1.0))),
        [None, Some(RoomId(0))]
    );
}

#[test]
fn a_room_that_pokes_through_its_wall_does_not_open_on_the_next() {
    let rooms = vec![
        room(0, (0.0, 4.7), 0.0, 3.0),
        room(1, (4.7, 12.0), 0.0, 3.0),
    ];
    let mesh = mesh_of(&[strip((0.0, 3.7), 0.0), strip((4.3, 12.0), 0.0)]);
    let graph = surveyed(rooms, Vec::new(), &mesh, &[]);
    assert_eq!(route(&graph, HALL, vec3(9.0, 0.0, 1.0)), None);
    assert_eq!(graph.room_at(vec3(4.5, 0.0, 1.0)), Some(RoomId(1)));
}

#[test]
fn a_link_joins_rooms_the_way_that_it_leads() {
    let mesh = mesh_of(&[strip((0.0, 7.0), 0.0), strip((8.0, 12.0), 3.0)]);
    let rooms = vec![
        room(0, (0.0, 8.0), 0.0, 2.6),
        room(1, (8.0, 12.0), 3.0, 2.6),
    ];
    for one_way in [false, true] {
        let ends = [vec3(8.5, 3.0, 1.0), vec3(6.5, 0.0, 1.0)];
        let graph = surveyed(
            rooms.clone(),
            Vec::new(),
            &mesh,
            &[Link {
                ends,
                one_way,
                layers: 2,
            }],
        );
        assert_eq!(route(&graph, LANDING, HALL), Some(vec![]));
        assert_eq!(route(&graph, HALL, LANDING).is_none(), one_way);
        let (from, to) = (graph.stop_at(LANDING), graph.stop_at(HALL));
        let no_climber = Traveller {
            lacks_layers: 2,
            ..Traveller::default()
        };
        assert_eq!(graph.route(from, to, &no_climber), None);
        assert_eq!(graph.stop_on_link(vec3(7.9, 3.5, 1.0)).place, from.place);
    }
}

#[test]
fn a_path_stops_at_the_open_border_of_a_safe_room() {
    let mut rooms = vec![
        room(0, (0.0, 6.0), 0.0, 3.0),
        room(1, (6.0, 12.0), 0.0, 3.0),
    ];
    rooms[1].safe = true;
    let graph = surveyed(rooms, Vec::new(), &mesh_of(&[strip((0.0, 12.0), 0.0)]), &[]);
    let (inside, agent) = (vec3(9.0, 0.0, 1.0), Traveller::default());
    assert_eq!(route(&graph, HALL, inside), None);
    let straight = |from, to| vec![from, to];
    let path = keep_to_rooms(
        &graph,
        &agent,
        (HALL, inside),
        straight(HALL, inside),
        straight,
    );
    assert!((5.2..5.7).contains(&path.last().unwrap().x), "{path:?}");
    let way_out = graph.way_out(graph.stop_at(inside), &agent).unwrap();
    assert!(way_out.x < 5.4);
}

#[test]
fn a_walk_to_or_from_a_doorway_keeps_to_its_side() {
    let graph = house(vec![room(0, (0.0, 12.0), 0.0, 5.6)]);
    let (inside, beyond) = (BEDROOM.with_x(12.05), BEDROOM.with_x(11.4));
    let mend =
        |ends, path| keep_to_rooms(&graph, &Traveller::default(), ends, path, |a, b| vec![a, b]);
    assert_eq!(
        mend((BEDROOM, inside), vec![BEDROOM, beyond]),
        [BEDROOM, inside]
    );
    assert_eq!(
        mend((inside, BEDROOM), vec![beyond, BEDROOM]),
        [inside, BEDROOM]
    );
}

#[test]
fn a_small_room_in_a_wide_field_is_found() {
    let mesh = mesh_of(&[rectangle((-200.0, -150.0), (200.0, 250.0), 0.0)]);
    let graph = surveyed(
        vec![room(0, (31.0, 33.0), 0.0, 3.0)],
        Vec::new(),
        &mesh,
        &[],
    );
    assert_eq!(route(&graph, YARD, vec3(32.0, 0.0, 1.0)), Some(vec![]));
    assert_eq!(graph.room_at(vec3(34.0, 0.0, 1.0)), None);
}

#[test]
fn entry_points_fit_the_floor_and_a_sealed_door_is_bridged() {
    let doorway = door(FRONT_DOOR, 0.0, 0.0).doorway;
    let open = Doorsteps::of(&doorway, &mesh_of(&[strip((-5.0, 1.02), 0.0)]));
    assert!(
        (open.entries[0].x - 0.75).abs() < 0.01 && open.entries[1].x == -1.2,
        "{open:?}"
    );
    assert_eq!(open.bridge, None);
    let sealed = Doorsteps::of(
        &doorway,
        &mesh_of(&[strip((-5.0, -0.7), 0.0), strip((0.7, 5.0), 0.0)]),
    );
    let [front, back] = sealed.bridge.unwrap();
    assert!((0.7..0.9).contains(&front.x) && (0.7..0.9).contains(&-back.x) && front.z == 1.0);
}

#[test]
fn a_building_is_carried_whole_and_keeps_its_revision() {
    let graph = Arc::new(house(vec![
        room(0, (0.0, 4.0), 0.0, 2.6),
        room(1, (8.0, 12.0), 3.0, 2.6),
    ]));
    let motion =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), vec3(50.0, 9.0, -7.0));
    let moved = Arc::new(graph.carried(Affine3A::from_translation(Vec3::X))).carried(motion);
    assert_eq!(
        (moved.revision(), moved.placement()),
        (graph.revision(), motion)
    );
    for point in [YARD, HALL, vec3(5.0, 0.75, 1.0), LANDING, BEDROOM] {
        assert_eq!(
            moved.room_at(motion.transform_point3(point)),
            graph.room_at(point)
        );
    }
    let entry = motion.transform_point3(graph.doors()[1].entries[0]);
    assert!(moved.doors()[1].entries[0].distance(entry) < 1e-4);
}

#[test]
fn a_point_just_under_a_ceiling_is_in_the_room_below() {
    let rooms = vec![room(0, (0.0, 8.0), 0.0, 4.0), room(1, (0.0, 8.0), 2.8, 4.0)];
    let graph = RoomGraph::new(rooms, vec![door(FRONT_DOOR, 8.0, 2.8)]);
    for x in [4.0, 7.8] {
        let rooms = [2.55, 2.75].map(|y| graph.room_at(vec3(x, y, 1.0)));
        assert_eq!(rooms, [Some(RoomId(0)), Some(RoomId(1))]);
    }
}

#[test]
fn newcomers_stand_apart_and_only_where_they_could_walk() {
    let mesh = mesh_of(&[strip((0.0, 18.0), 0.0)]);
    let mut rooms =
        Vec::from([0, 1, 2].map(|id| room(id, (id as f32 * 6.0, id as f32 * 6.0 + 6.0), 0.0, 3.0)));
    let mut doors = vec![door(FRONT_DOOR, 6.0, 0.0), door(BEDROOM_DOOR, 12.0, 0.0)];
    (rooms[0].safe, doors[1].locked) = (true, true);
    let (graph, agent) = (RoomGraph::new(rooms, doors), Traveller::default());
    let centre = mesh.nearest(vec3(9.0, 0.0, 1.0), 1.0).unwrap();
    let spawner = Spawner::new(&mesh, centre, Some((&graph, &agent)));
    let mut random = Random::new(3);
    let mut placed = Vec::new();
    while let Some(feet) = spawner.find(Bulk::person(Vec3::ZERO), &placed, 0.0, &mut random) {
        assert_eq!(graph.room_at(feet), Some(RoomId(1)));
        assert!(
            placed
                .iter()
                .all(|other: &Bulk| other.feet.distance(feet) > 0.8)
        );
        placed.push(Bulk::person(feet));
    }
    assert!(placed.len() >= 8, "{}", placed.len());
}
