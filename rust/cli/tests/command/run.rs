use crate::{Folder, Outcome};

fn run(keys: &str, root: &str, steps: &str) -> Outcome {
    let folder = Folder::with(&[
        ("leaf.gd", ""),
        (
            "part.bt.ron",
            r#"Tree(root: Call(name: "Inner", method: "m"))"#,
        ),
    ]);
    folder.write(
        "a.bt.ron",
        format!("Tree(blackboard: {{{keys}}}, root: {root})"),
    );
    folder.write(
        "test.ron",
        format!("Scenario(delta: 0.5, steps: [\n{steps}\n])"),
    );
    folder.prowl("run a.bt.ron test.ron")
}

#[test]
fn an_engine_condition_interrupts_once_it_is_scripted_to_hold() {
    let root = r#"ReactiveSelector(children: [
        Sequence(name: "Eat", children: [Condition(name: "Hungry", script: "leaf.gd"), Call(method: "eat")]),
        Action(name: "Roam", script: "leaf.gd"),
    ])"#;
    let steps = r#"At(seconds: 1, expect_running: ["Roam"]),
        At(seconds: 2, results: {"Hungry": true, "Call": Success(after: 1)}, expect_running: ["Eat", "Call eat"])"#;
    let trace = run("", root, steps).succeeds();
    assert_eq!(trace.matches("abort Roam").count(), 1, "{trace}");
    assert!(
        trace.contains("  3.000      exit Call eat: success"),
        "{trace}"
    );
}

#[test]
fn a_name_beats_a_kind_and_a_failing_decorator_blocks_its_child() {
    let root = r#"Selector(children: [
        Decorator(script: "leaf.gd", child: Idle()), Call(method: "a"), Call(name: "Last", method: "b"),
    ])"#;
    let steps = r#"At(seconds: 0, results: {"Decorator": false, "Call": Failure, "Last": Running}, expect_running: ["Last"])"#;
    run("", root, steps).succeeds();
}

#[test]
fn nodes_have_positions_and_can_be_freed() {
    let root = r#"ReactiveSelector(children: [
        Guard(name: "Near", when: "distance(agent(), target) < 5", child: Idle()), Idle(name: "Alone"),
    ])"#;
    let steps = r#"At(seconds: 0, set: {"target": Node("Player")}, positions: {"Player": (9, 0, 0)}, expect_running: ["Alone"]),
        At(seconds: 1, positions: {".": Vector3(6, 0, 0)}, expect_running: ["Near"]),
        At(seconds: 2, free: ["Player"], expect_running: ["Alone"])"#;
    run(r#""target": Node"#, root, steps).succeeds();
}

#[test]
fn a_subtree_chosen_at_run_time_has_stand_ins_too() {
    let steps =
        r#"At(seconds: 0, set: {"plan": "part.bt.ron"}, results: {"Inner": Failure(after: 1)})"#;
    let trace = run(r#""plan": String"#, r#"Subtree(tree: Var("plan"))"#, steps).succeeds();
    assert!(trace.contains("exit Inner: failure"), "{trace}");
}

#[test]
fn unmet_expectations_fail_with_their_place() {
    let steps = r#"At(seconds: 1, expect_running: ["Wait"], expect_values: {"laps": 2})"#;
    let complaints = [
        "test.ron:2:33",
        "`Wait` is not running; running: nothing",
        "`laps` is 3",
    ];
    run(
        r#""laps": Int(0)"#,
        r#"Set(key: "laps", to: "laps + 1")"#,
        steps,
    )
    .fails_with(&complaints);
}

#[test]
fn a_wrong_scenario_says_what_to_do() {
    for (steps, complaint) in [
        (
            r#"At(seconds: 0, set: {"alret": true})"#,
            "did you mean `alert`?",
        ),
        (r#"At(seconds: 0, set: {"alert": 3})"#, "holds Bool values"),
        (
            r#"At(seconds: 0, results: {"Cal": Success})"#,
            "did you mean `Call`?",
        ),
        (
            r#"At(seconds: 0, results: {"Guard": Success})"#,
            "no engine node `Guard`",
        ),
        (
            r#"At(seconds: 0, results: {"Call": Won})"#,
            "expected `Success`",
        ),
        ("At(secnods: 0)", "did you mean `seconds`?"),
        ("At(seconds: -1)", "at least 0"),
        ("At(seconds: 1e30)", "ticks"),
    ] {
        run(
            r#""alert": Bool(false)"#,
            r#"Guard(when: "alert", child: Call(method: "m"))"#,
            steps,
        )
        .fails_with(&[complaint]);
    }
}

#[test]
fn the_seed_alone_decides_chance() {
    let folder = Folder::with(&[(
        "a.bt.ron",
        "Tree(root: Chance(probability: 0.5, child: Succeed()))",
    )]);
    let trace = |seed| {
        folder
            .prowl(&format!("run a.bt.ron --seconds 3 --seed {seed}"))
            .succeeds()
    };
    assert_eq!(trace(1), trace(1));
    assert_ne!(trace(1), trace(2));
}

#[test]
fn a_version_1_scenario_runs_and_a_newer_one_is_refused() {
    let tree = include_str!("../../../../godot_project/tests/version_1/stored/member.bt.ron");
    let scenario = include_str!("../../../../godot_project/tests/version_1/stored/scenario.ron");
    let folder = Folder::with(&[("a.bt.ron", tree), ("old.ron", scenario)]);
    folder.write("new.ron", scenario.replace("version: 1", "version: 999"));
    folder.prowl("run a.bt.ron old.ron").succeeds();
    folder
        .prowl("run a.bt.ron new.ron")
        .fails_with(&["update Prowl"]);
}

#[test]
fn a_stored_scenario_with_events_and_properties_runs() {
    let tree = include_str!("../../../../godot_project/tests/version_2/stored/machine.bt.ron");
    let scenario = include_str!("../../../../godot_project/tests/version_2/stored/scenario.ron");
    let folder = Folder::with(&[("a.bt.ron", tree), ("old.ron", scenario)]);
    folder.prowl("run a.bt.ron old.ron").succeeds();
}

#[test]
fn a_scenario_sends_events_and_gives_properties() {
    let root = r#"StateMachine(children: [
        State(name: "Calm", child: Idle(), transitions: [To(state: "Fight", event: "hit", into: "foe")]),
        State(name: "Fight", child: Idle(), transitions: [To(state: "Calm", when: "foe.health < agent().health / 2")]),
    ])"#;
    let steps = r#"At(seconds: 1, events: {"hit": Node("Player")}, properties: {"Player.health": 1, ".health": 1}),
        At(seconds: 2, expect_running: ["Fight"]),
        At(seconds: 3, properties: {"Player.health": 0.2}, expect_running: ["Calm"])"#;
    run(r#""foe": Node"#, root, steps).succeeds();
}
