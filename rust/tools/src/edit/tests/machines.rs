use super::*;
use crate::edit::Place;

const MACHINE: &str = r#"Tree(
    blackboard: {"alert": Bool(false)},
    root: StateMachine(transitions: [To(state: "Chase", event: "hit", into: "alert")], children: [
        State(name: "Calm", child: Idle(), transitions: [
            To(state: "Chase", when: "alert"),
            To(state: "Calm", after: 9),
        ]),
        State(name: "Chase", child: Wait(seconds: 1)),
    ]),
)
"#;
const CALM: usize = 2;
const TO_CHASE: usize = 4;
const CHASE: usize = 6;
const LAST: &str = "Wait(seconds: 1)),\n";

fn insert(place: Place, text: &str) -> Edit<'_> {
    Edit::Insert {
        place,
        text,
        from: None,
    }
}

fn rename(value: Option<&str>) -> Edit<'_> {
    Edit::SetField {
        node: CHASE,
        field: "name",
        value,
    }
}

#[test]
fn a_node_that_is_put_in_a_machine_gets_a_state_with_a_name_of_its_own() {
    for (place, text, state) in [
        (
            Place::Into(0),
            "Idle()",
            r#"State(name: "Idle", child: Idle())"#,
        ),
        (
            Place::After(CHASE),
            r#"Idle(name: "Calm")"#,
            r#"State(name: "Calm 2", child: Idle(name: "Calm"))"#,
        ),
        (
            Place::Into(0),
            r#"Subtree(tree: "flee.bt.ron")"#,
            r#"State(name: "flee", child: Subtree(tree: "flee.bt.ron"))"#,
        ),
        (Place::Into(CHASE + 1), "State()", r#"State(name: "State")"#),
    ] {
        assert_edit(
            MACHINE,
            insert(place, text),
            LAST,
            &format!("{LAST}        {state},\n"),
        );
    }
    let machine = "StateMachine(children: [\n    State(name: \"Idle\", child: Idle),\n])";
    for template in ["StateMachine(children: [])", "State()"] {
        let wrapped = after(
            "Tree(root: Idle)",
            Edit::Wrap {
                nodes: &[0],
                template,
            },
        );
        assert_eq!(wrapped, format!("Tree(root: {machine})"));
    }
    assert!(
        after("Tree()", insert(Place::Into(0), "State()"))
            .contains("StateMachine(children: [\n    State(name: \"State\")")
    );
}

#[test]
fn a_second_node_in_a_state_makes_a_sequence_there() {
    let both = "Sequence(children: [\n            Wait(seconds: 1),\n            Fail,\n        ])";
    assert_edit(
        MACHINE,
        insert(Place::Into(CHASE), "Fail"),
        "Wait(seconds: 1)",
        both,
    );
}

#[test]
fn transitions_are_added_reordered_and_deleted() {
    let added = after(MACHINE, insert(Place::Into(CHASE), r#"To(state: "Calm")"#));
    let list = "Wait(seconds: 1), transitions: [\n            To(state: \"Calm\"),\n        ]),\n";
    assert_eq!(added, MACHINE.replace(LAST, list));
    assert_eq!(
        after(
            &added,
            Edit::Delete {
                nodes: &[CHASE + 2]
            }
        ),
        MACHINE
    );
    let moved = open(&after(
        MACHINE,
        Edit::Move {
            nodes: &[TO_CHASE],
            place: Place::After(TO_CHASE + 1),
        },
    ));
    let ways = moved.nodes()[CALM].transitions.iter();
    assert!(
        ways.map(|way| moved.conditions_of(*way))
            .eq(["after 9 s", "when alert"])
    );
    assert!(refused(GUARD, insert(Place::Into(0), r#"To(state: "A")"#)).contains("Only a state"));
}

#[test]
fn transitions_follow_a_state_that_is_renamed_or_deleted() {
    assert_eq!(
        after(MACHINE, rename(Some("\"Hunt\""))),
        MACHINE.replace("Chase", "Hunt")
    );
    assert!(refused(MACHINE, rename(Some("\"Calm\""))).contains("already"));
    assert!(refused(MACHINE, rename(None)).contains("needs a name"));
    let deleted = after(MACHINE, Edit::Delete { nodes: &[CHASE] });
    assert!(
        !deleted.contains("Chase") && deleted.contains("after: 9"),
        "{deleted}"
    );
    let copied = after(MACHINE, Edit::Duplicate { nodes: &[CALM] });
    assert_eq!(copied.matches("\"Calm 2\"").count(), 2, "{copied}");
}

#[test]
fn an_inner_machine_keeps_its_own_names() {
    let inner = r#"StateMachine(children: [State(name: "Chase", child: Idle, transitions: [To(state: "Chase")])])"#;
    let nested = MACHINE.replace("Wait(seconds: 1)", inner);
    let expected = MACHINE
        .replace("Chase", "Hunt")
        .replace("Wait(seconds: 1)", inner);
    assert_eq!(after(&nested, rename(Some("\"Hunt\""))), expected);
}

#[test]
fn a_renamed_key_is_renamed_in_transitions() {
    let edit = Edit::RenameKey {
        name: "alert",
        to: "wary",
    };
    assert_eq!(after(MACHINE, edit), MACHINE.replace("alert", "wary"));
}
