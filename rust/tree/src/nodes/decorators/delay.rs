use crate::prelude::*;

node! {
    /// Waits, then runs its child.
    Delay: Decorator, label "After {seconds} s", compiled by analyse {
        /// How long to wait first.
        seconds: Param<f64> => min(0.0).unit("s"),
        /// What to run then.
        child: Child,
        starts_at: Local<f64>,
    }
}

impl Delay {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        Traits {
            is_condition: false,
            ..builder.traits(self.child)
        }
    }
}

impl Behaviour for Delay {
    fn enter(&self, cx: &mut Tick) {
        cx.start_timer(self.starts_at, &self.seconds);
    }

    /// One that has been put around a running node does not hold that up.
    fn edited(&self, cx: &mut Tick, _: bool) {
        if cx.is_running(self.child) {
            cx.set(self.starts_at, 0.0);
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.has_expired(self.starts_at) {
            cx.run(self.child)
        } else {
            Status::Running
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn enters_its_child_late() {
        assert_eq!(
            TestAgent::new(
                "",
                r#"Delay(name: "d", seconds: 3, child: Fail(name: "f"))"#
            )
            .seconds(4),
            "+d|||+f f? d?"
        );
    }
}
