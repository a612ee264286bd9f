use crate::prelude::*;

node! {
    /// Aborts its child and fails if the child takes too long.
    Timeout: Decorator, label "Timeout {seconds} s" {
        /// The time allowed.
        seconds: Param<f64> => min(0.0).unit("s"),
        /// Gives the child the tick on which the time runs out too, so that it may still finish then.
        inclusive: bool => default("false"),
        /// What to limit.
        child: Child,
        deadline: Local<f64>,
    }
}

impl Behaviour for Timeout {
    fn look(&self, cx: &mut Look) -> Outlook {
        let has_time =
            self.inclusive || cx.read(&self.seconds).is_some_and(|seconds| seconds > 0.0);
        cx.look_if(has_time, self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        cx.start_timer(self.deadline, &self.seconds);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !self.inclusive || cx.is_held(self.child) {
            return cx.run_while(self.child, |cx| !cx.has_expired(self.deadline));
        }
        match cx.run(self.child) {
            Status::Running if !cx.is_held(self.child) && cx.has_expired(self.deadline) => {
                Status::Failure
            }
            status => status,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn fails_only_a_slow_child() {
        let after = |wait: u8| {
            TestAgent::new(
                "",
                &format!(
                    r#"Timeout(name: "t", seconds: 3, child: Wait(name: "w", seconds: {wait}))"#
                ),
            )
            .seconds(4)
        };
        assert_eq!(after(9), "+t +w|||w~ t?");
        assert_eq!(after(2), "+t +w||w! t!|+t +w");
    }

    #[test]
    fn the_child_may_have_the_last_tick() {
        for (wait, trace) in [(2, "+t +w||w! t!"), (3, "+t +w||w~ t?")] {
            let root = format!(
                r#"Timeout(name: "t", seconds: 2, inclusive: true, child: Wait(name: "w", seconds: {wait}))"#
            );
            assert_eq!(TestAgent::new("", &root).seconds(3), trace);
        }
    }
}
