use super::Folder;
use crate::import::Import;

/// Each line of `nodes` is a path, a script or a scene, and properties, all parted by `; `.
/// A script with no extension is one of Beehave's, which is not in the project.
fn tscn(nodes: &str) -> String {
    let (mut head, mut body) = (
        "[gd_scene load_steps=9 format=3]\n".to_owned(),
        String::new(),
    );
    for (id, line) in nodes.lines().enumerate() {
        let mut words = line.trim().split("; ");
        let (path, file) = (words.next().unwrap(), words.next().unwrap());
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        let parent = if id == 0 {
            String::new()
        } else {
            format!("parent=\"{parent}\"")
        };
        let whole = if file.contains('.') {
            file.to_owned()
        } else {
            format!("addons/beehave/nodes/{file}.gd")
        };
        head += &format!("[ext_resource path=\"res://{whole}\" id=\"{id}\"]\n");
        body += &match file {
            "-" => format!("[node name=\"{name}\" {parent}]\n"),
            _ if file.ends_with(".tscn") => {
                format!("[node name=\"{name}\" {parent} instance=ExtResource(\"{id}\")]\n")
            }
            _ => format!(
                "[node name=\"{name}\" type=\"Node\" {parent}]\nscript = ExtResource(\"{id}\")\n"
            ),
        };
        words.for_each(|property| body += &format!("{property}\n"));
    }
    head + &body
}

fn folder() -> Folder {
    Folder::default().with(
        "act.gd",
        "extends ActionLeaf\n\nfunc tick(actor, blackboard):\n\treturn $Timer.wait_time\n",
    )
}

fn imported(nodes: &str) -> Import {
    folder()
        .with(
            "a.tscn",
            tscn(&format!("Npc; -\nTree; beehave_tree\n{nodes}")),
        )
        .import("a.tscn")
}

#[test]
fn composites_with_their_defaults_and_settings() {
    for (node, expected) in [
        ("sequence", "root: Sequence(name: 'N', children"),
        ("sequence_star", "root: ResumingSequence("),
        ("selector", "root: Selector("),
        (
            "sequence_reactive",
            "ReactiveSequence(name: 'N', rerun: true,",
        ),
        (
            "selector_reactive",
            "ReactiveSelector(name: 'N', rerun: true,",
        ),
        ("sequence_random", "root: RandomSequence("),
        (
            "selector_random; use_weights = null",
            "root: RandomSelector(",
        ),
        (
            "selector_random; use_weights = true; Weights/A = 4",
            "WeightedSelector(name: 'N', children: [Scored(score: 4.0, child: Action(",
        ),
        (
            "sequence_random; use_weights = true; \"Weights/A\" = 4",
            "Invert(name: 'N', child: WeightedSelector(children: [Scored(score: 4.0, child: Invert(",
        ),
        (
            "simple_parallel",
            "'res://act.gd'), Repeat(lap_per_tick: true, child: Action(name: 'B'",
        ),
        (
            "simple_parallel; delay_mode = true; secondary_node_repeat_count = 2",
            "Repeat(times: 2, until: Success,",
        ),
    ] {
        imported(&format!(
            "Tree/N; composites/{node}\nTree/N/A; act.gd\nTree/N/B; act.gd"
        ))
        .has(expected);
    }
}

#[test]
fn decorators_with_their_defaults_and_settings() {
    for (node, expected) in [
        ("failer", "AlwaysFail(name: 'N',"),
        ("succeeder", "AlwaysSucceed(name: 'N',"),
        ("inverter", "Invert(name: 'N',"),
        ("cooldown", "Cooldown(name: 'N', seconds: 0.0,"),
        ("delayer; wait_time = 2", "Delay(name: 'N', seconds: 2.0,"),
        (
            "time_limiter; wait_time = 0.5",
            "Timeout(name: 'N', seconds: 0.5,",
        ),
        (
            "until_fail",
            "Repeat(name: 'N', until: Failure, lap_per_tick: true,",
        ),
        (
            "repeater",
            "Invert(name: 'N', child: Repeat(times: 1, until: Failure,",
        ),
        ("limiter; max_count = 3.0", "Guard(when: 'ticks < 3',"),
    ] {
        imported(&format!("Tree/N; decorators/{node}\nTree/N/A; act.gd")).has(expected);
    }
}

