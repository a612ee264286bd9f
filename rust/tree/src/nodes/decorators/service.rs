use crate::prelude::*;

node! {
    /// Runs a task on entry and then at an interval, for as long as its child runs.
    /// The task comes first in each tick, and its result is ignored.
    Service: Decorator, label "Every {interval} s" {
        /// From one start of the task to the next. A task that is still running is not restarted.
        interval: Param<f64> => min(0.0).unit("s"),
        /// What to do at each interval, such as choosing a target.
        task: Option<Child>,
        /// The branch that it serves.
        child: Child,
        next_at: Local<f64>,
        result: Local<Option<bool>>,
    }
}

impl Behaviour for Service {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.next_at, 0.0);
        cx.set(self.result, None);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(task) = self.task else {
            return cx.run(self.child);
        };
        if cx.is_running(task) {
            cx.run(task);
        } else if cx.has_expired(self.next_at)
            && (cx.run(task) != Status::Running || cx.is_running(task))
        {
            cx.start_timer(self.next_at, &self.interval);
        }
        let succeeded = match cx
            .get(self.result)
            .map_or_else(|| cx.run(self.child), Status::from)
        {
            Status::Running => return Status::Running,
            status => status == Status::Success,
        };
        cx.set(self.result, Some(succeeded));
        if cx.is_held(task) {
            Status::Running
        } else {
            succeeded.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn runs_its_task_while_the_branch_is_active() {
        let root = r#"Sequence(children: [Service(interval: 2, task: Fail(name: "t"), child: Wait(name: "w", seconds: 5)), Idle])"#;
        assert_eq!(
            TestAgent::new("", root).seconds(8),
            "+t t? +w||+t t?||+t t?|w!||"
        );
    }
}
