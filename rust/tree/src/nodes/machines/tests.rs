use crate::BareHost;
use crate::blackboard::Value;
use crate::runtime::{EventError, MAX_WAITING_EVENTS};
use crate::testing::{TestAgent, problems, program, tree};

const KEYS: &str = r#""alert": Bool(false), "dead": Bool(false), "power": Int"#;
const NOTHING: Value = Value::Unset;

fn state(name: &str, child: &str, ways: &str) -> String {
    format!(r#"State(name: "{name}", child: {child}, transitions: [{ways}])"#)
}

fn machine(from_any: &str, states: &[String]) -> String {
    format!(
        "StateMachine(transitions: [{from_any}], children: [{}])",
        states.join(", ")
    )
}

fn started(root: &str) -> TestAgent {
    let mut agent = TestAgent::new(KEYS, root);
    agent.seconds(2);
    agent
}

fn guard() -> String {
    machine(
        r#"To(state: "Stunned", event: "hit", into: "power")"#,
        &[
            state(
                "Calm",
                r#"Idle(name: "i")"#,
                r#"To(state: "Chase", when: "alert")"#,
            ),
            state(
                "Chase",
                r#"Guard(when: "alert", child: Idle)"#,
                r#"To(state: "Calm", on: Failure)"#,
            ),
            state(
                "Stunned",
                "Idle",
                r#"To(state: "Calm", after: 2), To(state: "Chase", event: "wake")"#,
            ),
        ],
    )
}

/// `A`, with that child and those ways out, and `B`, which has none.
fn pair(child: &str, ways: &str) -> String {
    machine("", &[state("A", child, ways), state("B", "Idle", "")])
}

#[test]
fn states_change_on_a_condition_a_result_an_event_and_a_time() {
    let mut agent = started(&guard());
    assert_eq!(agent.set("alert", true).seconds(2), "i~ Calm~ +Chase|");
    assert_eq!(agent.set("alert", false).seconds(2), "Chase? +Calm +i|");
    assert_eq!(
        agent.send("hit", 7).unwrap().seconds(3),
        "i~ Calm~ +Stunned||Stunned~ +Calm +i"
    );
    assert_eq!(agent.get("power"), Value::Int(7));
}

#[test]
fn a_machine_sleeps() {
    let mut agent = started(&guard());
    agent.set("dead", true).seconds(50);
    assert_eq!(agent.ticks, 2);
}

#[test]
fn the_conditions_of_one_transition_combine() {
    let mut agent = started(&pair(
        "Idle",
        r#"To(state: "B", event: "go", when: "alert", after: 4)"#,
    ));
    assert_eq!(
        agent
            .set("alert", true)
            .send("go", NOTHING)
            .unwrap()
            .seconds(4),
        "|||"
    );
    assert_eq!(
        agent
            .set("alert", false)
            .send("go", NOTHING)
            .unwrap()
            .seconds(1),
        ""
    );
    assert_eq!(agent.set("alert", true).seconds(1), "");
    assert_eq!(agent.send("go", NOTHING).unwrap().seconds(1), "A~ +B");
}

#[test]
fn a_condition_sees_the_events_value_and_an_event_with_none_leaves_its_key() {
    let mut agent = started(&pair(
        "Idle",
        r#"To(state: "B", event: "hit", into: "power", when: "power > 5")"#,
    ));
    assert_eq!(
        agent
            .send("hit", 3)
            .unwrap()
            .send("hit", NOTHING)
            .unwrap()
            .seconds(1),
        ""
    );
    assert_eq!(agent.get("power"), Value::Int(3));
    assert_eq!(agent.send("hit", 9).unwrap().seconds(1), "A~ +B");
}

#[test]
fn events_of_one_tick_are_taken_in_order_even_before_the_first() {
    let mut agent = TestAgent::new(KEYS, &guard());
    agent.set("alert", true);
    for event in ["wake", "hit", "wake"] {
        agent.send(event, NOTHING).unwrap();
    }
    // `alert` leads out of Calm only for want of an event that does, so `wake` waits for Chase.
    assert_eq!(
        agent.seconds(2),
        "+Calm +i|i~ Calm~ +Chase Chase~ +Stunned Stunned~ +Chase"
    );
}

#[test]
fn a_transition_from_any_state_does_not_restart_its_state_but_a_states_own_does() {
    let mut agent = started(&guard());
    agent.send("hit", 1).unwrap().seconds(1);
    assert_eq!(agent.send("hit", 2).unwrap().seconds(1), "");
    assert_eq!(agent.get("power"), Value::Int(2));
    let mut agent = started(&pair(
        "Idle",
        r#"To(state: "A", event: "again"), To(state: "B", when: "dead")"#,
    ));
    assert_eq!(agent.send("again", NOTHING).unwrap().seconds(1), "A~ +A");
}

#[test]
fn an_earlier_transition_from_any_state_keeps_its_state_against_the_later_ones() {
    let from_any = r#"To(state: "Dead", when: "dead"), To(state: "Flee", when: "alert"), To(state: "Flee", event: "hit")"#;
    let mut agent = started(&machine(
        from_any,
        &["Calm", "Flee", "Dead"].map(|name| state(name, "Idle", "")),
    ));
    assert_eq!(
        agent.set("alert", true).set("dead", true).seconds(2),
        "Calm~ +Dead|"
    );
    assert_eq!(agent.send("hit", NOTHING).unwrap().seconds(2), "|");
}

#[test]
fn a_child_that_ends_starts_again_until_a_transition_fires() {
    let mut agent = TestAgent::new(
        KEYS,
        &pair(
            r#"Wait(name: "w", seconds: 2)"#,
            r#"To(state: "B", on: Success, when: "alert")"#,
        ),
    );
    assert_eq!(agent.seconds(4), "+A +w||w!|+w");
    assert_eq!(agent.set("alert", true).seconds(2), "|w! A! +B");
}

#[test]
fn a_ring_of_states_turns_by_one_in_each_tick() {
    let ring = [
        state("A", "Succeed", r#"To(state: "B")"#),
        state("B", "Fail", r#"To(state: "A")"#),
    ];
    assert_eq!(
        TestAgent::new("", &machine("", &ring)).seconds(3),
        "+A|A! +B|B? +A"
    );
}

#[test]
fn an_event_with_a_result_waits_for_the_child_to_end() {
    let mut agent = started(&pair(
        "Wait(seconds: 4)",
        r#"To(state: "B", event: "next", on: Success)"#,
    ));
    assert_eq!(agent.send("next", NOTHING).unwrap().seconds(3), "||A! +B");
}

#[test]
fn an_event_waits_for_an_uninterruptible_child() {
    let child =
        r#"Sequence(children: [Uninterruptible(child: Wait(seconds: 4)), Idle(name: "next")])"#;
    let mut agent = started(&pair(child, r#"To(state: "B", event: "hit")"#));
    assert_eq!(agent.send("hit", NOTHING).unwrap().seconds(3), "||A~ +B");
}

#[test]
fn a_machine_ends_with_a_state_that_says_so() {
    let last = r#"State(name: "B", ends_machine: true, child: Wait(seconds: 1))"#.to_owned();
    let inner = machine(
        "",
        &[state("A", "Idle", r#"To(state: "B", after: 1)"#), last],
    );
    let mut agent = TestAgent::new(
        "",
        &format!(r#"Sequence(children: [{inner}, Idle(name: "next")])"#),
    );
    assert_eq!(agent.seconds(3), "+A|A~ +B|B! +next");
}

#[test]
fn the_event_that_leads_into_a_state_does_not_reach_a_machine_in_it() {
    let inner = machine(
        "",
        &[
            state("X", "Idle", r#"To(state: "Y", event: "go")"#),
            state("Y", "Idle", ""),
        ],
    );
    let root = machine(
        "",
        &[
            state("A", "Idle", r#"To(state: "B", event: "go")"#),
            state("B", &inner, ""),
        ],
    );
    assert_eq!(
        started(&root).send("go", NOTHING).unwrap().seconds(2),
        "A~ +B +X|"
    );
    let mut agent = started(&root);
    agent
        .send("go", NOTHING)
        .unwrap()
        .send("go", NOTHING)
        .unwrap();
    assert_eq!(agent.seconds(1), "A~ +B +X X~ +Y");
}

#[test]
fn a_machine_that_is_not_running_keeps_no_event() {
    let root = format!(
        r#"ReactiveSelector(children: [Guard(when: "alert", child: {}), Idle])"#,
        pair("Idle", r#"To(state: "B", event: "go")"#)
    );
    let mut agent = started(&root);
    agent.send("go", NOTHING).unwrap().seconds(1);
    assert_eq!(agent.set("alert", true).seconds(2), "+A|");
}

#[test]
fn a_misspelt_event_and_a_flood_are_refused() {
    let mut agent = started(&guard());
    let error = agent.send("hti", NOTHING).err().unwrap().to_string();
    assert!(error.contains("did you mean `hit`"), "{error}");
    (0..MAX_WAITING_EVENTS).for_each(|_| assert!(agent.send("hit", 1).is_ok()));
    assert_eq!(
        agent.send("hit", 1).err(),
        Some(EventError::TooMany("hit".into()))
    );
}

#[test]
fn a_save_keeps_the_state_its_time_and_the_waiting_events() {
    let mut agent = started(&guard());
    let mut agent = agent
        .send("wake", NOTHING)
        .unwrap()
        .send("hit", 3)
        .unwrap()
        .reloaded(BareHost);
    assert_eq!(agent.seconds(2), "i~ Calm~ +Stunned|");
    assert_eq!(agent.get("power"), Value::Int(3));
    assert_eq!(agent.reloaded(BareHost).seconds(1), "Stunned~ +Calm +i");
}

#[test]
fn an_edit_keeps_the_state_wherever_it_has_gone() {
    let states = [
        state("A", "Idle", r#"To(state: "B", after: 1)"#),
        state("B", "Idle", r#"To(state: "A", after: 9)"#),
    ];
    let edited = [
        state("New", "Succeed", r#"To(state: "B")"#),
        state("B", "Idle", r#"To(state: "A", after: 2)"#),
        states[0].clone(),
    ];
    let [old, new] = [machine("", &states), machine("", &edited)];
    let mut agent = started(&old).hot_reloaded(program(&tree(KEYS, &new), &[]));
    assert_eq!(agent.seconds(2), "|B~ +A");
    let without = machine("", &[state("A", "Idle", "")]);
    assert_eq!(
        started(&old)
            .hot_reloaded(program(&tree(KEYS, &without), &[]))
            .seconds(1),
        "+A"
    );
}

#[test]
fn a_transition_to_a_disabled_state_is_left_out() {
    let off = r#"State(name: "B", disabled: true, child: Idle)"#.to_owned();
    let root = machine(
        "",
        &[state("A", "Idle", r#"To(state: "B", after: 1)"#), off],
    );
    assert_eq!(TestAgent::new("", &root).seconds(3), "+A||");
}

#[test]
fn the_checker_names_each_mistake() {
    let named = |name: &str| state(name, "Idle", "");
    for (root, expected) in [
        (
            guard().replace(r#"state: "Chase", when"#, r#"state: "Chace", when"#),
            "unknown state `Chace`; did you mean `Chase`?",
        ),
        (pair("Idle", ""), "`B` is unreachable"),
        (
            pair(
                "Idle",
                r#"To(state: "B", on: Success), To(state: "B", after: 1)"#,
            ),
            "this transition never fires",
        ),
        (
            pair("Idle", r#"To(state: "B", after: 1, into: "power")"#),
            "`into` takes an event's value",
        ),
        (
            pair("Idle", r#"To(state: "B", afetr: 1, when: "dead")"#),
            "did you mean `after`?",
        ),
        (
            pair("Idle", r#"To(state: "B", after: 1), To(after: 1)"#),
            "`To` needs `state`",
        ),
        (
            pair("Idle", r#"To(state: "B", after: 1), "B""#),
            "expected `To(state: ...)`",
        ),
        (
            pair("Idle", r#"To(state: "B", when: "power")"#),
            "`when` must be true or false",
        ),
        (
            machine("", &[named("A"), named("A")]),
            "two states are named `A`",
        ),
        (
            machine("", &["State(child: Idle)".to_owned()]),
            "needs a `name`",
        ),
        (machine("", &["Idle".to_owned()]), "holds only states"),
        (machine("", &[]), "needs a state to start in"),
        (
            pair(
                "Idle",
                r#"To(state: "B", event: "hit"), To(state: "A", event: "hit", when: "dead")"#,
            ),
            "an earlier one always takes its event",
        ),
        (
            pair("Idle", r#"To(state: "B", on: SUCCESS)"#),
            "`on` is one of Success, Failure",
        ),
        (named("A"), "`State` needs `StateMachine`"),
    ] {
        let found = problems(KEYS, &root);
        assert!(
            found.len() == 1 && found[0].contains(expected),
            "{expected}: {found:?}"
        );
    }
    assert_eq!(problems(KEYS, &guard()), [""; 0]);
}
