use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TIDY: &str = r#"// A guard.

Tree(
    version: 1,
    blackboard: {
        "health": Float(1.0), // 0 to 1
        "target": Node,
    },
    root: ReactiveSelector(children: [
        // Run first.
        Guard(when: "health < 0.2", child: Flee(from: Var("target"), distance: 30)),

        Guard(when: "is_set(target)", child: Sequence(children: [
            Idle(),
            /* nothing more */
        ])),
        Sequence(name: "Rest", children: [Wait(seconds: 1.5), Set(key: "laps", to: "laps + 1")]),
    ]),
)
// The end.
"#;

#[test]
fn a_tidy_file_is_left_alone_whatever_its_line_ending() {
    for text in [TIDY.to_owned(), TIDY.replace('\n', "\r\n")] {
        assert_eq!(format(&text).unwrap(), text);
    }
}

#[test]
fn blanks_and_commas_are_tidied() {
    let messy = TIDY
        .replace("    ", "\t")
        .replace(": ", " :")
        .replace("\n\n", "\n\n\n")
        .replace(",\n)", "\n\n)");
    assert_eq!(format(messy.trim_end()).unwrap(), TIDY);
    assert_eq!(
        format("Tree( root : Idle ( ) , )").unwrap(),
        "Tree(root: Idle())\n"
    );
}

#[test]
fn a_long_line_opens_its_last_list_or_else_its_fields() {
    let name = "x".repeat(95);
    let text =
        format!(r#"Tree(root: Sequence(children: [Idle, Guard(when: "{name}", child: Idle())]))"#);
    let tidy = format!(
        r#"Tree(
    root: Sequence(children: [
        Idle,
        Guard(
            when: "{name}",
            child: Idle(),
        ),
    ]),
)
"#
    );
    assert_eq!(format(&text).unwrap(), tidy);
}

#[test]
fn a_comment_stays_with_what_it_speaks_of() {
    let text = "[A, /* of B */ B, // of B too\n C /* of C */ (x: /* of x */ 1)]";
    let tidy = "[\n    A,\n    /* of B */\n    B, // of B too\n    /* of C */\n    C(\n        /* of x */\n        x: 1,\n    ),\n]\n";
    assert_eq!(format(text).unwrap(), tidy);
}

/// The words and brackets of a random value.
fn tokens() -> impl Strategy<Value = Vec<&'static str>> {
    let long = "\"a long string, of which a few will not fit on one line\"";
    let scalar = prop::sample::select(vec![
        "1",
        "-2.5",
        "true",
        "Idle",
        "\"größe // (\"",
        "\"a\r\nb\"",
        "1.5f32",
        "-inf",
        "')'",
        "b'('",
        "br#\"\" /* \"#",
        "r#a.b",
        long,
    ]);
    scalar
        .prop_map(|word| vec![word])
        .prop_recursive(5, 40, 4, |value| {
            (0..3usize, prop::collection::vec(value, 0..4)).prop_map(|(kind, values)| {
                let (open, label, close): (&[_], &[_], _) = [
                    (&["["][..], &[][..], "]"),
                    (&["{"], &["\"key\"", ":"], "}"),
                    (&["Node", "("], &["field", ":"], ")"),
                ][kind];
                let members = values
                    .iter()
                    .flat_map(|value| [label, value, &[","]].concat());
                open.iter().copied().chain(members).chain([close]).collect()
            })
        })
}

/// The comments, and the rest of the text without blanks or commas.
fn substance(text: &str) -> (Vec<&str>, String) {
    let comments = parse(text).unwrap().comments;
    let is_code = |at: usize| {
        !comments
            .iter()
            .any(|span| (span.start..span.end).contains(&at))
    };
    let code = text
        .char_indices()
        .filter(|&(at, found)| is_code(at) && !found.is_whitespace() && found != ',');
    (
        comments.iter().map(|span| span.of(text)).collect(),
        code.map(|(_, found)| found).collect(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_is_lost_and_a_second_pass_changes_nothing(
        tokens in tokens(),
        gaps in prop::collection::vec(0..40usize, 1..50),
    ) {
        let gap = |kind: &usize| ["\n", "\r\n\r\n", "// line (\n", "/* a\n( */", " "].get(*kind).copied().unwrap_or("");
        let text: String = tokens.iter().zip(gaps.iter().cycle()).flat_map(|(token, kind)| [gap(kind), token]).collect();
        let once = format(&text).unwrap();
        prop_assert_eq!(substance(&once), substance(&text));
        prop_assert_eq!(format(&once).unwrap(), once);
    }
}

#[test]
fn a_state_machine_has_a_line_for_each_state_and_opens_out_its_long_lists() {
    let tidy = r#"Tree(
    root: StateMachine(transitions: [To(state: "Stunned", event: "hit")], children: [
        State(name: "Patrol", child: Patrol(route: "../Beat"), transitions: [To(state: "Chase", when: "sees_target")]),
        State(name: "Chase", child: Pursue(target: Var("target")), transitions: [
            To(state: "Patrol", on: Failure),
            To(state: "Stunned", after: 20),
        ]),
    ]),
)
"#;
    let flat: String = tidy.lines().map(str::trim).collect();
    assert_eq!(format(&flat).unwrap(), tidy);
}
