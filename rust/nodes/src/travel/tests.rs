use std::sync::Arc;

use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::rooms::fixtures::grid;
use prowl_world::rooms::{DoorId, RoomGraph, Traveller, Turn};

use crate::parts::{Body, Building, DoorUse, Waypoint};
use crate::testing::{TestAgent, agent_on, program};

const KEYS: &str = r#""goal": Any, "door": Node, "room": Node"#;
const TARGET: NodeRef = NodeRef(9000);
/// The door between rooms 0 and 1, at x = 3.
const DOOR: NodeRef = NodeRef(1);

/// A body that walks a metre a step through anything, among doors that move at once.
#[derive(Clone, Default)]
struct TestHost {
    graph: Option<Arc<RoomGraph>>,
    position: Vec3,
    target: Vec3,
    order: Option<Order>,
    progress: Progress,
    /// A walk that would pass this x fails.
    blocked_at: Option<f32>,
    is_making_way: bool,
    turn: Turn,
    avoiding: Vec<DoorId>,
    uses: Vec<(u64, DoorUse)>,
}

impl TestHost {
    fn with_rooms(columns: u64, rows: u64, safe: Option<usize>) -> Self {
        let (mut rooms, doors) = grid(columns, rows);
        if let Some(room) = safe {
            rooms[room].safe = true;
        }
        Self {
            graph: Some(Arc::new(RoomGraph::new(rooms, doors))),
            ..Self::default()
        }
    }

    fn advance(&mut self) {
        let Some(order) = self.order else { return };
        let goal = if let Goal::Point(point) = order.goal {
            point
        } else {
            self.target
        };
        let next = self.position.move_towards(goal, 1.0);
        if self
            .blocked_at
            .is_some_and(|x| self.position.x < x && next.x >= x)
        {
            (self.order, self.progress) = (None, Progress::Failed);
            return;
        }
        self.position = next;
        if next.distance(goal) <= order.within {
            (self.order, self.progress) = (None, Progress::Arrived);
        }
    }

    fn set_door(&mut self, door: u64, openness: f32, locked: bool) {
        Arc::make_mut(self.graph.as_mut().unwrap()).set_door_state(DoorId(door), openness, locked);
    }

    fn doors_used(&self, action: DoorUse) -> Vec<u64> {
        self.uses
            .iter()
            .filter(|used| used.1 == action)
            .map(|used| used.0)
            .collect()
    }
}

impl Host for TestHost {
    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        let door = self
            .graph
            .as_ref()
            .and_then(|graph| graph.door(DoorId(node.0)));
        Some(door.map_or(self.target, |door| door.doorway.centre))
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        Some(node.0.to_string())
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        path.parse().ok().map(NodeRef)
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Body, Building);
    }
}

impl Body for TestHost {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn forward(&self) -> Vec3 {
        Vec3::X
    }

    fn move_to(&mut self, order: Order) {
        (self.order, self.progress) = (Some(order), Progress::Moving);
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn is_making_way(&self) -> bool {
        self.is_making_way
    }

    fn stop(&mut self) {
        (self.order, self.progress) = (None, Progress::Idle);
    }

    fn face(&mut self, _point: Vec3) -> bool {
        true
    }

    fn waypoints(&self, _route: NodeRef) -> Vec<Waypoint> {
        [0.0, 4.0, 8.0]
            .map(|x| Waypoint {
                position: Vec3::X * x,
                is_stop: true,
            })
            .into()
    }
}

impl Building for TestHost {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        self.graph.clone()
    }

    fn traveller(&self) -> Traveller {
        Traveller {
            avoiding: self.avoiding.clone(),
            ..Traveller::default()
        }
    }

    fn ask_turn(&mut self, _door: DoorId) -> Turn {
        self.turn
    }

    fn use_door(&mut self, door: DoorId, action: DoorUse) {
        match action {
            DoorUse::HoldOpen => self.set_door(door.0, 1.0, false),
            DoorUse::Close => self.set_door(door.0, 0.0, false),
            DoorUse::Avoid => self.avoiding.push(door),
            _ => {}
        }
        self.uses.push((door.0, action));
    }
}

