use crate::prelude::*;

node! {
    /// Sends a named signal out of the tree, and succeeds. The tree need not know who listens:
    /// the `BehaviourTree` emits `signal_sent`, and calls the method that its inspector names for it.
    SendSignal: Action, label "Send {signal}[: {value}]", compiled by analyse {
        /// Any name.
        signal: Text,
        /// What to send with it.
        value: Option<Param<Value>>,
    }
}

impl SendSignal {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        builder.add_signal(&self.signal);
        Traits::action(true, false)
    }
}

impl Behaviour for SendSignal {
    fn tick(&self, cx: &mut Tick) -> Status {
        let value = self
            .value
            .as_ref()
            .and_then(|value| cx.read(value))
            .unwrap_or_default();
        if let Err(why) = cx.host().send_signal(&self.signal, &value) {
            cx.warn(&why);
        }
        Status::Success
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn passes_its_name_and_value_to_the_host() {
        let host = crate::nodes::scene::test_host::TestHost::default();
        let mut agent = TestAgent::with_host("", r#"SendSignal(signal: "bend", value: 2.1)"#, host);
        agent.seconds(1);
        assert_eq!(agent.host.log, ["send bend 2.1"]);
    }
}
