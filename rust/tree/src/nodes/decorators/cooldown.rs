use crate::prelude::*;

node! {
    /// Fails for a while after its child succeeds or fails. An abort does not start it,
    /// and it runs on while other branches do.
    Cooldown: Decorator, label "Cooldown {seconds} s[ after {after}]", compiled by analyse {
        /// How long it stays shut.
        seconds: Param<f64> => min(0.0).unit("s"),
        /// The child's result that starts it.
        after: After => default("Either"),
        /// A `private` key for the time at which it ends, counted from the tree's start. Cooldowns with
        /// one key are one cooldown, which `IsCooledDown` asks about and `Erase` ends. With a default, it starts shut.
        key: Option<KeyOf<f64>>,
        /// What to ration.
        child: Child,
        ready_at: Local<f64>,
    }
}

choice!(After {
    Either,
    Success,
    Failure
});

impl Cooldown {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if let Some((key, item)) = self.key.zip(node.field("key"))
            && builder.is_shared(key)
        {
            builder.error(
                item.span,
                "a cooldown's key holds a time of this agent's own; move it to `private`",
            );
        }
        Traits::ACTION
    }

    #[inline]
    fn is_ready(&self, cx: &mut Look) -> bool {
        match self.key {
            Some(key) => cx.read_key(key).is_none_or(|end| cx.is_due(end)),
            None => cx.has_expired(self.ready_at),
        }
    }

    fn start(&self, cx: &mut Tick) {
        cx.start_timer(self.ready_at, &self.seconds);
        if let Some(key) = self.key {
            let end = cx.get(self.ready_at);
            cx.write(key, end);
        }
    }
}

impl Behaviour for Cooldown {
    fn look(&self, cx: &mut Look) -> Outlook {
        let is_ready = self.is_ready(cx);
        cx.look_if(is_ready, self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.is_held(self.child) && !self.is_ready(cx) {
            return Status::Failure;
        }
        let status = cx.run(self.child);
        match (status, self.after) {
            (Status::Running, _)
            | (Status::Success, After::Failure)
            | (Status::Failure, After::Success) => {}
            _ => self.start(cx),
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestAgent, problems, program};

    #[test]
    fn its_end_wakes_a_sleeping_agent() {
        let root = r#"ReactiveSelector(children: [Cooldown(seconds: 6, child: Wait(name: "a", seconds: 1)), Idle(name: "i")])"#;
        let mut agent = TestAgent::new("", root);
        assert_eq!(agent.seconds(8), "+a|a!|+i|||||i~ +a");
        assert_eq!(agent.ticks, 5);
    }

    #[test]
    fn only_the_chosen_result_starts_it() {
        for (after, child, runs) in [
            ("Success", "Succeed", 1),
            ("Success", "Fail", 3),
            ("Failure", "Succeed", 3),
            ("Failure", "Fail", 1),
            ("Either", "Fail", 1),
        ] {
            let root =
                format!(r#"Cooldown(seconds: 9, after: {after}, child: {child}(name: "a"))"#);
            let trace = TestAgent::new("", &root).seconds(3);
            assert_eq!(trace.matches("+a").count(), runs, "{after} {child}");
        }
    }

    #[test]
    fn one_key_is_one_cooldown() {
        let text = r#"Tree(private: {"k": Float(2.0)}, root: Selector(children: [
            Cooldown(seconds: 2, key: "k", child: Succeed(name: "a")),
            Cooldown(seconds: 2, key: "k", child: Succeed(name: "b")),
            Invert(name: "shut", child: IsCooledDown(key: "k"))]))"#;
        assert_eq!(
            TestAgent::of(program(text, &[]), crate::BareHost).seconds(4),
            "+shut shut!|+a a!|+shut shut!|+a a!"
        );
    }

    #[test]
    fn its_key_must_be_private() {
        let root = r#"Cooldown(seconds: 2, key: "k", child: Idle)"#;
        assert!(problems(r#""k": Float"#, root)[0].contains("move it to `private`"));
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
