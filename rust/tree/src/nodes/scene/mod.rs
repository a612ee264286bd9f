//! Leaves that use the methods, properties and signals of nodes.

mod part;
#[cfg(test)]
pub(crate) mod test_host;

pub use evaluate::Evaluator;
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
    let found = match node {
        Some(node) => Some(cx.read(node)?),
        None => cx.host().agent(),
    };
    let Some((scene, node)) = cx.part::<dyn Scene>().zip(found) else {
        cx.lacks::<dyn Scene>();
        return None;
    };
    work(scene, node).map_err(|why| cx.fault(&why)).ok()
}

/// The values of `arguments`. An unset key is passed as null.
fn values_of(cx: &mut Tick, arguments: &[Param<Value>]) -> Vec<Value> {
    arguments
        .iter()
        .map(|argument| cx.read(argument).unwrap_or_default())
        .collect()
}
