use super::*;
use crate::edit::Place;

const HUNTER: &str = r#"Tree(
    blackboard: {"target": Node, "laps": Int(0)},
    private: {
        "rest": Float(2), // seconds
    },
    root: Sequence(children: [
        Set(name: "laps", key: "laps", to: "laps + 1"),
        Check(when: "'laps' != 'x' and `laps` > 2"),
        Sequence(name: "Hunt", children: [
            Subtree(tree: "chase.bt.ron"),
            Action(script: "res://ai/growl.gd", properties: {"laps": Var("laps")}),
            Wait(seconds: Var("rest")),
        ]),
        Condition(script: "IsHungry"),
    ]),
)
"#;

fn declare<'a>(name: &'a str, declaration: &'a str, is_private: bool) -> Edit<'a> {
    Edit::DeclareKey {
        name,
        declaration,
        is_private,
    }
}

#[test]
fn keys_are_added_changed_moved_and_removed() {
    assert_edit(
        HUNTER,
        declare("alert", "Bool", false),
        "Int(0)",
        "Int(0), \"alert\": Bool",
    );
    assert_edit(
        HUNTER,
        declare("laps", "Float(3)", false),
        "Int(0)",
        "Float(3)",
    );
    assert_edit(
        HUNTER,
        Edit::RemoveKey { name: "target" },
        "\"target\": Node, ",
        "",
    );
    let shared = after(HUNTER, declare("rest", "Float(2)", false));
    assert!(
        shared.contains("\"rest\": Float(2), // seconds") && !shared.contains("private"),
        "{shared}"
    );
    let first = "    private: {\n        \"n\": Int,\n    },\n    root";
    assert_edit(GUARD, declare("n", "Int", true), "    root", first);
    assert_eq!(
        after(
            &after(GUARD, declare("n", "Int", true)),
            Edit::RemoveKey { name: "n" }
        ),
        GUARD
    );
}

#[test]
fn renaming_a_key_renames_its_uses_and_nothing_else() {
    let expected = HUNTER
        .replace("\"laps\": Int", "\"lap count\": Int")
        .replace(
            "key: \"laps\", to: \"laps",
            "key: \"lap count\", to: \"`lap count`",
        )
        .replace("`laps`", "`lap count`")
        .replace("Var(\"laps\")", "Var(\"lap count\")");
    assert_eq!(
        after(
            HUNTER,
            Edit::RenameKey {
                name: "laps",
                to: "lap count"
            }
        ),
        expected
    );
    assert!(
        refused(
            HUNTER,
            Edit::RenameKey {
                name: "laps",
                to: "rest"
            }
        )
        .contains("already")
    );
    assert!(
        refused(
            HUNTER,
            Edit::RenameKey {
                name: "laps",
                to: ""
            }
        )
        .contains("needs a name")
    );
}

#[test]
fn paths_follow_files_that_move() {
    let moves = |from: &str, to: &str| [(from.to_owned(), to.to_owned())];
    let check = |moves: &[(String, String)], old, new| {
        assert_edit(HUNTER, Edit::FollowMoves { moves }, old, new)
    };
    check(
        &moves("res://ai/growl.gd", "res://noise/roar.gd"),
        "ai/growl",
        "noise/roar",
    );
    check(
        &moves("res://ai/chase.bt.ron", "res://chase.bt.ron"),
        "\"chase",
        "\"../chase",
    );
    check(&moves(PATH, "res://guard.bt.ron"), "\"chase", "\"ai/chase");
    let both = [
        moves(PATH, "res://b/guard.bt.ron"),
        moves("res://ai/chase.bt.ron", "res://b/chase.bt.ron"),
    ];
    check(&both.concat(), "\"chase", "\"chase");
}

#[test]
fn an_extracted_branch_keeps_its_keys_and_paths() {
    let path = "res://ai/parts/hunt.bt.ron";
    let expected = r#"Tree(
    version: 1,
    blackboard: {
        "laps": Int(0),
        "rest": Float(2),
    },
    root: Sequence(name: "Hunt", children: [
        Subtree(tree: "../chase.bt.ron"),
        Action(script: "res://ai/growl.gd", properties: {"laps": Var("laps")}),
        Wait(seconds: Var("rest")),
    ]),
)
"#;
    assert_eq!(open(HUNTER).extracted(3, path).unwrap(), expected);
    let call = r#"Subtree(name: "Hunt", tree: "parts/hunt.bt.ron", with: {"rest": Var("rest")})"#;
    assert_edit(
        HUNTER,
        Edit::Extract { node: 3, path },
        open(HUNTER).nodes()[3].span.of(HUNTER),
        call,
    );
}

#[test]
fn nodes_pasted_from_another_file_bring_their_keys_and_paths() {
    let from = open(HUNTER);
    let elsewhere = Document::new("res://other.bt.ron", "Tree()", from.registry);
    let paste = Edit::Insert {
        place: Place::Into(0),
        text: &from.copy(&[3]).unwrap(),
        from: Some(&from),
    };
    let (pasted, _) = elsewhere.apply(paste).unwrap();
    let keys: Vec<_> = pasted
        .keys()
        .iter()
        .map(|key| (key.name, key.is_private))
        .collect();
    assert_eq!(keys, [("laps", false), ("rest", true)]);
    assert_eq!(pasted.subtree_of(1), from.subtree_of(4));
}

#[test]
fn units_are_set_and_go_with_an_extracted_branch() {
    let metres = after(HUNTER, Edit::SetUnits { are_metres: true });
    assert!(metres.starts_with("Tree(\n    units: Metres,\n    blackboard"));
    assert_eq!(after(&metres, Edit::SetUnits { are_metres: false }), HUNTER);
    for (text, are_metres) in [(HUNTER, false), (&metres, true)] {
        let part = open(text).extracted(1, "part.bt.ron").unwrap();
        assert_eq!(open(&part).is_in_metres(), are_metres);
    }
}
