use super::*;
use crate::nodes::basic_registry;
use crate::testing::{TestAgent, compile_with, problems, program, tree};

const CLEAN: &str = r#"// A guard.
Tree(
    version: 1,
    blackboard: {"größe": Float(1.0), "laps": Int(0)},
    root: ReactiveSelector(children: [
        Guard(name: "敵", when: "größe < 0.2", child: Idle()),
        Sequence(children: [Wait(seconds: 2.0), Set(key: "laps", to: "laps + 1")]),
    ]),
)
"#;

fn listed(text: &str, files: &[(&str, &str)]) -> Vec<String> {
    compile_with(text, files)
        .diagnostics
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn tree_files_are_plain_ron() {
    ron::from_str::<ron::Value>(CLEAN).unwrap();
}

#[test]
fn other_ways_of_saving_and_typing_give_the_same_program() {
    let utf16 = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let typed = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(".0)", ")"),
        CLEAN.replace("Idle()", "Idle"),
        CLEAN.replace("version: 1,", ""),
    ];
    for bytes in typed.map(String::into_bytes).into_iter().chain([utf16]) {
        let compiled = compile_bytes("main", &bytes, &basic_registry(), &NoFiles);
        assert_eq!(compiled.diagnostics, []);
        let found = compiled.program.unwrap();
        assert_eq!(found.fingerprint(), program(CLEAN, &[]).fingerprint());
        assert_eq!(
            found.nodes().map(|(_, node)| node.line).collect::<Vec<_>>(),
            [5, 6, 6, 7, 7, 7]
        );
    }
    assert_ne!(
        program(&CLEAN.replace("2.0", "2.5"), &[]).fingerprint(),
        program(CLEAN, &[]).fingerprint()
    );
}

#[test]
fn any_field_may_be_in_some_and_an_optional_one_may_be_none() {
    let text = r#"Tree(root: Some(Sequence(name: Some("a"), disabled: None, children: [
        r#Wait(name: None, r#seconds: Some(inf)),
        Invert(child: Some(Idle(disabled: Some(true)))),
    ])))"#;
    let program = program(text, &[]);
    let titles: Vec<_> = program.nodes().map(|(_, node)| node.title()).collect();
    assert_eq!(titles, ["a", "Wait inf s"]);
    assert_eq!(
        listed("Tree(root: Wait(seconds: NaN))", &[]),
        ["main:1:26: error: `seconds` must be a number"]
    );
}

#[test]
fn all_problems_are_reported_at_once_with_their_places() {
    let text = r#"Tree(
    blackboard: {"health": Flaot(1.0), "spare": Bool, "n": Int},
    root: Sequnce(children: [
        Wait(secnds: 1),
        Check(when: "helth < 1 and n"),
        Wait(seconds: -1),
        Wait(seconds: "n"),
        Guard(child: Idle),
    ]),
)"#;
    assert_eq!(
        listed(text, &[]),
        [
            "main:2:18: warning: the key `health` is never used; use it or remove it",
            "main:2:28: error: unknown type `Flaot`; did you mean `Float`?",
            "main:2:40: warning: the key `spare` is never used; use it or remove it",
            "main:3:11: error: unknown node `Sequnce`; did you mean `Sequence`?",
            "main:4:14: error: `Wait` has no field `secnds`; did you mean `seconds`?",
            "main:5:22: error: unknown key `helth`; did you mean `health`?",
            "main:5:32: error: `and` cannot combine Bool with Int",
            "main:6:23: error: `seconds` must be at least 0",
            "main:7:23: error: `seconds` takes Float, not \"n\"; to read that key, write `Var(\"n\")`",
            "main:8:9: error: `Guard` needs `when`; add it. The condition, such as `\"health < 0.2\"`.",
        ]
    );
}

#[test]
fn warnings_do_not_stop_a_tree() {
    let compiled = compile_with(
        &tree(r#""spare": Int"#, "Sequence(children: [Idle, Succeed])"),
        &[],
    );
    assert_eq!(compiled.diagnostics.len(), 2);
    assert!(compiled.program.is_some());
}

#[test]
fn a_newer_version_asks_for_an_update_and_nothing_else() {
    let found = listed("Tree(version: 2, root: Teleport)", &[]);
    assert!(
        found.len() == 1 && found[0].contains("update Prowl"),
        "{found:?}"
    );
}

#[test]
fn a_cycle_is_named_in_the_file_that_closes_it() {
    let calling = |name: &str| format!("Tree(root: Subtree(tree: {name:?}))");
    let found = listed(
        &calling("a"),
        &[("a", &calling("b")), ("b", &calling("./a"))],
    );
    assert_eq!(
        found,
        ["b:1:26: error: these subtrees form a cycle: a -> b -> a; remove one of the links"]
    );
}

#[test]
fn a_key_that_only_a_subtree_reads_is_used() {
    let files = [(
        "sub",
        r#"Tree(blackboard: {"n": Int}, root: Check(when: "n > 1"))"#,
    )];
    assert_eq!(
        listed(&tree(r#""n": Int(2)"#, r#"Subtree(tree: "sub")"#), &files),
        [""; 0]
    );
    assert!(
        listed(&tree(r#""n": Bool"#, r#"Subtree(tree: "sub")"#), &files)
            .join("")
            .contains("`n` is Int here, but Bool")
    );
}

#[test]
fn a_disabled_node_is_left_out_with_the_decorators_above_it() {
    let root = r#"Sequence(children: [Invert(name: "i", child: Unfinished(disabled: true, key: "n")), Succeed(name: "s")])"#;
    assert_eq!(listed(&tree(r#""n": Int"#, root), &[]), [""; 0]);
    assert_eq!(TestAgent::new("", root).seconds(1), "+s s!");
    assert_eq!(
        TestAgent::new("", r#"Fail(name: "f", disabled: true)"#).seconds(2),
        "|"
    );
}

#[test]
fn trees_at_the_limits_run_and_those_beyond_are_refused() {
    let deep = |depth: usize| {
        format!(
            "{}Idle(name: \"i\"){}",
            "Sequence(children: [".repeat(depth - 1),
            "])".repeat(depth - 1)
        )
    };
    assert_eq!(TestAgent::new("", &deep(MAX_DEPTH)).seconds(1), "+i");
    assert!(problems("", &deep(MAX_DEPTH + 1))[0].contains("deeper than the limit"));

    let wide = |count: usize| format!("Sequence(children: [{}])", "Succeed,".repeat(count - 1));
    assert_eq!(
        program(&tree("", &wide(MAX_NODES)), &[]).nodes().len(),
        MAX_NODES
    );
    assert_eq!(problems("", &wide(MAX_NODES + 1)).len(), 1);

    assert!(
        problems(
            "",
            &format!("Idle{}", " ".repeat(crate::syntax::MAX_FILE_BYTES))
        )[0]
        .contains("larger than the limit")
    );
}

#[test]
fn subtrees_that_double_at_each_level_are_refused() {
    let doubling = |level: usize| {
        tree(
            "",
            &format!(
                "Parallel(children: [{}])",
                format!("Subtree(tree: \"{}\"),", level + 1).repeat(2)
            ),
        )
    };
    let texts: Vec<_> = (1..=40)
        .map(|level| {
            (
                level.to_string(),
                if level < 40 {
                    doubling(level)
                } else {
                    tree("", "Idle")
                },
            )
        })
        .collect();
    let files: Vec<_> = texts
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    let found = listed(&doubling(0), &files);
    assert!(
        found.len() == 1 && found[0].contains("more than the limit"),
        "{found:?}"
    );
}
