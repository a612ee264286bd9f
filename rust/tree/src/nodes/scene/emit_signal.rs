use crate::nodes::Scene;
use crate::prelude::*;

node! {
    /// Emits a signal that a node declares, and succeeds.
    EmitSignal: Action, label "Emit {signal}", needs [Scene] {
        /// The signal's name.
        signal: Text,
        /// What to pass.
        arguments: Vec<Param<Value>>,
        /// Whose it is: a path from the agent, or a `Var`. Left out, the agent's.
        node: Option<Param<NodeRef>>,
    }
}

impl Behaviour for EmitSignal {
    fn tick(&self, cx: &mut Tick) -> Status {
        let arguments = super::values_of(cx, &self.arguments);
        super::on_node(cx, &self.node, |scene, node| {
            scene.emit(node, &self.signal, &arguments)
        })
        .is_some()
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::TestAgent;

    #[test]
    fn passes_its_arguments() {
        let mut agent = TestAgent::with_host(
            r#""n": Int(2)"#,
            r#"EmitSignal(signal: "roared", arguments: [Var("n")])"#,
            TestHost::default(),
        );
        agent.seconds(1);
        assert_eq!(agent.host.log, ["emit roared [2]"]);
    }
}
