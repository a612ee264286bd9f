use super::{REGISTRY, open};
use crate::edit::Project;

const NPC: &str = "res://npc.bt.ron";
const TRAVEL: &str = "res://addons/prowl/trees/travel.bt.ron";
const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="BehaviourTreeResource" path="res://npc.bt.ron" id="1"]
[node name="destination" type="CharacterBody3D"]
[node name="Brain" type="BehaviourTree" parent="."]
behaviour = ExtResource("1")
"#;

/// These files, and the ready-made trees.
fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::new(&REGISTRY, "res://addons/prowl");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/prowl/trees");
    for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("res://addons/prowl/trees/{}", file.file_name().display());
        project.set_file(&path, &std::fs::read_to_string(file.path()).unwrap());
    }
    files
        .iter()
        .for_each(|(path, text)| project.set_file(path, text));
    project
}

fn tree(keys: &str, root: &str) -> String {
    format!("Tree(blackboard: {{{keys}}}, root: {root})")
}

/// The warnings of the first file, without their advice.
fn unset(files: &[(&str, &str)]) -> Vec<String> {
    let document = crate::edit::Document::new(files[0].0, files[0].1, &REGISTRY);
    let findings = project(files).unset_keys(&document).into_iter();
    findings
        .map(|found| {
            found
                .diagnostic
                .message
                .split(';')
                .next()
                .unwrap()
                .to_owned()
        })
        .collect()
}

