use crate::prelude::*;

node! {
    /// Runs its child, then fails whatever the child did.
    AlwaysFail: Decorator, label "Always fail", compiled by analyse {
        /// What to run.
        child: Child,
    }
}

impl AlwaysFail {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        let child = builder.traits(self.child);
        Traits {
            may_fail: child.may_succeed || child.may_fail,
            may_succeed: false,
            ..child
        }
    }
}

impl Behaviour for AlwaysFail {
    fn look(&self, cx: &mut Look) -> Outlook {
        if cx.look(self.child) == Outlook::Acts {
            Outlook::Acts
        } else {
            Outlook::Fails
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.run(self.child) == Status::Running {
            Status::Running
        } else {
            Status::Failure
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
                TestAgent::new("", &format!(r#"AlwaysFail(name: "a", child: {child})"#)).seconds(2),
                "+a|a?"
            );
        }
    }
}
