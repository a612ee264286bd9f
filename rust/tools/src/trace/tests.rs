use std::rc::Rc;
use std::sync::Arc;

use proptest::prelude::*;
use prowl_nodes::testing::{program, tree};
use prowl_save::DecodeError;
use prowl_save::envelope::wrap;
use prowl_tree::blackboard::{Board, Key, Value, View};
use prowl_tree::host::BareHost;
use prowl_tree::runtime::{Instance, Surroundings, Time};

use super::moment::Entry;
use super::timeline::KEPT_BYTES;
use super::*;

const HUNTER_KEYS: &str = r#""sees_player": Bool(false), "health": Float(0.85), "laps": Int(0)"#;
const HUNTER: &str = r#"ReactiveSelector(children: [
    Guard(name: "Flee", when: "health < 0.2", child: Idle(name: "Run")),
    Guard(name: "Attack", when: "sees_player and health > 0", child: Idle()),
    Sequence(name: "Search", children: [Wait(seconds: 2), Set(key: "laps", to: "laps + 1")]),
])"#;

struct Watched {
    instance: Instance,
    view: Rc<View>,
    recorder: Recorder,
    now: f64,
}

impl Watched {
    fn new(keys: &str, root: &str) -> Self {
        let program = program(&tree(keys, root), &[]);
        let mut recorder = Recorder::new(Value::to_string);
        recorder.turn_to("Ghoul");
        let view = View::attach(&Board::new(), program.layout(), None);
        Self {
            view,
            instance: Instance::new(program, 1),
            recorder,
            now: 0.0,
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.view.board().set(&Key::new(key), value.into()).unwrap();
        self
    }

    /// Ticks after `delta` seconds, and gives the switches of that tick.
    fn tick(&mut self, delta: f64) -> String {
        self.recorder.sample(&self.instance, &*self.view, self.now);
        let before = self.timeline().end();
        self.now += delta;
        let time = Time {
            now: self.now,
            delta,
        };
        self.instance.tick(
            Surroundings::new(&*self.view, &mut BareHost, time).observed_by(&mut self.recorder),
        );
        let new = self
            .timeline()
            .switches()
            .iter()
            .rev()
            .take_while(|(at, ..)| *at > before);
        let mut told: Vec<_> = new.map(|(.., switch)| switch.to_string()).collect();
        told.reverse();
        told.join(" | ")
    }

    fn timeline(&self) -> &Timeline {
        self.recorder.timeline()
    }

    fn find(&self, title: &str) -> u32 {
        let nodes = &self.timeline().head().outline.nodes;
        nodes.iter().position(|node| node.title() == title).unwrap() as u32
    }

    fn why(&self, title: &str) -> String {
        self.timeline().head().explain(self.find(title))
    }
}

fn value_at(timeline: &Timeline, time: f64, key: &str) -> String {
    let keys = timeline.moment_at(timeline.position_at(time)).keys;
    keys.iter()
        .find(|state| &*state.name == key)
        .unwrap()
        .value
        .to_string()
}

/// The switches of the second tick, with `go` changed before it.
fn switch_on(go: bool, root: &str) -> String {
    let mut agent = Watched::new(&format!(r#""go": Bool({})"#, !go), root);
    agent.tick(1.0);
    agent.set("go", go).tick(1.0)
}

#[test]
fn a_switch_names_only_what_changed() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    assert_eq!(
        agent.tick(1.0),
        "Search started: health < 0.2 is false (health is 0.85) and sees_player is false"
    );
    assert_eq!(
        agent.set("sees_player", true).tick(1.0),
        "Attack aborted Search: sees_player became true"
    );
    assert_eq!(agent.tick(1.0), "");
    assert_eq!(
        agent.set("health", 0.15).tick(1.0),
        "Flee aborted Attack: health < 0.2 became true (health is 0.15)"
    );
    assert_eq!(
        agent.set("health", 0.5).tick(1.0),
        "Flee was aborted: health < 0.2 became false (health is 0.5) | Attack started: sees_player is true and health > 0 is true (health is 0.5)"
    );
}

#[test]
fn a_branch_that_does_not_run_says_what_stops_it() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    agent.tick(1.0);
    agent.set("sees_player", true).tick(1.0);
    agent.tick(1.5);
    assert!(
        agent
            .why("Flee")
            .starts_with("Blocked: health < 0.2 is false (health is 0.85). It failed at 0:01.00")
    );
    assert_eq!(
        agent.why("Run"),
        "Not reached: health < 0.2 is false (health is 0.85)."
    );
    assert_eq!(agent.why("Attack"), "It has been running for 1.5 s.");
    assert_eq!(
        agent.why("Search"),
        "Not reached: Attack comes first, and is running. It was aborted at 0:02.00: Attack aborted Search: sees_player became true."
    );
}

#[test]
fn an_uninterruptible_node_is_named_and_the_late_switch_keeps_its_cause() {
    let root = r#"ReactiveSelector(children: [
        Guard(name: "Attack", when: "go", child: Idle()),
        Sequence(name: "Walk", children: [Uninterruptible(name: "Cross", child: Wait(seconds: 2)), Idle()]),
    ])"#;
    let mut agent = Watched::new(r#""go": Bool(false)"#, root);
    agent.tick(1.0);
    assert_eq!(agent.set("go", true).tick(1.0), "");
    assert!(
        agent
            .why("Attack")
            .starts_with("Not looked at: Cross cannot be interrupted.")
    );
    assert_eq!(
        agent.tick(1.0),
        "Cross succeeded | Attack aborted Walk: go became true"
    );
}

