//! Leaves that use the methods, properties and signals of nodes.

mod part;
#[cfg(test)]
pub(crate) mod test_host;

use std::marker::PhantomData;

pub use part::Scene;

use crate::prelude::*;

crate::kinds!(
    call::Call,
    emit_signal::EmitSignal,
    evaluate::Evaluate,
    get_property::GetProperty,
    set_property::SetProperty,
    wait_for_signal::WaitForSignal,
);

/// Does `work` on `node`, or on the agent if there is none. An error is reported, and gives `None`.
fn on_node<T>(
    cx: &mut Tick,
    node: &Option<Param<NodeRef>>,
    work: impl FnOnce(&mut dyn Scene, NodeRef) -> Result<T, String>,
) -> Option<T> {
    // It keeps an object that counts references alive, should the work erase its key.
    let held = match node {
        Some(node) => Some(cx.read(&Param::<Value>(node.0.clone(), PhantomData))?),
        None => None,
    };
    let found = match &held {
        Some(value) => Some(object_in(cx, value)?),
        None => cx.host().agent(),
    };
    let Some((scene, node)) = cx.part::<dyn Scene>().zip(found) else {
        cx.lacks::<dyn Scene>();
        return None;
    };
    work(scene, node).map_err(|why| cx.fault(&why)).ok()
}

/// Stores `result`, or else fails if it is `false`. With no result, it fails.
fn answer(cx: &mut Tick, result: Option<Value>, into: Option<KeyOf<Value>>) -> Status {
    match (result, into) {
        (Some(result), Some(key)) => cx.write(key, result),
        (None | Some(Value::Bool(false)), _) => Status::Failure,
        _ => Status::Success,
    }
}

/// The object that `value` is, or is the path of.
fn object_in(cx: &mut Tick, value: &Value) -> Option<NodeRef> {
    if let Value::Opaque(opaque) = value
        && let Some(object) = opaque.object()
    {
        return Some(object);
    }
    match value.clone().into_plain() {
        Value::Node(node) => Some(node),
        Value::String(path) => cx.find_node(&path),
        _ => {
            cx.fault(&format!(
                "`node` must be an object or a node's path, not {value}"
            ));
            None
        }
    }
}

/// The values of `arguments`. An unset key is passed as null.
fn values_of(cx: &mut Tick, arguments: &[Param<Value>]) -> Vec<Value> {
    arguments
        .iter()
        .map(|argument| cx.read(argument).unwrap_or_default())
        .collect()
}
