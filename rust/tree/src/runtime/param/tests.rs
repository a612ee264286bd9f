//! Metres and pixels, between a tree's file and its nodes.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::host::Host;
use crate::parts::Request;
use crate::prelude::*;
use crate::runtime::{Program, Trees};
use crate::testing::{TestAgent, compile_for, messages_of, program_of};

node! {
    /// Writes what it reads.
    Probe: Action, label "Probe" {
        /// A length.
        within: Param<f32> => default("0.5").unit("m"),
        /// A position.
        at: Param<Vec3> => default("Vector2(64, 32)"),
        /// Gets the length.
        length: KeyOf<f64> => default("\"length\""),
        /// Gets the point a metre to the right of the position.
        beside: Option<KeyOf<Vec3>>,
        kept: Scratch,
    }
}

impl Behaviour for Probe {
    fn tick(&self, cx: &mut Tick) -> Status {
        let (within, at) = (cx.read(&self.within).unwrap(), cx.read(&self.at).unwrap());
        cx.keep(self.kept, at + Vec3::X);
        let beside = cx.kept::<Vec3>(self.kept).unwrap();
        self.beside.map(|key| cx.write(key, beside));
        cx.write(self.length, within)
    }
}

const PART: &str = r#"Tree(units: Metres, blackboard: {"within": Float(3), "length": Float, "twice": Float},
    root: Sequence(children: [Probe(within: Var("within")), Set(key: "twice", to: "2 * metres(within)")]))"#;

fn compiled(text: &str) -> crate::compile::Compiled {
    let mut registry = crate::basic_registry();
    registry.add::<Probe>();
    compile_for(&registry, text, &[("part", PART)])
}

/// Its agent is 3 m from the origin.
struct Level(Option<f32>);

impl Host for Level {
    fn pixels_per_metre(&mut self) -> Option<f32> {
        self.0
    }

    fn agent(&mut self) -> Option<NodeRef> {
        Some(NodeRef(1))
    }

    fn position_of(&mut self, _: NodeRef) -> Option<Vec3> {
        Some(Vec3::X * 3.0)
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        crate::offer!(request, self => Trees);
    }
}

impl Trees for Level {
    fn load_tree(&mut self, _: &Value, _: &str) -> Result<Arc<Program>, String> {
        Ok(program_of(compiled(PART)))
    }
}

fn run(scale: Option<f32>, units: &str, keys: &str, root: &str) -> TestAgent<Level> {
    let text = format!(r#"Tree({units} blackboard: {{"length": Float, {keys}}}, root: {root})"#);
    let mut agent = TestAgent::of(program_of(compiled(&text)), Level(scale));
    agent.step(0.1);
    agent
}

#[test]
fn a_length_is_in_the_units_of_the_file_that_gives_it() {
    let (within, chosen) = (r#""within": Float(64)"#, r#""tree": String("part")"#);
    let both = format!("{within}, {chosen}");
    for (keys, root, given) in [
        ("", "Probe()", None),
        ("", r#"Subtree(tree: "part")"#, None),
        (chosen, r#"Subtree(tree: Var("tree"))"#, None),
        ("", "Probe(within: 64)", Some(64.0)),
        (within, r#"Probe(within: Var("within"))"#, Some(64.0)),
        (within, r#"Subtree(tree: "part")"#, Some(64.0)),
        (
            "",
            r#"Subtree(tree: "part", with: {"within": 64})"#,
            Some(64.0),
        ),
        (&both, r#"Subtree(tree: Var("tree"))"#, Some(64.0)),
        (
            chosen,
            r#"Subtree(tree: Var("tree"), with: {"within": 64})"#,
            Some(64.0),
        ),
    ] {
        let is_subtree = root.starts_with("Subtree");
        for (scale, units, divisor) in [
            (None, "", 1.0),
            (None, "units: Metres,", 1.0),
            (Some(32.0), "", 32.0),
            (Some(32.0), "units: Metres,", 1.0),
        ] {
            let default = if is_subtree { 3.0 } else { 0.5 };
            let metres = given.map_or(default, |given: f64| given / divisor);
            let agent = run(scale, units, keys, root);
            assert_eq!(
                agent.get("length"),
                metres.into(),
                "{scale:?} {units} {root}"
            );
            assert!(!is_subtree || agent.get("twice") == (2.0 * metres).into());
        }
    }
}

#[test]
fn distance_is_in_the_units_of_its_file() {
    for (ends, pixels) in [
        ("agent(), Vector2(32, 0)", 64.0),
        ("Vector2(0, 0), Vector2(0, 16)", 16.0),
    ] {
        let root = format!(r#"Set(key: "length", to: "distance({ends})")"#);
        for (units, distance) in [("", pixels), ("units: Metres,", pixels / 32.0)] {
            assert_eq!(
                run(Some(32.0), units, "", &root).get("length"),
                Value::Float(distance)
            );
        }
    }
}

#[test]
fn the_vectors_of_a_2d_agent_are_pixels() {
    for (scale, declared, written) in [
        (Some(32.0), "Position", Value::from(Vec2::new(96.0, 32.0))),
        (Some(32.0), "Vector2", Vec2::new(96.0, 32.0).into()),
        (Some(32.0), "Any", Vec2::new(96.0, 32.0).into()),
        (Some(32.0), "Vector3", Vec3::new(96.0, 0.0, 32.0).into()),
        (None, "Position", Vec3::new(65.0, 0.0, 32.0).into()),
    ] {
        for at in ["Vector2(64, 32)", "Vector3(64, 0, 32)"] {
            let root = format!(r#"Probe(at: {at}, beside: "to")"#);
            let agent = run(
                scale,
                "units: Metres,",
                &format!(r#""to": {declared}"#),
                &root,
            );
            assert_eq!(agent.get("to"), written);
        }
    }
}

#[test]
fn mistakes_in_units_and_positions_are_named() {
    let at = r#"blackboard: {"at": Position(Vector2(1, 2)), "n": Float}"#;
    for (text, problem) in [
        (
            "units: Feet, root: Idle".to_owned(),
            "write `units: Metres`",
        ),
        (
            format!(r#"{at}, root: Set(key: "n", to: "metres(n + 1)")"#),
            "write `metres(key)`",
        ),
        (
            format!(r#"{at}, root: Set(key: "at", to: "n")"#),
            "holds Position",
        ),
        (
            format!(r#"{at}, root: Set(key: "at", to: "at + 1")"#),
            "cannot combine",
        ),
        (
            format!(r#"{at}, root: Set(key: "at", to: "at * at.x + Vector2(1, 0)")"#),
            "",
        ),
    ] {
        let found = messages_of(compiled(&format!("Tree({text})"))).join("; ");
        assert!(
            found.contains(problem) && found.is_empty() == problem.is_empty(),
            "{text}: {found}"
        );
    }
}

#[test]
fn a_change_of_units_is_an_edit_that_is_reloaded() {
    let [scene, metres] = ["", "units: Metres,"]
        .map(|units| program_of(compiled(&format!("Tree({units} root: Idle)"))).fingerprint());
    assert_ne!(scene, metres);
}
