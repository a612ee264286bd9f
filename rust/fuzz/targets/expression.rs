//! Any text as an expression over a key of each type: parsed, checked and evaluated.

#![no_main]

use prowl_fuzz::{Agent, compile};

const KEYS: &str = r#"{"flag": Bool(true), "whole": Int(9223372036854775807), "number": Float(-0.5),
    "text": String("a"), "flat": Vector2(1, 2), "point": Vector3(1, 2, 3), "node": Node,
    "list": Array([1]), "map": Dictionary({1: 2}), "any": Any}"#;

libfuzzer_sys::fuzz_target!(|expression: &str| {
    prowl_tree::expr::key_mentions(expression);
    // The result goes back into a key, so that the second tick meets it as an operand.
    let tree = format!(r#"Tree(blackboard: {KEYS}, root: Set(key: "any", to: {expression:?}))"#);
    if let Some(mut agent) = compile(tree.as_bytes()).program.map(Agent::new) {
        agent.tick(2);
    }
});
