use crate::prelude::*;

node! {
    /// If a key is true, makes it false and succeeds. Otherwise it fails, so a reactive parent
    /// switches to its branch once for each time that the key is set.
    ConsumeTrigger: Action, label "Consume {key}" {
        /// The trigger.
        key: KeyOf<bool>,
    }
}

impl Behaviour for ConsumeTrigger {
    fn look(&self, cx: &mut Look) -> Outlook {
        if cx.read_key(self.key) == Some(true) {
            Outlook::Acts
        } else {
            Outlook::Fails
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if self.look(cx) == Outlook::Acts {
            cx.write(self.key, false)
        } else {
            Status::Failure
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn fires_once() {
        let root = r#"ReactiveSelector(children: [Sequence(children: [ConsumeTrigger(key: "hit"), Wait(name: "w", seconds: 1)]), Idle])"#;
        let mut agent = TestAgent::new(r#""hit": Bool(false)"#, root);
        agent.seconds(2);
        assert_eq!(agent.set("hit", true).seconds(4), "+w|w!||");
    }
}
