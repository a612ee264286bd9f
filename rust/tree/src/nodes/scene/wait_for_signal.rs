use crate::nodes::Scene;
use crate::prelude::*;

node! {
    /// Runs until a node emits a signal. Fails if that node is freed first.
    WaitForSignal: Action, label "Wait for {signal}", needs [Scene] {
        /// The signal's name.
        signal: Text,
        /// Whose it is: a path from the agent, or a `Var`. Left out, the agent's.
        node: Option<Param<NodeRef>>,
        /// A key for the signal's first argument.
        into: Option<KeyOf<Value>>,
        emitter: Scratch,
        early: Scratch,
    }
}

impl Behaviour for WaitForSignal {
    fn enter(&self, cx: &mut Tick) {
        self.listen(cx);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let site = cx.site();
        let early = cx
            .kept::<std::sync::Arc<[Value]>>(self.early)
            .and_then(|heard| heard.first().cloned());
        match early.or_else(|| cx.part_unwatched::<dyn Scene>()?.heard(site)) {
            Some(argument) => self
                .into
                .map_or(Status::Success, |key| cx.write(key, argument)),
            None if cx.kept::<Value>(self.emitter).is_some() => cx.sleep(),
            None => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        let site = cx.site();
        if let Some(scene) = cx.part::<dyn Scene>() {
            scene.stop_listening(site);
        }
        cx.keep(self.emitter, Value::Unset);
        cx.keep(self.early, Value::Unset);
    }

    /// A signal that came since the last tick must not be lost.
    fn save(&self, cx: &mut Look) -> Option<Value> {
        let site = cx.site();
        Some(vec![cx.part::<dyn Scene>()?.heard(site)?].into())
    }

    fn resume(&self, cx: &mut Tick, saved: Option<Value>) {
        if saved.is_some() {
            cx.keep(self.early, saved);
        }
        self.listen(cx);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        if cx.is_self_running() {
            self.exit(cx, Exit::Abort);
            self.listen(cx);
        }
    }
}

impl WaitForSignal {
    fn listen(&self, cx: &mut Tick) {
        let site = cx.site();
        let emitter = super::on_node(cx, &self.node, |scene, node| {
            scene.listen(site, node, &self.signal).map(|()| node)
        });
        // The agent cannot be freed without its tree, so it need not be watched as other nodes are.
        cx.keep(
            self.emitter,
            emitter.map(|emitter| {
                if self.node.is_some() {
                    Value::Node(emitter)
                } else {
                    true.into()
                }
            }),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::TestAgent;

    #[test]
    fn sleeps_until_the_signal_and_keeps_it_through_a_save() {
        let mut agent = TestAgent::with_host(
            r#""x": Float"#,
            r#"WaitForSignal(name: "w", signal: "hit", into: "x")"#,
            TestHost::default(),
        );
        agent.seconds(9);
        assert_eq!(agent.ticks, 2);
        agent.host.members.insert("hit".into(), 2.5.into());
        let mut loaded = agent.reloaded(TestHost::default());
        assert_eq!(
            (loaded.seconds(1), loaded.get("x")),
            ("w!".into(), 2.5.into())
        );
    }
}