#[test]
fn timers_are_causes() {
    let root = r#"ReactiveSelector(children: [
        Cooldown(seconds: 3, child: Wait(name: "Growl", seconds: 1)),
        Timeout(seconds: 1, child: Idle(name: "Stare")),
        Idle(name: "Rest"),
    ])"#;
    let mut agent = Watched::new("", root);
    agent.tick(1.0);
    agent.tick(1.0);
    agent.tick(1.0);
    agent.tick(1.0);
    assert!(
        agent
            .why("Cooldown 3 s")
            .starts_with("Blocked: Cooldown 3 s runs until 0:05.00.")
    );
    let ending = agent.why("Stare");
    assert_eq!(ending, "It was aborted at 0:04.00: Timeout 1 s ran out.");
    assert_eq!(agent.tick(1.0), "Growl aborted Rest: Cooldown 3 s ran out");
}

#[test]
fn every_way_of_switching_has_its_cause() {
    let sequence =
        r#"ReactiveSequence(name: "Chase", children: [Invert(child: Check(when: "go")), Idle()])"#;
    assert_eq!(
        switch_on(true, sequence),
        "Chase was aborted: go became true"
    );
    let held = r#"ReactiveSequence(name: "Chase", children: [Hold(name: "Timer", seconds: 5, child: Check(when: "go")), Idle()])"#;
    let mut agent = Watched::new(r#""go": Bool(true)"#, held);
    agent.tick(1.0);
    assert_eq!(agent.set("go", false).tick(1.0), "");
    assert!(
        agent
            .why("Timer")
            .starts_with("Holds: Timer runs until 0:06.00.")
    );
    assert_eq!(agent.why("Check: go"), "Blocked: go is false.");
    assert_eq!(agent.tick(5.0), "Chase was aborted: Timer ran out");
    let race = r#"Parallel(policy: Race, children: [Idle(name: "Stare"), Wait(seconds: 1)])"#;
    assert_eq!(
        switch_on(true, race),
        "Wait 1 s succeeded | Stare was aborted: Wait 1 s ran out"
    );

    let utility = r#"UtilitySelector(children: [
        Scored(name: "Eat", score: "hunger", child: Idle()), Scored(name: "Nap", score: "0.5", child: Idle()),
    ])"#;
    let mut agent = Watched::new(r#""hunger": Float(0.1)"#, utility);
    agent.tick(1.0);
    assert_eq!(
        agent.set("hunger", 0.8).tick(1.0),
        "Eat aborted Nap: it scored 0.8 against 0.5"
    );
}

