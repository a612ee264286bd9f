//! Random trees and inputs, in a form that owes nothing to the compiler.

use proptest::prelude::*;

/// The keys are `k0`, `k1` and `k2`, all `Int(0)`. `None` is unset.
pub type Keys = [Option<i64>; 3];

#[derive(Clone, Debug, PartialEq)]
pub enum Trace {
    Entered(usize),
    /// With whether it succeeded, or `None` for an abort.
    Exited(usize, Option<bool>),
    Wrote(String, Option<i64>),
}

/// Writes from outside, then some time.
#[derive(Clone, Debug)]
pub struct Step {
    pub writes: Vec<(usize, Option<i64>)>,
    /// Of the events `e0` and `e1`.
    pub events: Vec<usize>,
    pub delta: f64,
}

/// `kN < limit`, or its negation.
#[derive(Clone, Copy, Debug)]
pub struct When(pub usize, pub i64, pub bool);

impl When {
    pub fn holds(self, keys: &Keys) -> bool {
        keys[self.0].is_some_and(|value| value < self.1) != self.2
    }

    fn text(self) -> String {
        format!(
            "when: \"{}k{} < {}\",",
            if self.2 { "not " } else { "" },
            self.0,
            self.1
        )
    }
}

/// A transition.
#[derive(Clone, Debug)]
pub struct Way {
    /// The place of its state, or that and any multiple of their number.
    pub to: usize,
    pub event: Option<usize>,
    pub when: Option<When>,
    pub after: Option<f64>,
    pub on: Option<bool>,
}

impl Way {
    fn text(&self, states: usize) -> String {
        let fields = [
            self.event.map(|event| format!("event: \"e{event}\",")),
            self.when.map(When::text),
            self.after.map(|seconds| format!("after: {seconds},")),
            self.on
                .map(|on| format!("on: {},", if on { "Success" } else { "Failure" })),
        ];
        let fields: String = fields.into_iter().flatten().collect();
        format!("To(state: \"s{}\", {fields})", self.to % states)
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    StateMachine(Vec<Way>),
    /// With whether it ends its machine.
    State(Vec<Way>, bool),
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Parallel(&'static str),
    Guard(When),
    Cooldown(f64),
    Timeout(f64),
    Delay(f64),
    RunLimit(u8),
    Uninterruptible,
    Invert,
    AlwaysSucceed,
    AlwaysFail,
    Repeat,
    Check(When),
    Wait(f64),
    /// `kN = (kN + 1) % 3`.
    Set(usize),
    Erase(usize),
    Succeed,
    Fail,
    Idle,
    /// One that the reference does not know: the whole node, with `$` for each child, or `*` for a list of them.
    Other(&'static str),
}

#[derive(Clone, Debug)]
pub struct Shape(pub Kind, pub Vec<Shape>);

pub const SUBTREE: &str = r#"Tree(blackboard: {"k0": Int, "limit": Int}, private: {"own": Int(0)}, root: Guard(when: "k0 < limit",
    child: Sequence(children: [Set(key: "own", to: "own + 1"), Wait(seconds: Var("k0")), Set(key: "limit", to: "own % 3"), Wait(seconds: 0.5)])))"#;

impl Shape {
    pub fn to_file(&self) -> String {
        let keys = r#""k0": Int(0), "k1": Int(0), "k2": Int(0), "trigger": Bool(true)"#;
        format!("Tree(blackboard: {{{keys}}}, root: {})", self.text())
    }

    fn text(&self) -> String {
        self.text_at(0, 1)
    }

