use crate::prelude::*;
use crate::runtime::Properties;

/// The engine's own expression language.
pub trait Evaluator {
    /// The value of `expression`, with `node` as its `self`. An error says what is wrong.
    fn evaluate(
        &mut self,
        node: NodeRef,
        expression: &str,
        inputs: &[(&str, Value)],
    ) -> Result<Value, String>;
}

crate::part!(Evaluator);

node! {
    /// Evaluates a Godot `Expression` on a node. Fails if that gives `false`, and otherwise succeeds.
    /// It can call methods and use any Variant, but is slower than `Check` and `Set`, and is not checked until it runs.
    Evaluate: Action, label "Evaluate {expression}", needs [Evaluator] {
        /// Such as `"position.lerp(goal, delta)"`. It sees the node's members, the `inputs` and `delta`.
        expression: Text,
        /// Names for it to use. An unset key is null.
        inputs: Properties,
        /// Its `self`: a path from the agent, or a `Var`. Left out, the agent.
        node: Option<Param<NodeRef>>,
        /// A key for the result. With it, `false` is stored like any other result.
        into: Option<KeyOf<Value>>,
    }
}

impl Behaviour for Evaluate {
    fn tick(&self, cx: &mut Tick) -> Status {
        let mut inputs: Vec<_> = (self.inputs.iter())
            .map(|(name, value)| (&**name, cx.read(value).unwrap_or_default()))
            .collect();
        inputs.push(("delta", cx.delta().into()));
        let node = match &self.node {
            Some(node) => cx.read(node),
            None => cx.host().agent(),
        };
        let Some(evaluator) = cx.part::<dyn Evaluator>() else {
            return cx.lacks::<dyn Evaluator>();
        };
        let result = node.map(|node| evaluator.evaluate(node, &self.expression, &inputs));
        match (result, self.into) {
            (Some(Err(why)), _) => cx.fault(&why),
            (Some(Ok(result)), Some(key)) => cx.write(key, result),
            (None | Some(Ok(Value::Bool(false))), _) => Status::Failure,
            _ => Status::Success,
        }
    }
}
