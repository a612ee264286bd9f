use crate::host::BareHost;
use crate::nodes::scene::test_host::TestHost;
use crate::testing::{TestAgent, compile_with, program, tree};

const COUNTER: &str = r#"Tree(blackboard: {"out": Int(0), "step": Int(1)}, private: {"own": Int(0)},
    root: Sequence(children: [Set(key: "own", to: "own + step"), Set(key: "out", to: "own")]))"#;
const FILES: &[(&str, &str)] = &[
    ("counter", COUNTER),
    (
        "middle",
        r#"Tree(blackboard: {"out": Int}, root: Subtree(tree: "counter"))"#,
    ),
];

#[test]
fn keys_map_through_any_depth_and_private_keys_belong_to_each_use() {
    let root = r#"Sequence(children: [
        Subtree(tree: "middle", with: {"out": Var("a")}), Subtree(tree: "counter", with: {"out": Var("b"), "step": 10}), Subtree(tree: "counter")])"#;
    let mut agent = TestAgent::of(
        program(&tree(r#""a": Int, "b": Int, "own": Int(-1)"#, root), FILES),
        BareHost,
    );
    agent.seconds(2);
    assert_eq!(
        ["a", "b", "out", "own"].map(|key| agent.get(key).to_string()),
        ["2", "20", "2", "-1"]
    );
}

#[test]
fn wrong_arguments_are_reported_in_the_caller() {
    let compiled = compile_with(
        &tree(
            r#""flag": Bool"#,
            r#"Subtree(tree: "counter", with: {"out": Var("flag"), "stpe": 1, "step": "x", "own": 1})"#,
        ),
        FILES,
    );
    assert!(
        compiled
            .diagnostics
            .iter()
            .all(|found| found.path == "main")
    );
    let messages: Vec<_> = compiled
        .diagnostics
        .iter()
        .map(|found| found.message.as_str())
        .collect();
    assert_eq!(
        messages[..3],
        [
            "the subtree's `out` takes Int, not Bool",
            "the subtree has no key `stpe` to set; did you mean `step`?",
            "the subtree's `step` takes Int, not \"x\"",
        ]
    );
    assert!(messages[3].contains("no key `own`"));
}

fn chooser(root: &str) -> TestAgent<TestHost> {
    TestAgent::with_host(
        r#""plan": String("rest"), "stun": Bool(false), "a": Int"#,
        root,
        library(),
    )
}

fn library() -> TestHost {
    TestHost::with_trees(&[
        ("counter", COUNTER),
        ("rest", r#"Tree(root: Wait(name: "rest", seconds: 3))"#),
        (
            "cross",
            r#"Tree(root: Sequence(children: [Uninterruptible(child: Wait(name: "u", seconds: 2)), Idle(name: "next")]))"#,
        ),
        (
            "loop",
            r#"Tree(blackboard: {"plan": String}, root: Subtree(tree: Var("plan")))"#,
        ),
    ])
}

#[test]
fn a_tree_chosen_at_run_time_follows_its_key_and_is_saved() {
    let mut agent =
        chooser(r#"Subtree(name: "s", tree: Var("plan"), with: {"out": Var("a"), "step": 5})"#);
    assert_eq!(agent.seconds(2), "+s +rest|");
    assert_eq!(agent.reloaded(library()).seconds(2), "|rest! s!");
    assert_eq!(agent.set("plan", "counter").seconds(1), "rest~ s!");
    assert_eq!(agent.get("a").to_string(), "5");
}

#[test]
fn an_uninterruptible_node_inside_it_holds_the_callers_branches() {
    let mut agent = chooser(
        r#"ReactiveSelector(children: [Guard(when: "stun", child: Idle(name: "stun")), Subtree(tree: Var("plan"))])"#,
    );
    assert_eq!(agent.set("plan", "cross").seconds(1), "+u");
    assert_eq!(agent.set("stun", true).seconds(2), "|u! +stun");
}

#[test]
fn one_that_chooses_itself_fails_with_a_report() {
    let mut agent = chooser(r#"Subtree(name: "s", tree: Var("plan"))"#);
    assert_eq!(agent.set("plan", "loop").seconds(2), "+s s?|+s s?");
    assert_eq!(agent.host.log.len(), 1);
    assert!(agent.host.log[0].contains("choose itself"));
}
