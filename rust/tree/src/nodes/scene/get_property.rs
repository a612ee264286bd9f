use crate::nodes::Scene;
use crate::prelude::*;

node! {
    /// Copies a node's property to a key, and succeeds.
    GetProperty: Action, label "Get {property} into {into}", needs [Scene] {
        /// The property's name. `"position:y"` reads a part of one.
        property: Text,
        /// The key to write.
        into: KeyOf<Value>,
        /// Whose it is: a path from the agent, or a `Var`. Left out, the agent's.
        node: Option<Param<NodeRef>>,
    }
}

impl Behaviour for GetProperty {
    fn tick(&self, cx: &mut Tick) -> Status {
        let value = super::on_node(cx, &self.node, |scene, node| {
            scene.property(node, &self.property)
        });
        value.map_or(Status::Failure, |value| cx.write(self.into, value))
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::TestAgent;

    #[test]
    fn copies_the_value() {
        let mut agent = TestAgent::with_host(
            r#""x": Float"#,
            r#"GetProperty(property: "speed", into: "x")"#,
            TestHost::with_member("speed", 2.5),
        );
        agent.seconds(1);
        assert_eq!(agent.get("x"), 2.5.into());
    }
}