    /// As the child at `place`, of `count`.
    fn text_at(&self, place: usize, count: usize) -> String {
        let transitions = |ways: &[Way], states| {
            let ways: Vec<_> = ways.iter().map(|way| way.text(states)).collect();
            format!("transitions: [{}]", ways.join(", "))
        };
        let children = self.1.iter().enumerate();
        let children: Vec<_> = children
            .map(|(place, child)| child.text_at(place, self.1.len()))
            .collect();
        let list = format!("children: [{}]", children.join(", "));
        let child = children
            .first()
            .map(|child| format!("child: {child}"))
            .unwrap_or_default();
        let fields = match &self.0 {
            Kind::Other(text) => {
                return children
                    .iter()
                    .fold(text.replace('*', &list), |text, child| {
                        text.replacen('$', child, 1)
                    });
            }
            Kind::Sequence | Kind::Selector | Kind::ReactiveSequence | Kind::ReactiveSelector => {
                list
            }
            Kind::Parallel(policy) => format!("policy: {policy}, {list}"),
            Kind::StateMachine(ways) => format!("{}, {list}", transitions(ways, children.len())),
            Kind::State(ways, ends) => {
                format!(
                    "name: \"s{place}\", ends_machine: {ends}, {}, {child}",
                    transitions(ways, count)
                )
            }
            Kind::Guard(when) | Kind::Check(when) => when.text() + &child,
            Kind::Cooldown(time) | Kind::Timeout(time) | Kind::Delay(time) | Kind::Wait(time) => {
                format!("seconds: {time}, {child}")
            }
            Kind::RunLimit(times) => format!("times: {times}, {child}"),
            Kind::Set(key) => format!("key: \"k{key}\", to: \"(k{key} + 1) % 3\""),
            Kind::Erase(key) => format!("key: \"k{key}\""),
            _ => child,
        };
        let debug = format!("{:?}", self.0);
        format!("{}({fields})", debug.split('(').next().unwrap())
    }
}

fn when() -> impl Strategy<Value = When> {
    (0..3usize, 1..3i64, any::<bool>()).prop_map(|(key, limit, negated)| When(key, limit, negated))
}

fn seconds() -> impl Strategy<Value = f64> {
    (0..8u8).prop_map(|quarters| f64::from(quarters) / 4.0)
}

fn ways(most: usize) -> impl Strategy<Value = Vec<Way>> {
    use prop::option::weighted;
    let conditions = (
        weighted(0.4, 0..2usize),
        weighted(0.4, when()),
        weighted(0.3, seconds()),
        weighted(0.25, any::<bool>()),
    );
    let way = (0..6usize, conditions).prop_map(|(to, (event, when, after, on))| Way {
        to,
        event,
        when,
        after,
        on,
    });
    prop::collection::vec(way, 0..=most)
}

fn machine(child: BoxedStrategy<Shape>) -> impl Strategy<Value = Shape> {
    let state = (ways(3), prop::bool::weighted(0.2), child)
        .prop_map(|(ways, ends, child)| Shape(Kind::State(ways, ends), vec![child]));
    (ways(2), prop::collection::vec(state, 1..4))
        .prop_map(|(ways, states)| Shape(Kind::StateMachine(ways), states))
}

/// One of `plain` or, now and then, of `others`.
fn mixed(
    plain: impl Strategy<Value = Kind> + 'static,
    others: &'static [&'static str],
) -> BoxedStrategy<Kind> {
    if others.is_empty() {
        return plain.boxed();
    }
    prop_oneof![2 => plain, 1 => prop::sample::select(others).prop_map(Kind::Other)].boxed()
}

