use crate::blackboard::{NodeRef, Value};
use crate::runtime::Site;

/// The methods, properties and signals of nodes. An error says what is wrong and what to do.
pub trait Scene {
    /// Calls a method and gives its result.
    fn call(&mut self, node: NodeRef, method: &str, arguments: &[Value]) -> Result<Value, String>;

    /// The value of `text` in the engine's own expression language, with `node` as its `self`.
    fn evaluate(
        &mut self,
        node: NodeRef,
        text: &str,
        inputs: &[(&str, Value)],
    ) -> Result<Value, String>;

    /// Reads a property. `position:x` reads a part of one.
    fn property(&mut self, node: NodeRef, property: &str) -> Result<Value, String>;

    /// Writes a property.
    fn set_property(&mut self, node: NodeRef, property: &str, value: &Value) -> Result<(), String>;

    /// Emits one of the node's own signals.
    fn emit(&mut self, node: NodeRef, signal: &str, arguments: &[Value]) -> Result<(), String>;

    /// Starts listening for `site`. The host wakes the agent when the signal comes.
    fn listen(&mut self, site: Site, node: NodeRef, signal: &str) -> Result<(), String>;

    /// The first argument of the signal, once it has come: unset if it has none.
    fn heard(&self, site: Site) -> Option<Value>;

    /// Stops listening for `site`.
    fn stop_listening(&mut self, site: Site);
}

crate::part!(Scene);
