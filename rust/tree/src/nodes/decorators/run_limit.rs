use crate::prelude::*;

node! {
    /// Lets its child run a limited number of times, and fails from then on, until the tree restarts.
    RunLimit: Decorator, label "At most {times} times" {
        /// How many runs may count.
        times: Param<i64> => default("1").min(0.0),
        /// Which do. `Starts` includes those that are aborted, and `Results` does not.
        counts: Counts => default("Starts"),
        /// What to limit.
        child: Child,
        starts: Local<i64>,
        is_allowed: Local<bool>,
    }
}

choice!(Counts {
    Starts,
    Successes,
    Failures,
    Results
});

impl RunLimit {
    fn has_runs_left(&self, cx: &mut Look) -> bool {
        cx.get(self.starts) < cx.read(&self.times).unwrap_or(0)
    }
}

impl Behaviour for RunLimit {
    fn look(&self, cx: &mut Look) -> Outlook {
        let is_allowed = self.has_runs_left(cx);
        cx.look_if(is_allowed, self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        let is_allowed = self.has_runs_left(cx);
        let starts = cx.get(self.starts) + i64::from(is_allowed && self.counts == Counts::Starts);
        cx.set(self.is_allowed, is_allowed);
        cx.set(self.starts, starts);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.get(self.is_allowed) {
            return Status::Failure;
        }
        let status = cx.run(self.child);
        if let (Status::Success, Counts::Successes | Counts::Results)
        | (Status::Failure, Counts::Failures | Counts::Results) = (status, self.counts)
        {
            let runs = cx.get(self.starts) + 1;
            cx.set(self.starts, runs);
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn stops_after_the_limit() {
        assert_eq!(
            TestAgent::new(
                "",
                r#"RunLimit(times: 2, child: Wait(name: "w", seconds: 1))"#
            )
            .seconds(6),
            "+w|w!|+w|w!||"
        );
    }

    #[test]
    fn may_count_only_some_results() {
        for (counts, child, runs) in [
            ("Successes", "Succeed", 1),
            ("Successes", "Fail", 3),
            ("Failures", "Fail", 1),
            ("Failures", "Succeed", 3),
            ("Results", "Fail", 1),
        ] {
            let root = format!(r#"RunLimit(counts: {counts}, child: {child}(name: "a"))"#);
            let trace = TestAgent::new("", &root).seconds(3);
            assert_eq!(trace.matches("+a").count(), runs, "{counts} {child}");
        }
        let mut agent = TestAgent::new("", r#"RunLimit(counts: Results, child: Idle(name: "i"))"#);
        assert_eq!(
            [agent.seconds(1), agent.abort(), agent.seconds(1)],
            ["+i", "i~", "+i"]
        );
    }
}