fn travelling(world: TestHost, target: Vec3) -> TestAgent<TestHost> {
    let read = |name| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/prowl/trees");
        std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
    };
    let parts = ["go_through_door.bt.ron", "bang_on_door.bt.ron"].map(|name| (name, read(name)));
    let parts = parts.each_ref().map(|(name, text)| (*name, text.as_str()));
    let mut agent = TestAgent::of(
        program(&read("travel.bt.ron"), &parts),
        TestHost { target, ..world },
    );
    agent.set("destination", TARGET);
    agent
}

/// Steps until the root finishes or `is_done`.
fn run(agent: &mut TestAgent<TestHost>, is_done: impl Fn(&TestHost) -> bool) -> Status {
    for _ in 0..200 {
        agent.step(0.25);
        agent.host.advance();
        if agent.status != Status::Running || is_done(&agent.host) {
            return agent.status;
        }
    }
    panic!("still going at {}", agent.host.position);
}

fn finish(agent: &mut TestAgent<TestHost>) -> Status {
    run(agent, |_| false)
}

#[test]
fn travel_crosses_each_door_and_lets_it_go() {
    let mut agent = travelling(TestHost::with_rooms(4, 1, None), Vec3::X * 19.0);
    assert_eq!(finish(&mut agent), Status::Success);
    assert_eq!(agent.host.doors_used(DoorUse::Crossed), [1, 102, 203]);
    assert_eq!(agent.host.doors_used(DoorUse::LeaveQueue), [1, 102, 203]);
    assert_eq!(
        agent.host.doors_used(DoorUse::LetGo),
        [1, 1, 102, 102, 203, 203]
    );
}

#[test]
fn travel_needs_no_building() {
    assert_eq!(
        finish(&mut travelling(TestHost::default(), Vec3::X * 9.0)),
        Status::Success
    );
    let walled = TestHost {
        blocked_at: Some(4.0),
        ..TestHost::default()
    };
    assert_eq!(
        finish(&mut travelling(walled, Vec3::X * 9.0)),
        Status::Failure
    );
}

#[test]
fn travel_follows_a_target_into_another_room() {
    let mut agent = travelling(TestHost::with_rooms(2, 2, None), Vec3::X * 8.0);
    run(&mut agent, |world| world.position.x > 5.0);
    agent.host.target = Vec3::new(6.0, 0.0, 6.0);
    assert_eq!(finish(&mut agent), Status::Success);
    assert_eq!(agent.host.doors_used(DoorUse::Crossed), [1, 103]);
}

#[test]
fn a_door_locked_on_the_way_gives_a_new_route_or_a_failure() {
    for (rows, status, crossed) in [
        (2, Status::Success, vec![2, 203, 103]),
        (1, Status::Failure, vec![]),
    ] {
        let mut agent = travelling(TestHost::with_rooms(2, rows, None), Vec3::X * 6.0);
        run(&mut agent, |world| world.position.x > 0.0);
        agent.host.set_door(1, 0.0, true);
        assert_eq!(finish(&mut agent), status);
        assert_eq!(agent.host.doors_used(DoorUse::Crossed), crossed);
    }
}

#[test]
fn a_blocked_crossing_backs_out_and_avoids_the_door() {
    let world = TestHost {
        blocked_at: Some(3.0),
        ..TestHost::with_rooms(2, 1, None)
    };
    let mut agent = travelling(world, Vec3::X * 6.0);
    assert_eq!(finish(&mut agent), Status::Failure);
    assert_eq!(agent.host.avoiding, [DoorId(1)]);
    assert!((agent.host.position.x - 1.8).abs() < 0.2);
}

#[test]
fn a_safe_room_is_shut_banged_on_and_given_up() {
    let mut agent = travelling(TestHost::with_rooms(3, 1, Some(2)), Vec3::X * 12.0);
    agent.host.set_door(102, 1.0, false);
    assert_eq!(finish(&mut agent), Status::Failure);
    assert_eq!(agent.host.doors_used(DoorUse::Crossed), [1]);
    assert_eq!(agent.host.doors_used(DoorUse::Close).last(), Some(&102));
    assert_eq!(agent.host.doors_used(DoorUse::Bang), [102; 3]);
}

