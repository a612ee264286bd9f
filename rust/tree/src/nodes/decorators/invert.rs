use crate::prelude::*;

node! {
    /// Turns its child's success into failure, and failure into success.
    Invert: Decorator, label "Not", compiled by analyse {
        /// What to invert.
        child: Child,
    }
}

impl Invert {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        builder.traits(self.child).inverted()
    }
}

impl Behaviour for Invert {
    fn look(&self, cx: &mut Look) -> Outlook {
        match cx.look(self.child) {
            Outlook::Acts => Outlook::Acts,
            outlook => (outlook == Outlook::Fails).into(),
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        match cx.run(self.child) {
            Status::Running => Status::Running,
            status => (status == Status::Failure).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn swaps_the_result() {
        assert_eq!(
            TestAgent::new("", r#"Invert(name: "i", child: Fail)"#).seconds(1),
            "+i i!"
        );
        assert_eq!(
            TestAgent::new("", r#"Invert(name: "i", child: Wait(seconds: 1))"#).seconds(2),
            "+i|i?"
        );
    }
}
