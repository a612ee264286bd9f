use crate::host::BareHost;
use crate::nodes::scene::test_host::TestHost;
use crate::prelude::*;
use crate::testing::{TestAgent, compile_for, program, program_of, tree};

const OLD: &str = r#"Tree(blackboard: {"alarm": Bool(false), "out": Int}, private: {"laps": Int(0)},
    root: ReactiveSelector(children: [
        Cooldown(seconds: 6, child: Set(name: "count", key: "laps", to: "laps + 1")),
        Sequence(name: "work", children: [Wait(name: "a", seconds: 1), Wait(name: "b", seconds: 3), Set(key: "out", to: "laps")]),
    ]))"#;

/// Agents that have played `old` for so many seconds: one is loaded into the tree with these edits,
/// and one moved to it live.
fn edited(old: &str, seconds: usize, edits: &[(&str, &str)]) -> [TestAgent; 2] {
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    };
    let new = program(&edits.iter().fold(old.to_owned(), edit), &[]);
    let mut agent = TestAgent::of(program(old, &[]), BareHost);
    agent.seconds(seconds);
    [
        agent.reloaded_into(new.clone(), BareHost),
        agent.hot_reloaded(new),
    ]
}

#[test]
fn running_nodes_timers_cooldowns_and_private_keys_survive_new_branches_and_wrappers() {
    let edits = [
        (r#"private: {"#, r#"private: {"extra": Int(7), "#),
        (r#""laps")]"#, r#""laps * 10 + extra")]"#),
        (
            "Cooldown(",
            r#"Guard(name: "new", when: "alarm", child: Cooldown(seconds: 1, child: Idle)), Cooldown("#,
        ),
        (
            r#"Wait(name: "b", seconds: 3)"#,
            r#"Wait(name: "skipped", seconds: 9), Selector(children: [Fail, Wait(name: "b", seconds: 3)])"#,
        ),
    ];
    for mut agent in edited(OLD, 4, &edits) {
        assert_eq!(agent.seconds(3), "|b! work!|+new new? +count count!");
        assert_eq!((agent.get("out"), agent.losses.len()), (17.into(), 0));
    }
}

#[test]
fn a_running_node_that_has_gone_restarts_from_its_nearest_survivor_and_is_named() {
    let [mut loaded, mut live] = edited(
        OLD,
        4,
        &[(r#"Wait(name: "b", seconds: 3)"#, r#"Idle(name: "c")"#)],
    );
    assert_eq!(
        loaded.losses,
        [r#""b" was running and has gone from there, so "work" starts again"#]
    );
    for agent in [&mut loaded, &mut live] {
        assert_eq!(agent.seconds(3), "+a|a! +c|c~ work~ +count count!");
    }
}

#[test]
fn a_run_outlasts_each_kind_of_edit_around_it() {
    let wait = r#"Wait(name: "b", seconds: 3)"#;
    let edits: [&[(&str, &str)]; 7] = [
        &[(r#"name: "b""#, r#"name: "renamed""#)],
        &[(r#"name: "b", seconds: 3"#, "seconds: 30")],
        &[(
            wait,
            r#"Timeout(seconds: 5, child: RunLimit(child: Delay(seconds: 9, child: Wait(seconds: 3))))"#,
        )],
        &[(
            r#"Sequence(name: "work""#,
            r#"ReactiveSequence(name: "work""#,
        )],
        &[(r#"Wait(name: "a", seconds: 1), "#, "")],
        &[(
            r#"Wait(name: "a""#,
            r#"Wait(seconds: 7), Wait(seconds: 3), Wait(name: "a""#,
        )],
        &[("laps", "rounds")],
    ];
    for edits in edits {
        for mut agent in edited(OLD, 4, edits) {
            agent.seconds(1);
            assert_eq!(agent.get("out"), Value::Unset, "{edits:?}");
            agent.seconds(1);
            assert_eq!(
                (agent.get("out"), agent.losses.len()),
                (1.into(), 0),
                "{edits:?}"
            );
        }
    }
}

#[test]
fn branches_that_change_places_keep_their_own_limits() {
    let branch =
        |times, to| format!(r#"RunLimit(times: {times}, child: Set(key: "n", to: "n + {to}"))"#);
    let both = |first: String, second| {
        format!("AlwaysSucceed(child: {first}), AlwaysSucceed(child: {second})")
    };
    let old = both(branch(1, 1), branch(3, 10));
    let new = both(branch(4, 10), branch(1, 1));
    let text = tree(r#""n": Int(0)"#, &format!("Sequence(children: [{old}])"));
    for mut agent in edited(&text, 2, &[(&old, &new)]) {
        agent.seconds(9);
        assert_eq!(agent.get("n"), 41.into());
    }
}

#[test]
fn a_parallel_remembers_who_has_finished_wherever_they_stand() {
    let text = tree(
        "",
        r#"Parallel(children: [Wait(name: "done", seconds: 1), Wait(name: "busy", seconds: 4)])"#,
    );
    let edit = (
        r#"Wait(name: "done", seconds: 1)"#,
        r#"Succeed(name: "new"), AlwaysSucceed(child: Wait(name: "done", seconds: 1))"#,
    );
    for mut agent in edited(&text, 3, &[edit]) {
        assert_eq!(agent.seconds(2), "+new new!|busy!");
    }
}

#[test]
fn new_defaults_reach_the_keys_that_were_never_written() {
    let text = r#"Tree(
        blackboard: {"kept": Int(1), "chosen": Int(1), "erased": Int(1), "out": Int},
        private: {"own": Int(1), "own_chosen": Int(1)},
        root: Sequence(children: [
            Set(key: "chosen", to: "1"), Set(key: "own_chosen", to: "1"), Erase(key: "erased"), Wait(seconds: 2),
            Set(key: "out", to: "own * 10 + own_chosen"),
        ]))"#;
    for mut agent in edited(
        text,
        1,
        &[
            ("Int(1)", "Int(2)"),
            (r#""out": Int"#, r#""out": Int, "new": Int(3)"#),
        ],
    ) {
        agent.seconds(2);
        let values = ["kept", "chosen", "erased", "new", "out"].map(|key| agent.get(key));
        assert_eq!(
            values,
            [2.into(), 1.into(), Value::Unset, 3.into(), 21.into()]
        );
    }
}

#[test]
fn a_renamed_key_keeps_its_value_and_one_of_another_type_is_named() {
    let text = tree(
        r#""ammo": Int(9), "mood": Int(0)"#,
        r#"Sequence(children: [Set(key: "ammo", to: "ammo - 1"), Set(key: "mood", to: "1"), Idle])"#,
    );
    let edits = [
        ("ammo", "bullets"),
        ("Int(0)", "Bool(true)"),
        (r#"to: "1""#, r#"to: "false""#),
    ];
    for agent in edited(&text, 1, &edits) {
        assert_eq!(
            [agent.get("bullets"), agent.get("mood")],
            [8.into(), true.into()]
        );
        assert_eq!(
            agent.losses,
            [r#"key "mood" holds Bool values, so it cannot take 1, and has its default"#]
        );
    }
}

#[test]
fn a_key_may_become_private_or_shared_and_change_its_type() {
    let text = |shared: &str, private: &str| {
        format!(
            r#"Tree(blackboard: {{"out": Float, {shared}}}, private: {{{private}}},
                root: Sequence(children: [Set(key: "n", to: "n + 5"), Wait(seconds: 1), Set(key: "out", to: "n")]))"#
        )
    };
    let (shared, private) = (text(r#""n": Int(0)"#, ""), text("", r#""n": Int(0)"#));
    let renamed = text(r#""n": Float(0)"#, "").replace(r#""n"#, r#""m"#);
    for (old, new) in [
        (&shared, &private),
        (&private, &shared),
        (&shared, &renamed),
    ] {
        for mut agent in edited(old, 1, &[(old, new)]) {
            agent.seconds(1);
            assert_eq!(agent.get("out"), 5.0.into(), "{new}");
        }
    }
}

#[test]
fn what_takes_the_place_of_something_else_does_not_take_its_state() {
    let text = tree(
        r#""gold": Int(0)"#,
        r#"Sequence(children: [Set(key: "gold", to: "gold + 50"), RunLimit(name: "Intro", child: Succeed)])"#,
    );
    let edits = [
        ("gold + 50", "gold + 1"),
        ("gold", "anger"),
        (r#""Intro", child: Succeed"#, r#""Boss", child: Idle"#),
    ];
    for mut agent in edited(&text, 1, &edits) {
        assert_eq!(
            (agent.seconds(1), agent.get("anger")),
            ("+Boss".to_owned(), 1.into())
        );
    }
}

#[test]
fn a_branch_that_is_moved_to_a_file_of_its_own_goes_on() {
    let branch = r#"Sequence(children: [Set(key: "n", to: "n + 1"), Wait(seconds: 3), Set(key: "out", to: "n")])"#;
    let file =
        format!(r#"Tree(blackboard: {{"out": Int}}, private: {{"n": Int(0)}}, root: {branch})"#);
    let mut agent = TestAgent::of(program(&file, &[]), BareHost);
    agent.seconds(2);
    let new = program(&tree("", r#"Subtree(tree: "part")"#), &[("part", &file)]);
    let mut loaded = agent.reloaded_into(new, BareHost);
    loaded.seconds(2);
    assert_eq!(loaded.get("out"), 1.into());
}

#[test]
fn an_edited_subtree_that_was_chosen_at_run_time_goes_on() {
    let library = |first: &str| {
        let text =
            format!(r#"Tree(root: Sequence(children: [{first} Wait(name: "w", seconds: 3)]))"#);
        TestHost::with_trees(&[("rest", &text)])
    };
    let mut agent = TestAgent::with_host(
        r#""plan": String("rest")"#,
        r#"Subtree(tree: Var("plan"))"#,
        library(""),
    );
    assert_eq!(agent.seconds(2), "+w|");
    assert_eq!(agent.reloaded(library("Succeed,")).seconds(2), "|w!");
    agent.host = library("Succeed,");
    assert_eq!(agent.seconds(2), "|w!");
}

node! {
    /// Counts its children by their places, and knows nothing of edits.
    Last: Composite, label "Last" {
        /// Any.
        children: Children,
        place: Local<usize>,
    }
}

impl Behaviour for Last {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.place, self.children.len() - 1);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.run(self.children[cx.get(self.place)])
    }
}

#[test]
fn a_users_composite_with_other_children_starts_again() {
    let mut registry = crate::basic_registry();
    registry.add::<Last>();
    let with = |children| {
        program_of(compile_for(
            &registry,
            &tree("", &format!("Last(children: [{children}])")),
            &[],
        ))
    };
    let mut agent = TestAgent::of(with(r#"Fail, Fail, Idle(name: "i")"#), BareHost);
    agent.seconds(1);
    assert_eq!(
        agent
            .reloaded_into(with(r#"Idle(name: "i")"#), BareHost)
            .seconds(1),
        "+i"
    );
}
