use super::*;
use crate::edit::{About, Place, values};

fn set<'a>(node: usize, field: &'a str, value: Option<&'a str>) -> Edit<'a> {
    Edit::SetField { node, field, value }
}

fn insert(place: Place, text: &str) -> Edit<'_> {
    Edit::Insert {
        place,
        text,
        from: None,
    }
}

#[test]
fn changing_a_parameter_changes_one_line() {
    assert_edit(GUARD, set(4, "seconds", Some("2")), "1.5", "2");
    assert_edit(GUARD, set(3, "name", None), "name: \"Rest\", ", "");
    assert_edit(
        GUARD,
        set(1, "name", Some("\"Hide\"")),
        "Guard(",
        "Guard(name: \"Hide\", ",
    );
    assert_edit(
        GUARD,
        set(5, "name", Some("\"Doze\"")),
        "Idle",
        "Idle(name: \"Doze\")",
    );
    let disable = Edit::SetDisabled {
        nodes: &[3],
        is_disabled: true,
    };
    assert_edit(GUARD, disable, "\"Rest\", ", "\"Rest\", disabled: true, ");
    assert!(refused(GUARD, set(4, "seconds", Some("1), Idle("))).contains("not a value"));
    assert!(refused(GUARD, set(1, "child", Some("1"))).contains("not a parameter"));
}

#[test]
fn a_map_comes_with_its_first_entry_and_goes_with_its_last() {
    let bare = r#"Tree(root: Action(script: "a.gd"))"#;
    let one = after(bare, set(0, "properties/volume", Some("0.5")));
    assert_eq!(
        one,
        r#"Tree(root: Action(script: "a.gd", properties: {"volume": 0.5}))"#
    );
    assert_edit(
        &one,
        set(0, "properties/deep", Some("true")),
        "0.5",
        "0.5, \"deep\": true",
    );
    assert_eq!(
        open(&one).fields(0)[2],
        ("properties/volume".to_owned(), "0.5")
    );
    assert_eq!(after(&one, set(0, "properties/volume", None)), bare);
}

#[test]
fn a_new_node_is_written_like_its_neighbours() {
    let last = "            Idle,\n";
    let with_fail = "            Idle,\n            Fail(),\n";
    assert_edit(GUARD, insert(Place::Into(3), "Fail()"), last, with_fail);
    assert_edit(GUARD, insert(Place::Into(5), "Fail()"), last, with_fail);
    assert_edit(
        GUARD,
        insert(Place::Before(2), "Fail()"),
        "        // Hurt",
        "        Fail(),\n        // Hurt",
    );
    assert_edit(
        GUARD,
        insert(Place::After(2), "Fail()"),
        "long\n",
        "long\n        Fail(),\n",
    );
    assert_edit(
        "Tree(root: Sequence(children: [Idle]))",
        insert(Place::Into(0), "Fail()"),
        "Idle",
        "Idle, Fail()",
    );
}

#[test]
fn a_tree_can_be_built_from_nothing_and_taken_apart_again() {
    let empty = "Tree(\n    version: 1,\n)\n";
    let mut text = empty.to_owned();
    for node in ["Guard(when: \"true\")", "Wait(seconds: 1)", "Idle()"] {
        text = after(&text, insert(Place::Into(0), node));
    }
    let expected = "    root: Sequence(children: [\n        Guard(when: \"true\", child: Wait(seconds: 1)),\n        Idle(),\n    ]),\n";
    assert_eq!(text, empty.replace(",\n", &format!(",\n{expected}")));
    assert!(after(&text, Edit::Delete { nodes: &[1, 2, 3] }).contains("(children: []),"));
    assert_eq!(after(&text, Edit::Delete { nodes: &[0] }), empty);
}

#[test]
fn deleting_keeps_the_comments_around_a_node_and_moving_takes_them_along() {
    let guard = r#"Guard(when: "health < 0.2", child: Wait(seconds: 5)), "#;
    assert_edit(GUARD, Edit::Delete { nodes: &[1] }, guard, "");
    assert_edit(
        GUARD,
        Edit::Delete { nodes: &[2] },
        ", child: Wait(seconds: 5)",
        "",
    );

    let lines = |indent| format!("{indent}// Hurt: lie low.\n{indent}{guard}// not for long\n");
    let without = GUARD.replace(&lines(" ".repeat(8)), "");
    assert_eq!(after(GUARD, Edit::Cut { nodes: &[1] }), without);
    let moved = without.replace(
        "            Idle",
        &(lines(" ".repeat(12)) + "            Idle"),
    );
    let (document, at) = open(GUARD)
        .apply(Edit::Move {
            nodes: &[1],
            place: Place::Before(5),
        })
        .unwrap();
    assert_eq!((document.text(), at), (moved.as_str(), vec![3]));
    assert_eq!(document.comment_on(3), "Hurt: lie low. not for long");
    assert_eq!(
        document.successors(&open(GUARD)),
        [0, 3, 4, 1, 2, 5].map(Some)
    );
    assert!(
        refused(
            GUARD,
            Edit::Move {
                nodes: &[3],
                place: Place::After(4)
            }
        )
        .contains("own branch")
    );
}

#[test]
fn nodes_are_followed_among_their_lookalikes() {
    let tree = |first, second| {
        open(&format!(
            "Tree(root: Selector(children: [Delay(seconds: {first}, child: Idle), Delay(seconds: {second}, child: Idle)]))"
        ))
    };
    assert_eq!(
        tree(2, 1).successors(&tree(1, 2)),
        [0, 3, 4, 1, 2].map(Some)
    );
    assert_eq!(
        tree(3, 2).successors(&tree(1, 2)),
        [0, 1, 2, 3, 4].map(Some)
    );
    let (shorter, _) = tree(1, 2).apply(Edit::Delete { nodes: &[1] }).unwrap();
    assert_eq!(
        shorter.successors(&tree(1, 2)),
        [Some(0), None, None, Some(1), Some(2)]
    );
}

