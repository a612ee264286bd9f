use std::cell::Cell;
use std::sync::Arc;

use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::prelude::*;
use prowl_tree::runtime::Site;
use prowl_world::query::Candidate;
use prowl_world::rooms::{RoomGraph, fixtures};

use crate::parts::{Building, Scouting};
use crate::testing::{TestAgent, agent_on, problems};

const AGENT: NodeRef = NodeRef(1000);
const KEYS: &str =
    r#""spot": Vector3, "point": Vector3, "item": Node, "list": Array, "threat": Any"#;

/// The agent is at the origin, and any other node so many metres along x as its number. Points with a z
/// of 2 or more are out of sight, and in the dark.
#[derive(Default)]
struct Level {
    graph: Option<Arc<RoomGraph>>,
    rays: Cell<usize>,
    reserved: Vec<(Vec3, f32)>,
    noted: Vec<Candidate>,
}

impl Host for Level {
    fn agent(&mut self) -> Option<NodeRef> {
        Some(AGENT)
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        Some(Vec3::X * (node.0 % AGENT.0) as f32)
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Building, Scouting);
    }
}

impl Building for Level {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        self.graph.clone()
    }
}

impl Scouting for Level {
    fn is_line_clear(&self, _from: Vec3, to: Vec3, _: Option<u32>, _: Option<NodeRef>) -> bool {
        self.rays.set(self.rays.get() + 1);
        to.z < 1.9
    }

    fn overlaps(&self, centre: Vec3, radius: f32, _layers: u32) -> bool {
        centre.x + radius > 2.0
    }

    fn light_at(&self, point: Vec3) -> f32 {
        f32::from(point.z < 1.9)
    }

    fn forward_of(&self, _node: NodeRef) -> Option<Vec3> {
        Some(Vec3::Z)
    }

    fn reserved_positions(&self) -> Vec<(Vec3, f32)> {
        self.reserved.clone()
    }

    fn reserve_position(&mut self, _key: Site, reserved: Option<(Vec3, f32)>) {
        self.reserved = Vec::from_iter(reserved);
    }

    fn note_query(&mut self, candidates: &[Candidate], _picked: Option<usize>) {
        self.noted = candidates.to_vec();
    }
}