#[test]
fn a_key_that_nothing_sets_is_a_problem_until_anything_does() {
    let walker = tree(
        r#""destination": Any"#,
        r#"MoveTo(target: Var("destination"))"#,
    );
    let traveller = tree("", &format!("Subtree(tree: {TRAVEL:?})"));
    let problems = [
        "nothing sets `destination`",
        "the subtree needs `destination`, and nothing sets it",
    ];
    for (text, problem) in [&walker, &traveller].into_iter().zip(problems) {
        let with =
            |path, other: &str| unset(&[(NPC, text), ("res://npc.tscn", SCENE), (path, other)]);
        for idle in [
            r#"board.get_value(&"destination")"#,
            r#"# board.set_value("destination", 1)"#,
            "\tdestination = Vector2(1, 2)",
        ] {
            assert_eq!(with("res://game.gd", idle), [problem]);
        }
        let stranger = "[node name=\"Other\" type=\"BehaviourTree\"]\nkeys/destination = 1";
        assert_eq!(with("res://other.tscn", stranger), [problem]);
        let level =
            "[ext_resource path=\"res://npc.tscn\"]\n[node name=\"Brain\"]\nkeys/destination = 1";
        for (path, setter) in [
            ("res://game.gd", "\tboard.set_value(&\"destination\", self)"),
            ("res://game.gd", "const GOAL := 'destination'"),
            ("res://game.gd", "\tgive({pace = 1, destination = self})"),
            ("res://game.gd", "\tgive({\n\t\tdestination = self,\n\t})"),
            (
                "res://Game.cs",
                r#"board.Call("set_value", "destination", this);"#,
            ),
            ("res://level.tscn", level),
            (
                "res://npc.tscn",
                &format!("{SCENE}bindings = {{\n&\"destination\": \"..:goal\"\n}}"),
            ),
            (
                "res://boss.bt.ron",
                &tree(
                    r#""destination": Any"#,
                    r#"FindTarget(into: "destination")"#,
                ),
            ),
            (
                "res://boss.bt.ron",
                &tree("", r#"Subtree(tree: "npc.bt.ron")"#),
            ),
        ] {
            assert_eq!(with(path, setter), [""; 0], "{setter}");
        }
    }
}

#[test]
fn keys_are_followed_through_subtrees() {
    let check = |keys, root: &str| {
        let finder = tree(r#""found": Node"#, r#"FindTarget(into: "found")"#);
        let middle = tree("", &format!("Subtree(tree: {TRAVEL:?})"));
        let root = tree(keys, &root.replace("TRAVEL", TRAVEL));
        unset(&[
            (NPC, &root),
            ("res://finder.bt.ron", &finder),
            ("res://middle.bt.ron", &middle),
        ])
    };
    let travel = r#"Subtree(tree: "TRAVEL", with: {"destination": Var("goal")})"#;
    assert_eq!(
        check(r#""goal": Node"#, travel),
        ["the subtree needs `destination`, and nothing sets `goal`"]
    );
    assert_eq!(check("", r#"Subtree(tree: "middle.bt.ron")"#).len(), 1);
    let finder = r#"Subtree(tree: "finder.bt.ron", with: {"found": Var("goal")})"#;
    for (keys, sound) in [
        (r#""goal": Vector3(1, 0, 0)"#, travel),
        (
            r#""goal": Node"#,
            &format!("Sequence(children: [{finder}, {travel}])"),
        ),
        (
            "",
            r#"Subtree(tree: "TRAVEL", with: {"destination": "../Exit"})"#,
        ),
        ("", r#"Subtree(disabled: true, tree: "TRAVEL")"#),
        ("", r#"Subtree(tree: "npc.bt.ron")"#),
    ] {
        assert_eq!(check(keys, sound), [""; 0], "{sound}");
    }
}

#[test]
fn a_sensors_keys_are_offered_and_set_under_the_names_that_it_has() {
    let watcher = tree(
        r#""sees_target": Bool(false)"#,
        r#"Check(when: "sees_target")"#,
    );
    let sighted = format!("{SCENE}[node name=\"Eyes\" type=\"SightSensor3D\" parent=\".\"]\n");
    let renamed = format!("{sighted}seen_key = &\"sees_player\"\n");
    let problems = |scene| unset(&[(NPC, &watcher), ("res://npc.tscn", scene)]).len();
    assert_eq!([SCENE, &sighted, &renamed].map(problems), [1, 0, 1]);
    let project = project(&[(NPC, &watcher), ("res://npc.tscn", &renamed)]);
    let keys = project.sensor_keys(NPC);
    assert_eq!(
        (keys[1].name, keys[1].declaration),
        ("sees_player", "Bool(false)")
    );
    assert!(keys.iter().any(|key| key.name == "heard_noise"));
}

#[test]
fn an_undeclared_key_gets_the_type_that_its_uses_call_for() {
    for (root, declaration) in [
        (r#"Check(when: "not x")"#, "Bool(false)"),
        (r#"Check(when: "x > 2")"#, "Float(0.0)"),
        (r#"MoveTo(target: Var("x"))"#, "Node"),
        (r#"PickSearchSpot(into: "x")"#, "Position"),
        (r#"Check(when: "is_set(x)")"#, "Any"),
    ] {
        let document = open(&tree("", root));
        assert_eq!(
            document.findings(&super::Project)[0].undeclared.as_deref(),
            Some("x")
        );
        assert_eq!(
            document.declaration_for("x", &super::Project),
            declaration,
            "{root}"
        );
    }
}

#[test]
fn a_blank_target_is_a_problem() {
    for (root, count) in [
        (r#"MoveTo(target: ".")"#, 1),
        (r#"MoveTo(target: "")"#, 1),
        (r#"MoveTo(target: "../Exit")"#, 0),
        (r#"Call(method: "")"#, 1),
    ] {
        assert_eq!(
            open(&tree("", root)).findings(&super::Project).len(),
            count,
            "{root}"
        );
    }
}

fn renamed(project: &Project, path: &str, old: &str, new: &str) -> Vec<(String, String)> {
    let changed = project.rename_key(path, old, new).unwrap().into_iter();
    changed
        .map(|tree| (tree.path().to_owned(), tree.text().to_owned()))
        .collect()
}

#[test]
fn a_key_is_renamed_in_every_tree_that_shares_it_and_no_other() {
    let foe = r#""foe": Node"#;
    let uses = r#"Guard(when: "is_set(foe)", child: MoveTo(target: Var("foe")))"#;
    let caller = r#"Sequence(children: [Subtree(tree: "middle.bt.ron"), Subtree(tree: "uid://b"), Subtree(tree: "rest.bt.ron")])"#;
    let files = [
        ("res://chase.bt.ron", tree(foe, uses)),
        ("res://flee.bt.ron", tree(foe, uses)),
        (
            "res://mapper.bt.ron",
            tree(
                foe,
                r#"Subtree(tree: "chase.bt.ron", with: {"foe": Var("foe")})"#,
            ),
        ),
        (NPC, tree(foe, caller)),
        (
            "res://middle.bt.ron",
            tree("", r#"Subtree(tree: "chase.bt.ron")"#),
        ),
        (
            "res://rest.bt.ron",
            format!("Tree(private: {{{foe}}}, root: {uses})"),
        ),
        (
            "res://stranger.bt.ron",
            tree(foe, r#"Subtree(tree: "rest.bt.ron")"#),
        ),
        ("res://flee.bt.ron.uid", "uid://b\n".to_owned()),
    ];
    let project = project(&files.each_ref().map(|(path, text)| (*path, text.as_str())));
    let expected = files[..4].iter().map(|(path, text)| {
        let text = if path.contains("mapper") {
            text.replace(r#"{"foe": Var"#, r#"{"prey": Var"#)
        } else {
            text.replace("foe", "prey")
        };
        ((*path).to_owned(), text)
    });
    let expected: Vec<_> = expected.collect();
    for start in ["res://chase.bt.ron", NPC] {
        assert_eq!(renamed(&project, start, "foe", "prey"), expected);
    }
    assert_eq!(
        renamed(&project, "res://rest.bt.ron", "foe", "prey").len(),
        1
    );
}

#[test]
fn a_renaming_neither_merges_two_keys_nor_changes_a_ready_made_tree() {
    let text = tree(
        r#""destination": Any"#,
        &format!("Subtree(tree: {TRAVEL:?})"),
    );
    let deep = tree(
        r#""heard_noise": Bool"#,
        r#"Subtree(tree: "res://addons/prowl/trees/stalker.bt.ron")"#,
    );
    let project = project(&[(NPC, &text), ("res://deep.bt.ron", &deep)]);
    let mapped = tree(
        r#""goal": Any"#,
        &format!(r#"Subtree(tree: {TRAVEL:?}, with: {{"destination": Var("goal")}})"#),
    );
    assert_eq!(
        renamed(&project, NPC, "destination", "goal"),
        [(NPC.to_owned(), mapped)]
    );
    let refusal = |path, old, new| project.rename_key(path, old, new).unwrap_err().to_string();
    assert!(refusal(NPC, "destination", "within").contains("already has a key called `within`"));
    assert!(refusal("res://deep.bt.ron", "heard_noise", "hears").contains("comes with Prowl"));
}

#[test]
fn a_renaming_leaves_no_problem_while_it_is_unsaved() {
    let walk = tree(
        r#""foe": Node"#,
        r#"Guard(when: "foe.foe > 1", child: MoveTo(target: Var("foe")))"#,
    );
    let caller = tree(
        r#""boss": Node"#,
        r#"Sequence(children: [FindTarget(into: "boss"), Subtree(tree: "walk.bt.ron", with: {"foe": Var("boss")})])"#,
    );
    let mut project = project(&[(NPC, &caller), ("res://walk.bt.ron", &walk)]);
    let changed = project
        .rename_key("res://walk.bt.ron", "foe", "prey")
        .unwrap();
    changed
        .iter()
        .for_each(|tree| project.set_unsaved(tree, true));
    assert!(changed[1].text().contains("prey.foe > 1"));
    for tree in &changed {
        let found = project.findings(tree, &super::Project);
        assert!(found.is_empty(), "{found:?}");
    }
}

#[test]
fn the_scenes_and_scripts_that_name_a_renamed_key_are_listed() {
    let scene = format!(
        "{SCENE}keys/target = NodePath(\"..\")\n[node name=\"Eyes\" type=\"SightSensor3D\"]\n"
    );
    let project = project(&[
        (
            NPC,
            &tree(
                r#""prey": Node"#,
                r#"Action(script: "a.gd", properties: {"key": "target"})"#,
            ),
        ),
        ("res://npc.tscn", &scene),
        ("res://other.tscn", "keys/target = 1"),
        (
            "res://game.gd",
            "extends Node\nvar foe = board.get_value(&\"target\")",
        ),
    ]);
    let found = project.leftovers(NPC, "target", "prey");
    let places: Vec<_> = found
        .iter()
        .map(|left| (left.path.as_str(), left.line))
        .collect();
    assert_eq!(
        places,
        [
            ("res://game.gd", 2),
            ("res://npc.tscn", 6),
            ("res://npc.tscn", 7),
            (NPC, 1)
        ]
    );
    assert_eq!(
        found[2].what,
        "a SightSensor3D writes it; change its `target_key`"
    );
}

#[test]
fn so_are_the_trees_that_may_share_it_in_ways_that_no_file_shows() {
    let scene = format!("{SCENE}[ext_resource path=\"res://voice.bt.ron\"]");
    let other = tree(r#""foe": Node"#, "Idle");
    let project = project(&[
        (NPC, &tree(r#""prey": Node"#, "Idle")),
        ("res://npc.tscn", &scene),
        (
            "res://boss.bt.ron",
            &tree("", r#"Subtree(tree: Var("job"), with: {"foe": 1})"#),
        ),
        ("res://broken.bt.ron", "Tree(blackboard: {\n\"foe\""),
        ("res://stranger.bt.ron", &other),
        ("res://voice.bt.ron", &other),
    ]);
    let found = project.leftovers(NPC, "foe", "prey").into_iter();
    let places: Vec<_> = found
        .map(|left| format!("{}:{}", left.path, left.line))
        .collect();
    assert_eq!(
        places,
        [
            "res://boss.bt.ron:1",
            "res://broken.bt.ron:2",
            "res://voice.bt.ron:1"
        ]
    );
}