#[test]
fn cutting_and_pasting_in_place_changes_nothing() {
    let copied = open(GUARD).copy(&[3, 1, 2]).unwrap();
    let cut = after(GUARD, Edit::Cut { nodes: &[1, 3] });
    assert_eq!(after(&cut, insert(Place::Into(0), &copied)), GUARD);
    for junk in ["", "hello", "3", "Wait(", "Idle])) //"] {
        assert!(refused(GUARD, insert(Place::Into(0), junk)).contains("does not hold nodes"));
    }
}

#[test]
fn unwrapping_undoes_wrapping() {
    let cooldown = Edit::Wrap {
        nodes: &[5],
        template: "Cooldown(seconds: 1)",
    };
    assert_edit(GUARD, cooldown, "Idle", "Cooldown(seconds: 1, child: Idle)");
    assert_eq!(
        after(&after(GUARD, cooldown), Edit::Unwrap { node: 5 }),
        GUARD
    );

    let both = Edit::Wrap {
        nodes: &[4, 5],
        template: "Parallel(children: [])",
    };
    let wrapped = "Parallel(children: [\n                Wait(seconds: 1.5),\n                Idle,\n            ]),";
    assert_edit(
        GUARD,
        both,
        "Wait(seconds: 1.5),\n            Idle,",
        wrapped,
    );
    assert_eq!(after(&after(GUARD, both), Edit::Unwrap { node: 4 }), GUARD);
}

#[test]
fn a_change_of_kind_keeps_what_still_fits() {
    let change = |node, template| Edit::ChangeKind { node, template };
    assert_edit(
        GUARD,
        change(3, "Parallel(children: [])"),
        "Sequence",
        "Parallel",
    );
    assert_edit(
        GUARD,
        change(2, "Delay(seconds: 1)"),
        "Wait(seconds: 5",
        "Delay(seconds: 5",
    );
    assert_edit(
        GUARD,
        change(1, "Timeout(seconds: 1)"),
        r#"Guard(when: "health < 0.2""#,
        "Timeout(seconds: 1",
    );
    let grouped = open(&after(GUARD, change(3, "Invert()")));
    let kinds: Vec<_> = grouped.nodes()[3..]
        .iter()
        .map(|node| node.kind.as_str())
        .collect();
    assert_eq!(kinds, ["Invert", "Sequence", "Wait", "Idle"]);
    assert!(refused(GUARD, change(3, "Idle()")).contains("no place for the children"));
}

#[test]
fn indenting_leaves_strings_and_block_comments_alone() {
    let text = "Tree(\n    root: Log(message: \"a\n b\" /* c\n d */),\n)";
    let wrapped = after(
        text,
        Edit::Wrap {
            nodes: &[0],
            template: "Sequence(children: [])",
        },
    );
    assert!(
        wrapped.contains("        Log(message: \"a\n b\" /* c\n d */),\n"),
        "{wrapped}"
    );
}

#[test]
fn a_file_that_cannot_be_read_cannot_be_edited() {
    for text in ["", "Tree(root: ", "[1]", "Tree(version: 2, root: Idle)"] {
        assert_eq!(
            refused(text, insert(Place::Into(0), "Idle")),
            open(text).problem().unwrap().to_string()
        );
    }
}

#[test]
fn findings_name_their_node_or_key() {
    let text = r#"Tree(blackboard: {"n": Itn}, root: Sequence(children: [Guard(when: "true"), Subtree(tree: "chase.bt.ron")]))"#;
    let subjects: Vec<_> = open(text)
        .findings(&Project)
        .into_iter()
        .map(|found| found.about)
        .collect();
    for expected in [About::Key("n".to_owned()), About::Node(1), About::Node(2)] {
        assert!(subjects.contains(&expected), "{subjects:?}");
    }
}

#[test]
fn a_blank_of_every_kind_lacks_only_what_the_user_must_choose() {
    for kind in standard_registry().iter() {
        for found in
            open(&format!("Tree(root: {})", crate::edit::template(kind))).findings(&Project)
        {
            let message = found.diagnostic.message;
            assert!(
                message.contains("` needs ") || message.contains("child"),
                "{}: {message}",
                kind.name
            );
        }
    }
}

#[test]
fn simple_values_survive_being_read_and_written() {
    for text in [
        "true",
        "-3",
        "2.0",
        "1e30",
        r#""a\"\\\n敵""#,
        "Vector3(0, 1.5, -2)",
        r#"Var("a b")"#,
    ] {
        assert_eq!(values::write(&values::read(text).unwrap()).unwrap(), text);
    }
    let float = |number| {
        values::write(&values::Simple::Literal(
            prowl_tree::blackboard::Value::Float(number),
        ))
    };
    assert_eq!(
        (float(0.1 + 0.2), float(f64::NAN)),
        (Some("0.3".to_owned()), None)
    );
}

#[test]
fn literals_and_some_survive_a_move_whole() {
    let node = "r#Log(name: Some(\"a\"), x: [1u8, -inf, ')', b'\n', b\"two\n lines\"])";
    let text = format!("Tree(root: Sequence(children: [\n    {node},\n]))");
    assert_eq!(open(&text).nodes()[1].name, "a");
    let template = "Sequence(children: [])";
    let wrapped = after(
        &text,
        Edit::Wrap {
            nodes: &[1],
            template,
        },
    );
    assert!(
        wrapped.contains(&format!("\n        {node},\n")),
        "{wrapped}"
    );
}
