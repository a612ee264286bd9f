use crate::prelude::*;

node! {
    /// Runs its child, then succeeds whatever the child did.
    AlwaysSucceed: Decorator, label "Always succeed", compiled by analyse {
        /// What to run.
        child: Child,
    }
}

impl AlwaysSucceed {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        let child = builder.traits(self.child);
        Traits {
            may_succeed: child.may_succeed || child.may_fail,
            may_fail: false,
            ..child
        }
    }
}

impl Behaviour for AlwaysSucceed {
    fn look(&self, cx: &mut Look) -> Outlook {
        if cx.look(self.child) == Outlook::Acts {
            Outlook::Acts
        } else {
            Outlook::Succeeds
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.run(self.child) == Status::Running {
            Status::Running
        } else {
            Status::Success
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn waits_for_its_child_and_replaces_the_result() {
        for child in ["Wait(seconds: 1)", "Invert(child: Wait(seconds: 1))"] {
            assert_eq!(
                TestAgent::new("", &format!(r#"AlwaysSucceed(name: "a", child: {child})"#))
                    .seconds(2),
                "+a|a!"
            );
        }
    }
}
