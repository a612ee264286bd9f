use crate::prelude::*;

node! {
    /// Fails unless `when` holds, and aborts its child when it stops holding.
    Guard: Decorator, label "Guard: {when}", compiled by analyse {
        /// The condition, such as `"health < 0.2"`.
        when: Test,
        /// What to run meanwhile.
        child: Child,
    }
}

impl Guard {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        let answer = builder.constant_answer(self.when);
        let child = builder.traits(self.child);
        if answer == Some(false) {
            builder.warn_unreachable(self.child, "its guard is always false");
        }
        Traits {
            may_succeed: child.may_succeed && answer != Some(false),
            may_fail: child.may_fail || answer != Some(true),
            ..child
        }
    }
}

impl Behaviour for Guard {
    fn look(&self, cx: &mut Look) -> Outlook {
        let holds = cx.test(self.when);
        cx.look_if(holds, self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.run_while(self.child, |cx| cx.test(self.when))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn aborts_its_child_when_it_stops_holding() {
        let mut agent = TestAgent::new(
            r#""ok": Bool(true)"#,
            r#"Guard(name: "g", when: "ok", child: Idle(name: "i"))"#,
        );
        assert_eq!(agent.seconds(3), "+g +i||");
        assert_eq!(agent.set("ok", false).seconds(2), "i~ g?|+g g?");
    }
}
