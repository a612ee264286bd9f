//! Branches that both peers need, where one of Prowl's nodes alone has another rule.

use super::Node;

/// A composite of `kind`. With no child that runs, it is `empty`, which keeps the others.
pub fn composite(kind: Node, children: Vec<Node>, empty: &'static str) -> Node {
    match children.iter().all(Node::is_left_out) {
        true => beside(Node::new(empty), children),
        false => kind.children(children),
    }
}

/// `node`, with others that never ran kept after it, disabled.
pub fn beside(node: Node, others: Vec<Node>) -> Node {
    if others.is_empty() {
        return node;
    }
    let others = others.into_iter().map(Node::disabled);
    Node::new("Sequence").children(Vec::from_iter(std::iter::once(node).chain(others)))
}

/// A peer's reactive composite runs its earlier children on every tick. Where looking at them gives
/// the same, ours does only that, so that the agent can sleep.
pub fn reactive(kind: &'static str, children: Vec<Node>) -> Node {
    let is_seen = match kind {
        "ReactiveSequence" => Node::is_condition,
        _ => Node::fails_only_by_conditions,
    };
    let mut earlier = children
        .iter()
        .filter(|child| !child.is_left_out())
        .rev()
        .skip(1);
    let node = Node::new(kind).with_if(!earlier.all(is_seen), "rerun", true);
    composite(node, children, "Succeed")
}

pub fn scored(weight: f64, child: Node) -> Node {
    match weight {
        1.0 => child,
        _ => Node::new("Scored")
            .with("score", format!("{weight:?}"))
            .child(child),
    }
}

/// Both peers run one lap in each tick.
pub fn repeat(times: Option<i64>, until: Option<&str>, child: Node) -> Node {
    Node::new("Repeat")
        .with_if(times.is_some(), "times", times.unwrap_or_default())
        .with_if(until.is_some(), "until", until.unwrap_or_default())
        .with("lap_per_tick", true)
        .child(child)
}

/// Fails as soon as `child` does, and succeeds when the laps run out.
pub fn repeat_unless_it_fails(times: i64, child: Node) -> Node {
    repeat(Some(times), Some("Failure"), child).under("Invert")
}

pub fn sequence(children: impl Into<Vec<Node>>) -> Node {
    Node::new("Sequence").children(children)
}

pub fn selector(children: impl Into<Vec<Node>>) -> Node {
    Node::new("Selector").children(children)
}

pub fn check(when: &str) -> Node {
    Node::new("Check").text("when", when)
}

pub fn set(key: &str, to: &str) -> Node {
    Node::new("Set").text("key", key).text("to", to)
}

pub fn evaluate(expression: &str, inputs: &[(impl AsRef<str>, String)]) -> Node {
    Node::new("Evaluate")
        .text("expression", expression)
        .map("inputs", inputs)
}

/// One with no inputs.
pub fn evaluate_alone(expression: &str) -> Node {
    Node::new("Evaluate").text("expression", expression)
}