fn tree(
    [leaves, decorators, composites, pairs]: [&'static [&'static str]; 4],
) -> impl Strategy<Value = Shape> {
    let leaf = prop_oneof![
        6 => seconds().prop_map(Kind::Wait),
        3 => when().prop_map(Kind::Check),
        2 => (0..3usize).prop_map(Kind::Set),
        1 => (0..3usize).prop_map(Kind::Erase),
        3 => prop::sample::select(vec![Kind::Succeed, Kind::Fail, Kind::Idle]),
    ];
    mixed(leaf, leaves).prop_map(|kind| Shape(kind, Vec::new())).prop_recursive(6, 40, 3, move |inner| {
        let decorator = prop_oneof![
            4 => when().prop_map(Kind::Guard),
            3 => Just(Kind::Uninterruptible),
            2 => seconds().prop_map(Kind::Cooldown),
            2 => seconds().prop_map(Kind::Timeout),
            1 => seconds().prop_map(Kind::Delay),
            1 => (0..4u8).prop_map(Kind::RunLimit),
            2 => prop::sample::select(vec![Kind::Invert, Kind::AlwaysSucceed, Kind::AlwaysFail, Kind::Repeat]),
        ];
        let composite = prop_oneof![
            2 => Just(Kind::ReactiveSelector),
            3 => prop::sample::select(vec![Kind::Sequence, Kind::Selector, Kind::ReactiveSequence]),
            1 => prop::sample::select(vec!["All", "Any", "Race", "Main", "Finish"]).prop_map(Kind::Parallel),
        ];
        let shape = |kind: BoxedStrategy<Kind>, count| (kind, prop::collection::vec(inner.clone(), count)).prop_map(|(kind, children)| Shape(kind, children));
        prop_oneof![
            5 => shape(mixed(decorator, decorators), 1..2),
            5 => shape(mixed(composite, composites), 1..4),
            1 => shape(mixed(Just(Kind::ReactiveSelector), pairs), 2..3),
            2 => machine(inner.clone()),
        ]
    })
}

/// Trees of the nodes that the reference knows.
pub fn plain_tree() -> impl Strategy<Value = Shape> {
    tree([&[]; 4])
}

/// Trees of every node that needs no engine.
pub fn any_tree() -> impl Strategy<Value = Shape> {
    tree([
        &[
            "RandomWait(min: 0, max: 2)",
            r#"Wait(seconds: Var("k1"))"#,
            r#"Hold(seconds: 0.75, child: Check(when: "k0 == 1"))"#,
            r#"ConsumeTrigger(key: "trigger")"#,
            r#"Set(key: "trigger", to: "is_set(k2)")"#,
            r#"Subtree(tree: "sub", with: {"k0": Var("k2"), "limit": 2})"#,
        ],
        &[
            "Chance(probability: 0.5, child: $)",
            "Repeat(times: 3, child: $)",
            r#"Repeat(times: Var("k0"), until: Failure, child: $)"#,
            r#"ForEach(items: [2, 0, 1], key: "k1", child: $)"#,
            r#"Scored(score: "k0", child: $)"#,
            "Cooldown(seconds: 0.75, after: Success, child: $)",
            "Repeat(times: 2, lap_per_tick: true, child: $)",
            "RunLimit(times: 2, counts: Failures, child: $)",
            "Timeout(seconds: 0.5, inclusive: true, child: $)",
        ],
        &[
            "RandomSequence(*)",
            "RandomSelector(*)",
            "WeightedSelector(*)",
            "UtilitySelector(*)",
            "WeightedSelector(stop_on_failure: true, *)",
            "Parallel(failures: 2, *)",
            "Parallel(successes: 2, failures: 1, repeat: true, *)",
            "ReactiveSelector(rerun: true, *)",
            "ReactiveSequence(rerun: true, *)",
            "ResumingSequence(*)",
        ],
        &[
            "Service(interval: 0.75, task: $, child: $)",
            r#"UtilitySelector(inertia: 0.5, children: [Scored(score: "k0", child: $), Scored(score: "k1 + 0.25", child: $)])"#,
            r#"WeightedSelector(children: [Scored(score: "k2", child: $), $])"#,
        ],
    ])
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let write = (0..3usize, prop::option::weighted(0.9, 0..3i64));
    let writes = prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec(write, 1..3)];
    let events = prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec(0..2usize, 1..4)];
    let step = (writes, events, 1..3u8).prop_map(|(writes, events, eighths)| Step {
        writes,
        events,
        delta: f64::from(eighths) / 8.0,
    });
    prop::collection::vec(step, 1..100)
}
