use crate::prelude::*;

node! {
    /// Runs all its children on every tick, in order. Once its result is decided, it aborts those
    /// that are still running, and waits for any that are uninterruptible.
    Parallel: Composite, label "Parallel[: {policy}]" {
        /// Each runs once.
        children: Children,
        /// What decides the result.
        ///
        /// - `All` succeeds when all do, and fails when one does.
        /// - `Any` succeeds when one does, and fails when all do.
        /// - `Race` ends as the first child to finish does.
        /// - `Main` ends as the first child in the list does, whatever the others do.
        /// - `Finish` waits for all, and succeeds if all did.
        policy: Policy => default("All"),
        finished: PerChild<bool>,
        has_failure: Local<bool>,
        decision: Local<Option<bool>>,
    }
}

choice!(Policy {
    All,
    Any,
    Race,
    Main,
    Finish
});

impl Policy {
    /// Whether that result of the child at `index` is the result of the whole.
    fn is_decided_by(self, index: usize, succeeded: bool) -> bool {
        match self {
            Self::All => !succeeded,
            Self::Any => succeeded,
            Self::Race => true,
            Self::Main => index == 0,
            Self::Finish => false,
        }
    }

    /// The result when all have finished, and none decided it.
    fn succeeds_in_the_end(self, has_failure: bool) -> bool {
        self != Self::Any && !has_failure
    }
}

impl Behaviour for Parallel {
    fn look(&self, cx: &mut Look) -> Outlook {
        let (mut acts, mut has_failure) = (false, false);
        for (index, child) in self.children.iter().enumerate() {
            match cx.look(*child) {
                Outlook::Acts => acts = true,
                // A failing condition after an action still fails, so that nothing is aborted for it.
                outlook
                    if self
                        .policy
                        .is_decided_by(index, outlook == Outlook::Succeeds) =>
                {
                    return outlook;
                }
                outlook => has_failure |= outlook == Outlook::Fails,
            }
        }
        if acts {
            Outlook::Acts
        } else {
            self.policy.succeeds_in_the_end(has_failure).into()
        }
    }

    fn enter(&self, cx: &mut Tick) {
        (0..self.children.len()).for_each(|index| cx.set(self.finished.at(index), false));
        cx.set(self.has_failure, false);
        cx.set(self.decision, None);
    }

    /// It keeps nothing by its children's places.
    fn edited(&self, _: &mut Tick, _: bool) {}

    fn tick(&self, cx: &mut Tick) -> Status {
        let mut is_waiting = false;
        for (index, child) in self.children.iter().copied().enumerate() {
            let is_decided = cx.get(self.decision).is_some();
            if cx.get(self.finished.at(index)) || (is_decided && !cx.is_held(child)) {
                continue;
            }
            let status = cx.run(child);
            is_waiting |= status == Status::Running;
            cx.set(self.finished.at(index), status != Status::Running);
            if status == Status::Failure {
                cx.set(self.has_failure, true);
            }
            if status != Status::Running
                && !is_decided
                && self.policy.is_decided_by(index, status == Status::Success)
            {
                cx.set(self.decision, Some(status == Status::Success));
            }
        }
        match cx.get(self.decision) {
            Some(succeeds) => self.wind_up(cx, succeeds),
            None if is_waiting => Status::Running,
            None => self
                .policy
                .succeeds_in_the_end(cx.get(self.has_failure))
                .into(),
        }
    }
}

impl Parallel {
    fn wind_up(&self, cx: &mut Tick, succeeds: bool) -> Status {
        let mut status = succeeds.into();
        for child in self.children.iter().rev() {
            if cx.is_held(*child) {
                status = Status::Running;
            } else {
                cx.abort(*child);
            }
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn policies() {
        for (policy, trace) in [
            ("All", "+p +a +b +c|b!|c? a~ p?|+p +a +b +c"),
            ("Any", "+p +a +b +c|b! c~ a~ p!|+p +a +b +c|b! c~ a~ p!"),
            ("Race", "+p +a +b +c|b! c~ a~ p!|+p +a +b +c|b! c~ a~ p!"),
            ("Main", "+p +a +b +c|b!|c?|a! p!"),
            ("Finish", "+p +a +b +c|b!|c?|a! p?"),
        ] {
            let children = r#"Wait(name: "a", seconds: 3), Wait(name: "b", seconds: 1), Invert(name: "c", child: Wait(seconds: 2))"#;
            assert_eq!(
                TestAgent::new(
                    "",
                    &format!(r#"Parallel(name: "p", policy: {policy}, children: [{children}])"#)
                )
                .seconds(4),
                trace,
                "{policy}"
            );
        }
    }

    #[test]
    fn waits_for_an_uninterruptible_child_and_enters_nothing_after_it() {
        let root = r#"Parallel(name: "p", children: [
            Sequence(children: [Uninterruptible(child: Wait(name: "u", seconds: 2)), Idle(name: "next")]),
            Idle(name: "i"), Invert(child: Wait(seconds: 1))])"#;
        assert_eq!(TestAgent::new("", root).seconds(3), "+p +u +i|i~|u! p?");
    }
}
