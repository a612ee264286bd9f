use crate::nodes::Scene;
use crate::prelude::*;
use crate::runtime::Properties;

node! {
    /// Evaluates a Godot `Expression` on a node. Fails if that gives `false`, and otherwise succeeds.
    /// It can call methods and use any Variant, but is slower than `Check` and `Set`, and is not checked until it runs.
    Evaluate: Action, label "Evaluate {expression}", needs [Scene] {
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
        let result = super::on_node(cx, &self.node, |scene, node| {
            scene.evaluate(node, &self.expression, &inputs)
        });
        super::answer(cx, result, self.into)
    }
}