#[test]
fn whoever_waits_for_a_turn_stands_clear_and_gives_up_in_the_end() {
    let world = TestHost {
        turn: Turn {
            ahead: 1,
            has_moved: false,
        },
        position: Vec3::X * 1.8,
        ..TestHost::with_rooms(2, 1, None)
    };
    let mut agent = travelling(world, Vec3::X * 6.0);
    assert_eq!(finish(&mut agent), Status::Failure);
    assert!(agent.host.position.distance(Vec3::X * 1.8) > 1.2);
    assert_eq!(
        agent.host.uses,
        [(1, DoorUse::Avoid), (1, DoorUse::LeaveQueue)]
    );
}

#[test]
fn a_queue_that_moves_times_nobody_out() {
    let mut agent = travelling(TestHost::with_rooms(2, 1, None), Vec3::X * 6.0);
    for ahead in (1..6).rev() {
        for step in 0..100 {
            agent.host.turn = Turn {
                ahead,
                has_moved: step == 0,
            };
            assert_eq!(run(&mut agent, |_| true), Status::Running);
        }
    }
    agent.host.turn = Turn::default();
    assert_eq!(finish(&mut agent), Status::Success);
    assert_eq!(agent.host.avoiding, []);
}

#[test]
fn whoever_backs_far_away_for_others_gives_up_the_turn_and_queues_again() {
    let mut agent = travelling(TestHost::with_rooms(2, 1, None), Vec3::X * 6.0);
    agent.step(0.25);
    agent.host.advance();
    agent.step(0.25);
    agent.host.is_making_way = true;
    agent.step(0.25);
    assert_eq!(agent.host.uses, [], "a step aside keeps the turn");
    agent.host.position = Vec3::new(-1.9, 0.0, 1.9);
    agent.step(0.25);
    assert_eq!(agent.host.uses, [(1, DoorUse::LeaveQueue)]);
    agent.host.is_making_way = false;
    assert_eq!(finish(&mut agent), Status::Success);
    assert_eq!(agent.host.doors_used(DoorUse::LeaveQueue), [1, 1]);
    assert_eq!(agent.host.avoiding, []);
}

#[test]
fn an_abort_in_mid_crossing_stops_the_body_and_frees_the_door() {
    let mut agent = travelling(TestHost::with_rooms(2, 1, None), Vec3::X * 6.0);
    run(&mut agent, |world| world.position.x > 2.5);
    agent.abort();
    assert_eq!(agent.host.order, None);
    assert!(
        agent
            .host
            .uses
            .ends_with(&[(1, DoorUse::LetGo), (1, DoorUse::LeaveQueue)])
    );
}

#[test]
fn travel_goes_on_from_a_save_made_at_any_step() {
    let start = || travelling(TestHost::with_rooms(3, 1, None), Vec3::X * 13.0);
    let mut original = start();
    while run(&mut original, |_| true) == Status::Running {
        let world = TestHost {
            order: None,
            progress: Progress::Idle,
            ..original.host.clone()
        };
        let mut loaded = original.reloaded(world);
        assert_eq!(finish(&mut loaded), Status::Success);
        assert_eq!(loaded.host.doors_used(DoorUse::Crossed), [1, 102]);
    }
}

