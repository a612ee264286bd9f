use crate::nodes::Scene;
use crate::prelude::*;

node! {
    /// Calls a method, in any script language. Fails if that returns `false`, and otherwise succeeds.
    Call: Action, label "Call {method}", needs [Scene] {
        /// The method's name.
        method: Text,
        /// What to pass.
        arguments: Vec<Param<Value>>,
        /// Whose it is: a path from the agent, or a `Var`. Left out, the agent's.
        node: Option<Param<NodeRef>>,
        /// A key for the result. With it, `false` is stored like any other result.
        into: Option<KeyOf<Value>>,
    }
}

impl Behaviour for Call {
    fn tick(&self, cx: &mut Tick) -> Status {
        let arguments = super::values_of(cx, &self.arguments);
        let result = super::on_node(cx, &self.node, |scene, node| {
            scene.call(node, &self.method, &arguments)
        });
        super::answer(cx, result, self.into)
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::TestAgent;

    #[test]
    fn false_fails_unless_it_is_stored() {
        let root = r#"Selector(children: [Call(name: "a", method: "try", arguments: [1]), Call(name: "b", method: "try", into: "ok")])"#;
        let mut agent =
            TestAgent::with_host(r#""ok": Bool"#, root, TestHost::with_member("try", false));
        assert_eq!(
            (agent.seconds(1), agent.get("ok")),
            ("+a a? +b b!".into(), false.into())
        );
        assert_eq!(agent.host.log, ["call try [1]", "call try []"]);
    }

    #[test]
    fn a_missing_method_is_reported_once() {
        let mut agent =
            TestAgent::with_host("", r#"Call(name: "a", method: "fly")"#, TestHost::default());
        assert_eq!(agent.seconds(2), "+a a?|+a a?");
        assert_eq!(agent.host.log, ["no fly"]);
    }
}
