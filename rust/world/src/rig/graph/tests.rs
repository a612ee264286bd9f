use super::*;
use crate::rig::{Gait, Paces};

const OWN_NAMES: [&str; 3] = ["idle", "walk", "run"];
const MEASURED: Paces = Paces {
    walk: Some(1.0),
    run: Some(3.0),
};

/// A part with its name and inputs.
struct Sketch(&'static str, Kind, Vec<Sketch>);

fn clip(animation: &str, seconds: f64, loops: bool) -> Sketch {
    let kind = Kind::Clip {
        animation: animation.into(),
        seconds,
        loops,
    };
    Sketch("", kind, Vec::new())
}

fn cycle(animation: &str) -> Sketch {
    clip(animation, 1.0, true)
}

fn line(name: &'static str, points: &[(f32, &str)]) -> Sketch {
    let kind = Kind::Blend {
        parameter: "blend_position",
        points: points.iter().map(|point| Vec2::X * point.0).collect(),
    };
    Sketch(name, kind, points.iter().map(|p| cycle(p.1)).collect())
}

fn pair(name: &'static str, first: Sketch, second: Sketch) -> Sketch {
    let kind = Kind::Blend {
        parameter: "blend_amount",
        points: vec![Vec2::ZERO, Vec2::X],
    };
    Sketch(name, kind, vec![first, second])
}

fn machine(name: &'static str, opening: &[usize], states: Vec<Sketch>) -> Sketch {
    let kind = Kind::Machine {
        opening: opening.into(),
        starts_itself: false,
        is_grouped: false,
    };
    Sketch(name, kind, states)
}

fn graph_of(root: Sketch) -> Graph {
    fn add(graph: &mut Graph, Sketch(name, kind, inputs): Sketch, feeds: Option<Step>) {
        let (path, slot, name) = (graph.parts.len().to_string(), String::new(), name.into());
        let part = graph.add(
            Part {
                path,
                slot,
                name,
                kind,
            },
            feeds,
        );
        for (input, sketch) in inputs.into_iter().enumerate() {
            add(graph, sketch, Some(Step { part, input }));
        }
    }
    let mut graph = Graph::default();
    add(&mut graph, root, None);
    graph
}

fn positions(graph: &Graph, paces: Paces, speed: f32) -> Vec<f32> {
    let gaits = graph.gaits(OWN_NAMES);
    let pacing = graph.pacing(gaits, graph.paces(gaits, paces, 1.0), Gait::Walk, speed);
    pacing.blends.iter().map(|blend| blend.1.x).collect()
}

#[test]
fn blends_named_after_gaits_are_looked_into() {
    let moving = pair("speed", cycle("walk"), cycle("run"));
    let ground = pair("run", cycle("idle"), moving);
    let scaled = Sketch("scale", Kind::TimeScale, vec![ground]);
    let graph = graph_of(pair("state", scaled, cycle("fall")));
    let gaits = graph.gaits(OWN_NAMES);
    assert_eq!(gaits, [Some(3), Some(5), Some(6)]);
    assert_eq!(positions(&graph, MEASURED, 0.5), [0.5, 0.0]);
    assert_eq!(positions(&graph, MEASURED, 2.0), [1.0, 0.5]);
    let scale = |speed| graph.pacing(gaits, MEASURED, Gait::Run, speed).scale;
    assert_eq!([scale(2.5), scale(6.0)], [Some((1, 1.0)), Some((1, 2.0))]);
}

#[test]
fn a_line_of_loops_is_idle_walk_and_run_whatever_their_names() {
    let graph = graph_of(line("", &[(6.0, "c"), (0.0, "a"), (2.0, "b"), (-2.0, "d")]));
    assert_eq!(graph.gaits(OWN_NAMES), [Some(2), Some(3), Some(1)]);
    assert_eq!(graph.gaits(["idle", "", "jig"]), [Some(2), None, None]);
    let unknown = Paces {
        walk: Some(0.0),
        run: Some(0.0),
    };
    assert_eq!(positions(&graph, unknown, 4.0), [4.0], "laid out in speeds");
    assert_eq!(
        positions(&graph, MEASURED, 3.0),
        [6.0],
        "the feet know better"
    );
}

#[test]
fn no_gait_is_guessed_where_the_shape_leaves_doubt() {
    let lines = [[(0.0, "a"), (1.0, "b")], [(0.0, "c"), (1.0, "d")]].map(|row| line("", &row));
    let graph = graph_of(machine("", &[0], lines.into()));
    assert_eq!(graph.gaits(OWN_NAMES), [None; 3]);
}

#[test]
fn a_blend_of_directions_is_left_to_the_game() {
    let idle = line("Idle", &[(-1.0, "idle_left"), (1.0, "idle_right")]);
    let walk = line("Walk", &[(-1.0, "walk_left"), (1.0, "walk_right")]);
    let graph = graph_of(machine("", &[0], vec![idle, walk]));
    assert_eq!(graph.gaits(OWN_NAMES), [Some(1), Some(4), None]);
    assert!(positions(&graph, MEASURED, 1.0).is_empty());
}

#[test]
fn a_one_shot_is_known_by_its_own_name_and_its_clips() {
    let inputs = vec![cycle("idle"), clip("jab", 0.4, false)];
    let graph = graph_of(Sketch("Hit", Kind::OneShot, inputs));
    assert_eq!([graph.find("hit"), graph.find("jab")], [Some(2); 2]);
    assert!(graph.lies_over(2, 1));
    assert!(graph.shows(2, &|_| Some(1)) && !graph.shows(2, &|_| Some(0)));
}

#[test]
fn a_nested_machine_is_entered_and_lasts_for_its_opening_states() {
    let blows = vec![clip("b", 0.5, false), clip("a", 0.25, false)];
    let states = vec![cycle("idle"), machine("combo", &[1, 0], blows)];
    let graph = graph_of(machine("", &[0], states));
    let combo = graph.find("combo").unwrap();
    assert_eq!(graph.timing(combo, &|_| None), Some((0.75, false)));
    let steps = [(0, 1), (2, 1)].map(|(part, input)| Step { part, input });
    assert_eq!(graph.way_to(combo, &|_| None), steps);
    assert!(!graph.lies_over(combo, 1));
}