#[test]
fn terms_are_written_as_the_blackboard_names_them() {
    for (test, reason) in [
        ("is_set(other)", "other is unset"),
        ("not (a > 0 or a > 5)", "a > 0 is true (a is 2)"),
        (
            "a > 5 or other == a",
            "a > 5 is false (a is 2) and other == a is false (other is unset, a is 2)",
        ),
        (
            "(a + 1) * 2 < -1.5",
            "(a + 1) * 2 < -1.5 is false ((a + 1) * 2 is 6)",
        ),
        (
            "min(a, 1) == 0 and a == 2",
            "min(a, 1) == 0 is false (min(a, 1) is 1)",
        ),
    ] {
        let mut agent = Watched::new(
            r#""a": Int(2), "other": Int"#,
            &format!(r#"Check(name: "It", when: "{test}")"#),
        );
        agent.tick(1.0);
        assert_eq!(agent.why("It"), format!("It failed at 0:01.00: {reason}."));
    }
}

#[test]
fn a_node_that_cannot_work_says_so_every_time() {
    let mut agent = Watched::new("", r#"MoveTo(name: "Go", target: Vector3(1, 0, 0))"#);
    for _ in 0..2 {
        agent.tick(1.0);
        assert!(
            agent.why("Go").contains("Go cannot work: "),
            "{}",
            agent.why("Go")
        );
    }
}

#[test]
fn the_past_keeps_the_blackboard_as_it_was() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    for tick in 1..=8000 {
        agent.tick(0.125);
        agent.set("health", f64::from(tick + 1));
    }
    let timeline = agent.timeline();
    assert!(
        (500.0..=700.0).contains(&timeline.start_time()),
        "{}",
        timeline.start_time()
    );
    assert_eq!(value_at(timeline, 750.1, "health"), "6001");
    assert_eq!(value_at(timeline, 1000.0, "laps"), "470");
    assert!(timeline.switches()[0].1 >= timeline.start_time());
    let bars: Vec<_> = timeline
        .bars(1, 998.0, 998.0)
        .map(|bar| (&*bar.title, bar.to - bar.from))
        .collect();
    assert_eq!(bars, [("Wait 2 s", 2.0)]);
}

#[test]
fn memory_is_bounded_however_much_happens() {
    let mut timeline = Timeline::default();
    let switch = Switch {
        node: 0,
        phase: Phase::Running,
        what: "x".repeat(4096),
        why: String::new(),
    };
    for _ in 0..30_000 {
        timeline.push(Entry::Switch(switch.clone().into()));
        assert!(timeline.weight() < KEPT_BYTES * 5 / 4);
    }
    assert!(timeline.start() > 0 && timeline.switches().len() < 10_000);
}

#[test]
fn recording_can_begin_in_the_middle_and_time_never_goes_back() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    agent.tick(5.0);
    agent.recorder.turn_to("Another");
    agent.recorder.sample(&agent.instance, &*agent.view, 1.0);
    agent.recorder.sample(&agent.instance, &*agent.view, 2.0);
    let head = agent.timeline().head();
    assert_eq!((head.time, &*head.outline.agent), (6.0, "Another"));
    assert_eq!(head.action(), Some(agent.find("Wait 2 s")));
    assert_eq!(agent.timeline().moment_at(3).outline.agent, "Ghoul");
}

#[test]
fn breakpoints_stop_at_entries_and_exits_and_steps_at_each() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    agent.tick(1.0);
    let place = |title| {
        agent
            .timeline()
            .head()
            .outline
            .node(agent.find(title))
            .place()
    };
    let mut breakpoints = Breakpoints::default();
    assert_eq!(breakpoints.next_stop(agent.timeline()), None);
    breakpoints.on_entry.insert(place("Attack"));
    breakpoints.on_exit.insert(place("Wait 2 s"));
    agent.set("sees_player", true).tick(1.0);

    let timeline = agent.timeline();
    let describe = |stop: Option<Pause>| {
        let position = stop?.position;
        let (moment, node) = (timeline.moment_at(position), timeline.step_at(position)?);
        Some(format!(
            "{} {:?}",
            moment.outline.node(node).title(),
            moment.marks[node as usize].phase
        ))
    };
    let first = breakpoints.next_stop(timeline);
    assert_eq!(describe(first).unwrap(), "Wait 2 s Aborted");
    breakpoints.resume(first.unwrap().position, true);
    let step = breakpoints.next_stop(timeline);
    assert_eq!(describe(step).unwrap(), "Search Aborted");
    assert_eq!(
        timeline.step_before(step.unwrap().position),
        Some(first.unwrap().position)
    );
    assert_eq!(
        describe(breakpoints.next_stop(timeline)).unwrap(),
        "Attack Running"
    );
    assert_eq!(breakpoints.next_stop(timeline), None);
}