fn query(fields: &str, steps: &str) -> TestAgent<Level> {
    let root =
        format!(r#"FindPosition(into: "spot", to_go_to: false, {fields} children: [{steps}])"#);
    let mut agent = agent_on(KEYS, &root, Level::default());
    agent.set("threat", NodeRef(9));
    agent
}

fn finish(agent: &mut TestAgent<Level>) -> Option<Vec3> {
    for _ in 0..1000 {
        agent.step(0.1);
        if agent.status != Status::Running {
            return agent
                .get("spot")
                .as_point()
                .filter(|_| agent.status == Status::Success);
        }
    }
    panic!("the query never ended");
}

const GRID: &str = "GridPoints(radius: 4, spacing: 1)";
const COVER: &str = r#"GridPoints(radius: 4, spacing: 1), BySight(from: Var("threat"), width: 0), ByDistance(prefer: Low)"#;

#[test]
fn each_step_picks_what_it_says() {
    let cases = [
        (r#"ByDistance(to: Var("threat"), prefer: Low)"#, (4.0, 0.0)),
        (
            r#"ByDistance(to: Var("threat"), min: 10.9, prefer: Low, curve: 2), ByDistance(max: 2)"#,
            (-2.0, 0.0),
        ),
        (
            r#"BySight(from: Var("threat"), width: 0), ByDistance(prefer: Low)"#,
            (0.0, 2.0),
        ),
        (
            r#"BySight(from: Var("threat")), ByDistance(prefer: Low)"#,
            (0.0, 3.0),
        ),
        (
            r#"BySight(width: 0, required: false, weight: 0.4), ByDistance(prefer: Low)"#,
            (0.0, 0.0),
        ),
        (r#"ByLight(max: 0.5), ByDistance(prefer: Low)"#, (0.0, 2.0)),
        (
            r#"ByOverlap(want: Touching), ByDistance(prefer: Low)"#,
            (2.0, 0.0),
        ),
        (
            r#"ByAngle(at: Var("threat"), prefer: Low), ByDistance(max: 1)"#,
            (0.0, 1.0),
        ),
        (
            r#"ByAngle(towards: Var("threat"), min: 179), ByDistance(ideal: 3)"#,
            (-3.0, 0.0),
        ),
        (
            r#"ByValue(point: "point", value: "point.z", prefer: Low, child: Check(when: "point.x > 3"))"#,
            (4.0, 0.0),
        ),
    ];
    for (steps, (x, z)) in cases {
        let found = finish(&mut query("", &format!("{GRID}, {steps}")));
        assert_eq!(found, Some(Vec3::new(x, 0.0, z)), "{steps}");
    }
}

#[test]
fn it_keeps_to_its_work_on_each_tick_and_a_load_goes_on_from_there() {
    let mut agent = query("work: 10,", COVER);
    agent.seconds(2);
    assert_eq!((agent.host.rays.get(), agent.status), (20, Status::Running));
    let mut loaded = agent.reloaded(Level::default());
    loaded.set("threat", NodeRef(9));
    assert_eq!(finish(&mut loaded), Some(Vec3::Z * 2.0));
    assert_eq!(loaded.host.rays.get(), 49 - 20);
    assert_eq!(
        loaded
            .host
            .noted
            .iter()
            .filter(|one| !one.is_dropped)
            .count(),
        13
    );
}

#[test]
fn nodes_are_ranked_and_several_subjects_are_combined() {
    let steps = r#"ListedPoints(list: Var("threat")), ByDistance(to: [Vector3(0, 0, 0), Vector3(10, 0, 0)], combine: Most, max: 8.5, prefer: Low)"#;
    let mut agent = query(r#"node: "item", all: "list","#, steps);
    let nodes = |ids: &[u64]| Value::Array(ids.iter().map(|&id| NodeRef(id).into()).collect());
    agent.set("threat", nodes(&[2, 9, 5, 7]));
    assert_eq!(finish(&mut agent), Some(Vec3::X * 5.0));
    assert_eq!(
        [agent.get("item"), agent.get("list")],
        [NodeRef(5).into(), nodes(&[5, 7, 2])]
    );
}

#[test]
fn a_selector_falls_back_on_other_points_and_a_child_may_take_its_time() {
    let near = format!("Sequence(children: [{GRID}, ByDistance(min: 5)])");
    let slow = "ByValue(child: Wait(seconds: 0.2))";
    let steps = format!("Selector(children: [{near}, RingPoints(radius: 6, spacing: 9)]), {slow}");
    let found = finish(&mut query("", &steps));
    assert!(
        found.is_some_and(|spot| (spot.length() - 6.0).abs() < 1e-4),
        "{found:?}"
    );
}

#[test]
fn among_the_best_it_picks_at_random() {
    let mut agent = query(
        "among_best: 0.26,",
        &format!("{GRID}, ByDistance(prefer: Low)"),
    );
    let mut picks =
        Vec::from_iter((0..100).map(|_| finish(&mut agent).unwrap().as_ivec3().to_array()));
    picks.sort_unstable();
    picks.dedup();
    assert_eq!(
        picks,
        [[-1, 0, 0], [0, 0, -1], [0, 0, 0], [0, 0, 1], [1, 0, 0]]
    );
}

#[test]
fn points_by_doors_are_in_the_room_and_stand_for_their_doors() {
    let mut agent = query(r#"node: "item","#, r#"DoorPoints(), ByDoors(max: 0)"#);
    let (rooms, doors) = fixtures::grid(2, 1);
    let door = NodeRef(doors[0].id.0);
    agent.host.graph = Some(Arc::new(RoomGraph::new(rooms, doors)));
    let spot = finish(&mut agent).unwrap();
    assert!((1.0..3.0).contains(&spot.x) && spot.z.abs() > 1.0, "{spot}");
    assert_eq!(
        (agent.get("item"), agent.host.noted.len()),
        (door.into(), 6)
    );
}

#[test]
fn it_fails_with_no_point_left_an_unset_key_or_too_many_points() {
    for steps in [
        "GridPoints(), ByHeight(min: 1)",
        r#"GridPoints(around: Var("item"))"#,
        "GridPoints(radius: 1e9, spacing: 0.01)",
        "RingPoints(radius: 1e30, inner_radius: 0)",
    ] {
        assert_eq!(finish(&mut query("", steps)), None, "{steps}");
    }
}

#[test]
fn a_position_is_reserved_while_the_child_runs_and_again_after_a_load() {
    let mut agent = agent_on(
        KEYS,
        r#"ReservePosition(position: Var("spot"), child: Idle())"#,
        Level::default(),
    );
    agent.set("spot", Vec3::X).step(1.0);
    agent.set("spot", Vec3::Z).step(1.0);
    assert_eq!(
        agent.reloaded(Level::default()).host.reserved,
        [(Vec3::Z, 1.2)]
    );
    agent.abort();
    assert_eq!(agent.host.reserved, []);
}

#[test]
fn a_step_that_could_do_nothing_is_named() {
    let under = |step| {
        problems(
            KEYS,
            &format!(r#"FindPosition(into: "spot", children: [GridPoints(), {step}])"#),
        )
    };
    assert_eq!(
        problems("", "GridPoints()"),
        ["`GridPoints` needs `FindPosition` above it; put it among the `children` of one"]
    );
    assert_eq!(
        under("ByDistance()"),
        ["to do anything, `ByDistance` needs `min`, `max`, `prefer` or `ideal`"]
    );
    assert_eq!(
        under("ByWalk(weight: 2)"),
        ["`weight` does nothing without `prefer` or `ideal`; add one"]
    );
    assert_eq!(
        under("ByWalk(prefer: Low, ideal: 2)"),
        ["give `prefer` or `ideal`, not both"]
    );
}
