use crate::prelude::*;

node! {
    /// Lets its child start a limited number of times, and fails from then on, until the tree restarts.
    RunLimit: Decorator, label "At most {times} times" {
        /// How many starts, aborted ones included.
        times: Param<i64> => default("1").min(0.0),
        /// What to limit.
        child: Child,
        starts: Local<i64>,
        is_allowed: Local<bool>,
    }
}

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
        let starts = cx.get(self.starts) + i64::from(is_allowed);
        cx.set(self.is_allowed, is_allowed);
        cx.set(self.starts, starts);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.get(self.is_allowed) {
            cx.run(self.child)
        } else {
            Status::Failure
        }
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
}