#[test]
fn the_blackboards_leaves() {
    for (node, expected) in [
        (r#"has; key = "\"foe\"""#, "when: 'is_set(foe)'"),
        (r#"erase; key = "'foe'""#, "Erase(name: 'N', key: 'foe')"),
        (r#"set; key = "'n'"; value = "3""#, "key: 'n', to: '3'"),
        (
            r#"set; key = "'n'"; value = "randf()""#,
            "expression: 'randf()', into: 'n'",
        ),
        (
            r#"set; key = "'n'"; value = "get_value('n', 0) + 1""#,
            "'[key_1, 0][int(key_1 == null)] + 1', inputs: {'key_1': Var('n')}",
        ),
        (
            r#"compare; left_operand = "get_value('n')"; operator = 2; right_operand = "1.5""#,
            "when: 'n > 1.5'",
        ),
        (
            r#"compare; left_operand = "has_value('n')"; right_operand = "'keys'""#,
            "'((key_1 != null)) == ('keys')'",
        ),
    ] {
        imported(&format!("Tree/N; leaves/blackboard_{node}")).has(expected);
    }
    imported(r#"Tree/N; leaves/blackboard_has; key = "foe""#)
        .has("Fail(")
        .says("is not a name in quotes");
}

#[test]
fn a_trees_settings_and_board() {
    let nodes = r#"Npc; -
        Board; -; blackboard = {"hp": 3}
        Tree; beehave_tree; tick_rate = 4; blackboard = NodePath("../Board"); actor = NodePath("..")
        Tree/A; act.gd; gun = NodePath("../../Gun")
        Tree/A/Timer; -"#;
    (folder().with("a.tscn", tscn(nodes)).import("a.tscn"))
        .has("blackboard: {'hp': Any(3)}")
        .has("properties: {'gun': 'Gun'}")
        .says("Tick Interval")
        .says("`Timer` is not one of Beehave's nodes")
        .says("act.gd:3: rename it to `func _tick")
        .says("act.gd:4: a script node is not a `Node`, so it has no `$`");
}

#[test]
fn instanced_and_inherited_scenes_are_put_in_place_with_their_overrides() {
    let base = "Npc; -\nTree; beehave_tree\nTree/Hunt; hunt.tscn";
    let derived = tscn("Boss; base.tscn\nTree/Hunt/Bite; -; power = 9\nTree/Hunt/Roar; act.gd")
        .replace(r#""Roar" type"#, r#""Roar" index="0" type"#);
    let folder = folder()
        .with(
            "hunt.tscn",
            tscn("Hunt; composites/sequence\nBite; act.gd; power = 1; reach = 2"),
        )
        .with("base.tscn", tscn(base))
        .with("boss.tscn", derived);
    folder.import("boss.tscn").has(
        "[Action(name: 'Roar', script: 'res://act.gd'),
        Action(name: 'Bite', script: 'res://act.gd', properties: {'reach': 2, 'power': 9})]",
    );
    folder
        .import("hunt.tscn")
        .has("root: Sequence(name: 'Hunt',");
}

#[test]
fn each_different_tree_of_a_scene_gets_a_file() {
    let nodes =
        "Level; -\nA; -\nA/T; beehave_tree\nA/T/N; act.gd\nB; -\nB/T; beehave_tree\nB/T/N; act.gd
        Big Rat; -\nBig Rat/T; beehave_tree\nBig Rat/T/N; act.gd; size = 2";
    let made = folder().with("a.tscn", tscn(nodes)).import("a.tscn");
    assert_eq!(made.paths(), ["res://a.bt.ron", "res://a_big_rat.bt.ron"]);
}

#[test]
fn a_script_may_reach_beehave_by_name_by_path_or_through_others() {
    let folder = Folder::default()
        .with(
            "vendor/asks.gd",
            "@tool\nclass_name ConditionLeaf extends Leaf",
        )
        .with(
            "ai/base.gd",
            "\u{feff}extends \"../vendor/asks.gd\"\nclass_name Asking",
        )
        .with("ai/base.gd.uid", "uid://b\n")
        .with(
            "by_name.gd",
            "# extends Node\nextends Asking\nclass Inner extends Node:\n\tpass",
        )
        .with("by_path.gd", "extends 'res://ai/base.gd'")
        .with("by_uid.gd", "extends \"uid://b\"")
        .with("Sharp.cs", "public partial class Sharp : ConditionLeaf {}");
    for script in ["by_name.gd", "by_path.gd", "by_uid.gd", "Sharp.cs"] {
        let folder = Folder(folder.0.clone())
            .with("a.tscn", tscn(&format!("Tree; beehave_tree\nN; {script}")));
        folder
            .import("a.tscn")
            .has(&format!("Condition(name: 'N', script: 'res://{script}')"));
    }
}

#[test]
fn cycles_are_refused() {
    let scenes = Folder::default()
        .with("a.tscn", tscn("A; -\nB; b.tscn"))
        .with("b.tscn", tscn("B; -\nA; a.tscn"));
    assert!(
        scenes
            .refusal("a.tscn")
            .contains("cycle: res://a.tscn -> res://b.tscn -> res://a.tscn")
    );
    let scripts = Folder::default()
        .with("a.tscn", tscn("Tree; beehave_tree\nN; x.gd"))
        .with("x.gd", "extends \"y.gd\"")
        .with("y.gd", "extends \"x.gd\"");
    assert!(scripts.refusal("a.tscn").contains("extends itself"));
}

#[test]
fn a_uid_that_has_gone_with_the_addon_is_named() {
    let scene = tscn("Tree; beehave_tree")
        .replace("res://addons/beehave/nodes/beehave_tree.gd", "uid://gone");
    let said = folder().with("a.tscn", scene).refusal("a.tscn");
    assert!(
        said.contains("a.tscn:2: no file in the project has this uid"),
        "{said}"
    );
}

#[test]
fn a_missing_scene_matters_only_inside_a_tree() {
    imported("Model; model.tscn\nTree/N; act.gd").has("root: Action(");
    let broken = folder().with("a.tscn", tscn("Tree; beehave_tree\nN; gone.tscn"));
    assert!(
        broken
            .refusal("a.tscn")
            .contains("cannot read res://gone.tscn")
    );
}
