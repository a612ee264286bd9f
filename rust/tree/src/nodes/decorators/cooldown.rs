use crate::prelude::*;

node! {
    /// Fails for a while after its child succeeds or fails. An abort does not start it,
    /// and it runs on while other branches do.
    Cooldown: Decorator, label "Cooldown {seconds} s" {
        /// How long it stays shut.
        seconds: Param<f64> => min(0.0).unit("s"),
        /// What to ration.
        child: Child,
        ready_at: Local<f64>,
    }
}

impl Behaviour for Cooldown {
    fn look(&self, cx: &mut Look) -> Outlook {
        let is_ready = cx.has_expired(self.ready_at);
        cx.look_if(is_ready, self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.has_expired(self.ready_at) {
            return Status::Failure;
        }
        let status = cx.run(self.child);
        if status != Status::Running {
            cx.start_timer(self.ready_at, &self.seconds);
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn its_end_wakes_a_sleeping_agent() {
        let root = r#"ReactiveSelector(children: [Cooldown(seconds: 6, child: Wait(name: "a", seconds: 1)), Idle(name: "i")])"#;
        let mut agent = TestAgent::new("", root);
        assert_eq!(agent.seconds(8), "+a|a!|+i|||||i~ +a");
        assert_eq!(agent.ticks, 5);
    }

    #[test]
    fn an_abort_does_not_start_it() {
        let mut agent = TestAgent::new("", r#"Cooldown(seconds: 9, child: Idle(name: "i"))"#);
        assert_eq!(
            [agent.seconds(1), agent.abort(), agent.seconds(1)],
            ["+i", "i~", "+i"]
        );
    }
}
