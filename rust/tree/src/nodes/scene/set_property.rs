use crate::nodes::Scene;
use crate::prelude::*;

node! {
    /// Writes a node's property, and succeeds. Fails if the value is unset.
    SetProperty: Action, label "Set {property} to {value}", needs [Scene] {
        /// The property's name. `"position:y"` writes a part of one.
        property: Text,
        /// What to write.
        value: Param<Value>,
        /// Whose it is: a path from the agent, or a `Var`. Left out, the agent's.
        node: Option<Param<NodeRef>>,
    }
}

impl Behaviour for SetProperty {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(value) = cx.read(&self.value) else {
            return Status::Failure;
        };
        super::on_node(cx, &self.node, |scene, node| {
            scene.set_property(node, &self.property, &value)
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
    fn writes_only_a_value_that_is_set() {
        let mut agent = TestAgent::with_host(
            r#""x": Float"#,
            r#"SetProperty(name: "s", property: "speed", value: Var("x"))"#,
            TestHost::default(),
        );
        assert_eq!(agent.seconds(1), "+s s?");
        assert_eq!(agent.set("x", 2.5).seconds(1), "+s s!");
        assert_eq!(agent.host.members["speed"], 2.5.into());
    }
}
