//! What the debugger says of the ready-made way to travel.

use std::sync::Arc;

use glam::Vec3;
use prowl_nodes::parts::{Body, Building, DoorUse};
use prowl_nodes::testing::program;
use prowl_tree::blackboard::{Board, Key, NodeRef, Value, View};
use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::runtime::{Instance, Status, Surroundings, Time};
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::rooms::fixtures::grid;
use prowl_world::rooms::{DoorId, RoomGraph, Traveller, Turn};

use super::Recorder;

/// A body that walks a metre a step, in two rooms that meet at x = 3.
#[derive(Default)]
struct Walker {
    graph: Option<Arc<RoomGraph>>,
    position: Vec3,
    goal: Vec3,
    progress: Progress,
    /// A walk fails once it is this far along x.
    stops_at: Option<f32>,
    is_cut_off: bool,
}

impl Host for Walker {
    fn position_of(&mut self, _: NodeRef) -> Option<Vec3> {
        Some(Vec3::X * 3.0)
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Body, Building);
    }
}

impl Body for Walker {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn forward(&self) -> Vec3 {
        Vec3::X
    }

    fn move_to(&mut self, order: Order) {
        if let Goal::Point(point) = order.goal {
            (self.goal, self.progress) = (point, Progress::Moving);
        }
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn stop(&mut self) {
        self.progress = Progress::Idle;
    }

    fn face(&mut self, _: Vec3) -> bool {
        true
    }

    fn can_reach(&self, _: Goal, _: Vec3, _: f32) -> bool {
        !self.is_cut_off
    }
}

impl Building for Walker {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        self.graph.clone()
    }

    fn traveller(&self) -> Traveller {
        Traveller::default()
    }

    fn ask_turn(&mut self, _: DoorId) -> Turn {
        Turn::default()
    }

    fn use_door(&mut self, _: DoorId, _: DoorUse) {}
}

fn in_rooms(is_locked: bool, is_safe: bool) -> Walker {
    let (mut rooms, doors) = grid(2, 1);
    rooms[1].safe = is_safe;
    let mut graph = RoomGraph::new(rooms, doors);
    graph.set_door_state(DoorId(1), 0.0, is_locked);
    Walker {
        graph: Some(Arc::new(graph)),
        ..Walker::default()
    }
}

/// The switches of an errand to each of `goals` in turn, a step apart, and then how it ended.
fn switches(mut walker: Walker, goals: &[f32]) -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/prowl/trees");
    let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let names = [
        "travel.bt.ron",
        "go_through_door.bt.ron",
        "bang_on_door.bt.ron",
    ];
    let files = names.map(|name| (name, read(name)));
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    let errand = r#"Tree(root: Sequence(children: [Subtree(tree: "travel.bt.ron")]))"#;
    let program = program(errand, &files);
    let view = View::attach(&Board::new(), program.layout(), None);
    let (instance, mut recorder) = (Instance::new(program, 1), Recorder::new(Value::to_string));
    for step in 0..40 {
        let goal = Vec3::X * goals[step.min(goals.len() - 1)];
        let key = Key::new("destination");
        view.board().set(&key, goal.into()).unwrap();
        let time = Time {
            now: step as f64 + 1.0,
            delta: 1.0,
        };
        let surroundings = Surroundings::new(&*view, &mut walker, time);
        if instance.tick(surroundings.observed_by(&mut recorder)) != Status::Running {
            break;
        }
        if walker.progress == Progress::Moving {
            walker.position = walker.position.move_towards(walker.goal, 1.0);
            if walker.stops_at.is_some_and(|x| walker.position.x >= x) {
                walker.progress = Progress::Failed;
            } else if walker.position == walker.goal {
                walker.progress = Progress::Arrived;
            }
        }
    }
    let all = recorder.timeline().switches().iter();
    let ending = recorder.timeline().head().explain(1);
    all.map(|(.., switch)| switch.to_string())
        .chain([ending])
        .collect()
}

#[track_caller]
fn assert_told(switches: &[String], start: &str) {
    let is_it = |switch: &String| switch.starts_with(start);
    assert!(switches.iter().any(is_it), "{switches:#?}");
}

#[test]
fn a_failed_journey_says_that_there_was_no_way_or_where_it_stuck() {
    let stopping = |is_cut_off| Walker {
        stops_at: Some(2.0),
        is_cut_off,
        ..Walker::default()
    };
    let failed = "Subtree travel failed: ";
    let stuck = format!("{failed}got stuck at (2, 0, 0) on the way to (9, 0, 0)");
    assert_told(&switches(stopping(false), &[9.0]), &stuck);
    let cut_off = format!("{failed}there is no way from (2, 0, 0) to (9, 0, 0)");
    assert_told(&switches(stopping(true), &[9.0]), &cut_off);
    let barred = format!("{failed}the door is locked or barred");
    assert_told(&switches(in_rooms(false, true), &[6.0]), &barred);
    assert_told(
        &switches(in_rooms(true, false), &[6.0]),
        "It failed at 0:01.00: there is no way from (0, 0, 0) to (6, 0, 0)",
    );
}

#[test]
fn an_abort_says_what_is_so_now() {
    let told = switches(in_rooms(true, false), &[2.5, 6.0]);
    let cause = "Walk there was aborted: the target is in another room (destination is (6, 0, 0))";
    assert_told(&told, cause);
}