#[test]
fn files_that_do_not_fit_are_refused_whole() {
    let mut agent = Watched::new(HUNTER_KEYS, HUNTER);
    agent.tick(1.0);
    let mut timeline = Timeline::from_bytes(&agent.timeline().to_bytes()).unwrap();
    let mut looped = (*timeline.head().outline).clone();
    looped.nodes[0].parent = Some(1);
    for misfit in [
        Entry::Step(99, Phase::Running, None),
        Entry::Time(f64::NAN),
        Entry::Time(0.5),
        Entry::Tree(Arc::new(looped)),
    ] {
        let bytes = wrap(
            b"PTRC",
            1,
            &postcard::to_stdvec(&(
                timeline.end(),
                None::<Moment>,
                vec![Entry::Time(1.0), misfit],
            ))
            .unwrap(),
        );
        assert_eq!(timeline.absorb(&bytes), Err(DecodeError::Damaged));
    }
    assert_eq!(
        timeline.absorb(&wrap(b"PTRC", 2, &[0])),
        Err(DecodeError::UnknownVersion(2))
    );
    assert_eq!(
        (timeline.end(), timeline.head()),
        (agent.timeline().end(), agent.timeline().head())
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn a_streamed_copy_matches_and_watching_changes_nothing(
        inputs in prop::collection::vec((any::<bool>(), 0.0..1.0, 1..400usize), 1..40),
    ) {
        let (mut agent, mut unwatched) = (Watched::new(HUNTER_KEYS, HUNTER), Watched::new(HUNTER_KEYS, HUNTER));
        let mut copy = Timeline::default();
        for (sees, health, most_bytes) in inputs {
            agent.set("sees_player", sees).set("health", health).tick(1.0);
            unwatched.set("sees_player", sees).set("health", health);
            unwatched.instance.tick(Surroundings::new(&*unwatched.view, &mut BareHost, Time { now: agent.now, delta: 1.0 }));
            prop_assert_eq!(agent.instance.rest(), unwatched.instance.rest());
            let running = unwatched.instance.program().nodes().filter(|(id, _)| unwatched.instance.is_running(*id));
            prop_assert!(agent.timeline().head().running().eq(running.map(|(id, _)| id.number())));

            copy.absorb(&agent.timeline().excerpt(Some(copy.end()), most_bytes)).unwrap();
            prop_assert_eq!(copy.head(), &agent.timeline().moment_at(copy.end()));
        }
    }
}

#[test]
fn a_transition_says_which_it_is_and_why_it_fired() {
    let mut agent = Watched::new(
        HUNTER_KEYS,
        r#"StateMachine(transitions: [To(state: "Stunned", event: "hit")], children: [
            State(name: "Calm", child: Idle, transitions: [To(state: "Stunned", when: "health < 0"), To(state: "Chase", when: "sees_player")]),
            State(name: "Chase", child: Guard(when: "sees_player", child: Idle), transitions: [To(state: "Calm", on: Failure)]),
            State(name: "Stunned", child: Idle, transitions: [To(state: "Calm", after: 2)]),
        ])"#,
    );
    let way_into = |agent: &Watched, state| {
        let head = agent.timeline().head();
        let way = head.way_into(agent.find(state))?;
        Some(format!(
            "{}. {}",
            head.outline.node(way).label,
            head.explain(way)
        ))
    };
    agent.tick(1.0);
    agent.tick(1.0);
    assert_eq!(
        agent.set("sees_player", true).tick(1.0),
        "Calm went to Chase: sees_player became true"
    );
    assert_eq!(
        way_into(&agent, "Chase").unwrap(),
        "when sees_player. It fired at 0:03.00: sees_player became true."
    );
    assert!(
        agent
            .why("Stunned")
            .starts_with("Not reached: the machine is in Chase.")
    );
    let told = agent.set("sees_player", false).tick(1.0);
    assert!(
        told.ends_with("Chase went to Calm: Chase failed, as sees_player became false"),
        "{told}"
    );
    assert_eq!(way_into(&agent, "Chase"), None);
    agent
        .instance
        .send_event(&*agent.view, "hit", &Value::Unset)
        .unwrap();
    assert_eq!(agent.tick(1.0), "Calm went to Stunned: the event hit came");
    assert_eq!(
        way_into(&agent, "Stunned").unwrap(),
        "on hit. It fired at 0:05.00: the event hit came."
    );
    assert_eq!(
        agent.tick(2.0),
        "Stunned went to Calm: the time in Stunned was up"
    );
}
