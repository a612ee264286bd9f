use prowl_tree::prelude::*;

node! {
    /// Sends a named signal as its child starts, and the same name with `false` when that ends for
    /// any reason. It sends again after a saved state is loaded, so a listener is never left behind.
    HoldSignal: Decorator, label "While signalling {signal}", compiled by analyse {
        /// Any name.
        signal: Text,
        /// What to send at the start. Left out, `true`.
        value: Option<Param<Value>>,
        /// What to run meanwhile.
        child: Child,
    }
}

impl HoldSignal {
    fn send(&self, cx: &mut Tick, value: &Value) {
        if let Err(why) = cx.host().send_signal(&self.signal, value) {
            cx.warn(&why);
        }
    }

    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        builder.add_signal(&self.signal);
        Traits {
            is_condition: false,
            ..builder.traits(self.child)
        }
    }
}

impl Behaviour for HoldSignal {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        let value = self
            .value
            .as_ref()
            .map_or(Some(true.into()), |value| cx.read(value));
        self.send(cx, &value.unwrap_or_default());
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.run(self.child)
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        self.send(cx, &false.into());
    }

    fn resume(&self, cx: &mut Tick, _: Option<Value>) {
        self.enter(cx);
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::agent_on;

    #[test]
    fn is_listed_for_the_inspector() {
        let text = crate::testing::tree("", r#"HoldSignal(signal: "glow", child: Idle())"#);
        assert_eq!(
            crate::testing::program(&text, &[]).signals(),
            ["glow".into()]
        );
    }

    #[test]
    fn is_lifted_when_its_child_fails() {
        let root =
            r#"HoldSignal(name: "h", signal: "glow", child: Invert(child: Wait(seconds: 1)))"#;
        let mut agent = agent_on("", root, TestHost::default());
        assert_eq!(agent.seconds(2), "+h|h?");
        assert_eq!(agent.host.log, ["glow true", "glow false"]);
    }

    #[test]
    fn is_sent_again_after_a_load_and_lifted_on_an_abort() {
        let root = r#"HoldSignal(signal: "bend", value: 2.1, child: Idle())"#;
        let mut agent = agent_on("", root, TestHost::default());
        agent.seconds(1);
        let mut loaded = agent.reloaded(TestHost::default());
        loaded.abort();
        assert_eq!(loaded.host.log, ["bend 2.1", "bend false"]);
    }
}
