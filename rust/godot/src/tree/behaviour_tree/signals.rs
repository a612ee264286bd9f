//! What a tree tells the game.

use prowl_tree::blackboard::Value;

use super::BehaviourTree;
use crate::engine::internals::BusySignal;
use crate::engine::prelude::*;
use crate::tree::value::to_variant;

struct Finished(BusySignal);

impl Default for Finished {
    fn default() -> Self {
        Self(BusySignal::new("finished"))
    }
}

pub fn emit_finished(tree: NodeRef, succeeded: bool) {
    let finished = global::<Finished>();
    finished.borrow().0.emit(tree, || [succeeded.to_variant()]);
}

pub fn emit_stopped(tree: NodeRef) {
    if let Some(mut tree) = lookup::<Object>(tree) {
        tree.emit_signal("stopped", &[]);
    }
}

/// Emits `signal_sent`, and calls the method that the inspector wires the signal to.
pub fn send_signal(tree: NodeRef, name: &str, value: &Value) -> Result<(), String> {
    let Some(mut tree) = lookup::<BehaviourTree>(tree) else {
        return Ok(());
    };
    let route = tree.bind().route(name);
    let value = to_variant(value);
    tree.emit_signal(
        "signal_sent",
        &[StringName::from(name).to_variant(), value.clone()],
    );
    let Some((path, method)) = route.filter(|_| tree.is_instance_valid()) else {
        return Ok(());
    };
    let advice = "correct it under Signals in the BehaviourTree's inspector";
    let receiver = tree
        .get_node_or_null(&path)
        .filter(|receiver| receiver.has_method(&method));
    let mut receiver = receiver.ok_or_else(|| {
        format!("the signal is wired to `{method}` on \"{path}\", which is not there; {advice}")
    })?;
    let arguments = [value];
    let count = usize::from(receiver.get_method_argument_count(&method) > 0);
    receiver
        .try_call(&method, &arguments[..count])
        .map(drop)
        .map_err(|_| format!("`{method}` cannot take this signal's value; {advice}"))
}