#[test]
fn move_to_takes_up_a_changed_key() {
    let mut agent = agent_on(KEYS, r#"MoveTo(target: Var("goal"))"#, TestHost::default());
    agent.set("goal", Vec3::X * 9.0);
    run(&mut agent, |world| world.position.x > 2.0);
    agent.set("goal", Vec3::Z * 4.0);
    assert_eq!(finish(&mut agent), Status::Success);
    assert!(agent.host.position.distance(Vec3::Z * 4.0) <= 0.5);
}

#[test]
fn conditions_read_the_building() {
    let holds = |condition: &str, goal: Value, locked| {
        let mut world = TestHost {
            position: Vec3::X * 2.7,
            ..TestHost::with_rooms(2, 1, None)
        };
        world.set_door(1, 0.0, locked);
        let mut agent = agent_on(KEYS, condition, world);
        agent.set("goal", goal).set("door", DOOR);
        finish(&mut agent) == Status::Success
    };
    let near = || Value::from(Vec3::X * 2.0);
    let beyond = || Value::from(Vec3::X * 3.3);
    let own_room = || Value::from(NodeRef(0));
    for condition in [
        r#"IsAt(target: Var("goal"), within: 1)"#,
        r#"InSameRoom(target: Var("goal"))"#,
    ] {
        assert_eq!(
            [near(), own_room(), beyond()].map(|goal| holds(condition, goal, false)),
            [true, true, false]
        );
    }
    for condition in [
        r#"CanReach(target: Var("goal"))"#,
        r#"CanUseDoor(door: Var("door"))"#,
    ] {
        assert_eq!(
            [false, true].map(|locked| holds(condition, beyond(), locked)),
            [true, false]
        );
    }
}

#[test]
fn a_random_room_is_near_reachable_and_elsewhere() {
    let world = TestHost::with_rooms(3, 2, Some(2));
    let mut agent = agent_on(
        KEYS,
        r#"PickRandomRoom(into: "room", near: Var("goal"))"#,
        world,
    );
    agent.set("goal", Vec3::X * 6.0);
    let mut picked = std::collections::BTreeSet::new();
    for _ in 0..40 {
        agent.step(1.0);
        let Value::Node(room) = agent.get("room") else {
            panic!("no room")
        };
        picked.insert(room.0);
    }
    assert_eq!(Vec::from_iter(picked), [1, 4]);
}

fn patrolling(options: &str, world: TestHost) -> TestAgent<TestHost> {
    let root = format!(r#"Patrol(route: Var("room"), waypoint: "goal", {options})"#);
    let mut agent = agent_on(
        KEYS,
        &root,
        TestHost {
            position: Vec3::X * 3.0,
            ..world
        },
    );
    agent.set("room", TARGET);
    agent
}

/// The x of the next `count` waypoints that a patrol heads for.
fn headings(agent: &mut TestAgent<TestHost>, count: usize) -> Vec<f32> {
    let mut seen = Vec::new();
    while seen.len() < count {
        assert_eq!(run(agent, |_| true), Status::Running);
        seen.extend(agent.get("goal").as_point().map(|point| point.x));
        seen.dedup();
    }
    seen
}

#[test]
fn a_patrol_starts_at_the_nearest_waypoint_and_loops_or_turns_back() {
    let child = r#"circuit: BackAndForth, child: MoveTo(target: Var("goal"))"#;
    for (options, expected) in [("", [4.0, 8.0, 0.0, 4.0]), (child, [4.0, 8.0, 4.0, 0.0])] {
        assert_eq!(
            headings(&mut patrolling(options, TestHost::default()), 4),
            expected
        );
    }
}

#[test]
fn a_patrol_resumes_after_an_interruption_and_after_a_load() {
    let mut agent = patrolling("pause: 1", TestHost::default());
    headings(&mut agent, 2);
    agent.abort();
    agent.host.position = Vec3::ZERO;
    assert_eq!(headings(&mut agent, 1), [8.0]);
    assert_eq!(
        headings(&mut agent.reloaded(TestHost::default()), 2),
        [8.0, 0.0]
    );
}

#[test]
fn a_patrol_skips_what_it_cannot_reach_and_fails_if_that_is_everything() {
    let walled = TestHost {
        blocked_at: Some(6.0),
        ..TestHost::default()
    };
    assert_eq!(
        headings(&mut patrolling("", walled), 4),
        [4.0, 8.0, 0.0, 4.0]
    );
    assert_eq!(
        finish(&mut patrolling("child: Fail()", TestHost::default())),
        Status::Failure
    );
}

#[test]
fn the_way_out_of_safe_rooms_is_the_nearest_that_is_not_locked() {
    let way_out = |x: f32, locked: &[u64]| {
        let (mut rooms, doors) = grid(4, 1);
        (rooms[1].safe, rooms[2].safe) = (true, true);
        let mut world = TestHost {
            graph: Some(Arc::new(RoomGraph::new(rooms, doors))),
            position: Vec3::X * x,
            ..TestHost::default()
        };
        for &door in locked {
            world.set_door(door, 0.0, true);
        }
        let tree = r#"Tree(blackboard: {"out": Vector3}, root: Sequence(children: [IsTrespassing(), FindWayOut(into: "out")]))"#;
        let mut agent = TestAgent::of(program(tree, &[]), world);
        agent.step(0.25);
        agent.get("out").as_point().map(|out| out.x.round())
    };
    assert_eq!(way_out(6.0, &[]), Some(2.0));
    assert_eq!(way_out(6.0, &[1]), Some(16.0));
    assert_eq!(way_out(6.0, &[1, 203]), None);
    assert_eq!(way_out(0.0, &[]), None);
}
