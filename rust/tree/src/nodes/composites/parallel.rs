use crate::prelude::*;

node! {
    /// Runs all its children on every tick, in order. Once its result is decided, it ends that
    /// round, aborts those that are still running, and waits for any that are uninterruptible.
    Parallel: Composite, label "Parallel[: {policy}][, {successes} to succeed][, {failures} to fail]", compiled by analyse {
        /// Each runs once, unless `repeat` is on.
        children: Children,
        /// What decides the result, unless `successes` or `failures` does.
        ///
        /// - `All` succeeds when all do, and fails when one does.
        /// - `Any` succeeds when one does, and fails when all do.
        /// - `Race` ends as the first child to finish does.
        /// - `Main` ends as the first child in the list does, and the others run only while it does.
        /// - `Finish` waits for all, and succeeds if all did.
        policy: Policy => default("All"),
        /// It succeeds once this many have. With only `failures`, all the rest must.
        successes: Option<i64> => min(1.0),
        /// It fails once this many have, or all have finished. With only `successes`, as soon as too few are left.
        failures: Option<i64> => min(1.0),
        /// Starts each finished child again on the next tick. Only the results of one tick count then.
        repeat: bool => default("false"),
        counts: Analysed<Option<Counts>> => since_version(2),
        finished: PerChild<bool>,
        has_failure: Local<bool>,
        decision: Local<Option<bool>>,
        succeeded: PerChild<bool> => since_version(2),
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
}

/// Numbers of children, by their results.
#[derive(Clone, Copy, Default)]
struct Counts {
    successes: i64,
    failures: i64,
}

impl Counts {
    fn add(&mut self, succeeded: bool) {
        self.successes += i64::from(succeeded);
        self.failures += i64::from(!succeeded);
    }
}

impl Behaviour for Parallel {
    fn look(&self, cx: &mut Look) -> Outlook {
        let (mut acts, mut ended) = (false, Counts::default());
        for (index, child) in self.children.iter().enumerate() {
            let outlook = cx.look(*child);
            if outlook == Outlook::Acts {
                acts = true;
                continue;
            }
            ended.add(outlook == Outlook::Succeeds);
            // A failing condition after an action still fails, so that nothing is aborted for it.
            if self.is_decided_by(index, outlook == Outlook::Succeeds, ended) {
                return outlook;
            }
        }
        let ending = self.ending(ended.failures > 0).filter(|_| !acts);
        ending.map_or(Outlook::Acts, Outlook::from)
    }

    fn enter(&self, cx: &mut Tick) {
        self.forget_results(cx);
        cx.set(self.decision, None);
    }

    /// It keeps nothing by its children's places.
    fn edited(&self, _: &mut Tick, _: bool) {}

    fn tick(&self, cx: &mut Tick) -> Status {
        let was_decided = cx.get(self.decision).is_some();
        if self.repeat && !was_decided {
            self.forget_results(cx);
        }
        let (mut is_waiting, mut ended) = (false, self.ended(cx));
        for (index, child) in self.children.iter().copied().enumerate() {
            let is_decided = cx.get(self.decision).is_some();
            let is_over = was_decided || (is_decided && self.policy == Policy::Main);
            if cx.get(self.finished.at(index)) || (is_over && !cx.is_held(child)) {
                continue;
            }
            let status = cx.run(child);
            if status == Status::Running {
                is_waiting = true;
                continue;
            }
            let succeeded = status == Status::Success;
            cx.set(self.finished.at(index), true);
            cx.set(self.succeeded.at(index), succeeded);
            if !succeeded {
                cx.set(self.has_failure, true);
            }
            ended.add(succeeded);
            if !is_decided && self.is_decided_by(index, succeeded, ended) {
                cx.set(self.decision, Some(succeeded));
            }
        }
        match cx.get(self.decision) {
            Some(succeeds) => self.wind_up(cx, succeeds),
            None if is_waiting => Status::Running,
            None => self
                .ending(cx.get(self.has_failure))
                .map_or(Status::Running, Status::from),
        }
    }
}

impl Parallel {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        let all = self.children.len() as i64;
        let rest = |some: i64| (all - some.clamp(1, all.max(1))) + 1;
        let successes = self.successes.or(self.failures.map(rest));
        *self.counts = successes.map(|successes| Counts {
            successes,
            failures: self.failures.unwrap_or(rest(successes)),
        });
        if let Some(policy) = node.field("policy").filter(|_| self.counts.is_some()) {
            builder.error(
                policy.span,
                "`policy` cannot be used with `successes` or `failures`; remove one",
            );
        }
        if let Some(count) = node.field("successes").filter(|_| successes > Some(all)) {
            builder.warning(
                count.span,
                format!("this never succeeds, as it has only {all} to run; lower `successes`"),
            );
        }
        Traits::ACTION
    }

    /// Whether that result of the child at `index`, which `ended` includes, is the result of the whole.
    fn is_decided_by(&self, index: usize, succeeded: bool, ended: Counts) -> bool {
        match *self.counts {
            Some(needed) if succeeded => ended.successes >= needed.successes,
            Some(needed) => ended.failures >= needed.failures,
            None => self.policy.is_decided_by(index, succeeded),
        }
    }

    /// The result when all have finished, and none decided it. With `None`, they all start again.
    fn ending(&self, has_failure: bool) -> Option<bool> {
        match *self.counts {
            Some(_) => (!self.repeat).then_some(false),
            None => Some(self.policy != Policy::Any && !has_failure),
        }
    }

    fn ended(&self, cx: &Look) -> Counts {
        let mut ended = Counts::default();
        (0..self.children.len())
            .filter(|index| cx.get(self.finished.at(*index)))
            .for_each(|index| ended.add(cx.get(self.succeeded.at(index))));
        ended
    }

    fn forget_results(&self, cx: &mut Tick) {
        (0..self.children.len()).for_each(|index| cx.set(self.finished.at(index), false));
        cx.set(self.has_failure, false);
    }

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
    use crate::testing::{TestAgent, problems};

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

    fn trace(fields: &str, children: &str, seconds: usize) -> String {
        let root = format!(r#"Parallel(name: "p", {fields}, children: [{children}])"#);
        TestAgent::new("", &root).seconds(seconds)
    }

    #[test]
    fn the_children_after_the_deciding_one_run_too() {
        let rest = r#"Succeed(name: "b"), Idle(name: "c")"#;
        for (fields, first, expected) in [
            ("policy: Race", "Fail", "+p +b b! +c c~ p?"),
            ("policy: All", "Fail", "+p +b b! +c c~ p?"),
            ("policy: Any", "Succeed", "+p +b b! +c c~ p!"),
            ("failures: 1", "Fail", "+p +b b! +c c~ p?"),
            ("policy: Main", "Succeed", "+p p!"),
        ] {
            assert_eq!(trace(fields, &format!("{first}, {rest}"), 1), expected);
        }
    }

    #[test]
    fn counts() {
        let children = "Wait(seconds: 1), Invert(child: Wait(seconds: 2)), Wait(seconds: 3)";
        for (fields, expected) in [
            ("successes: 1", "+p|p!"),
            ("successes: 2", "+p|||p!"),
            ("successes: 3", "+p||p?"),
            ("failures: 1", "+p||p?"),
            ("failures: 2", "+p|||p!"),
            ("successes: 2, failures: 1", "+p||p?"),
            ("successes: 3, failures: 3", "+p|||p?"),
        ] {
            let seconds = expected.split('|').count();
            assert_eq!(trace(fields, children, seconds), expected, "{fields}");
        }
    }

    #[test]
    fn with_repeat_only_one_tick_counts() {
        let children = r#"Succeed(name: "a"), Wait(seconds: 2)"#;
        assert_eq!(
            trace("successes: 2, repeat: true", children, 3),
            "+p +a a!|+a a!|+a a! p!"
        );
        let undecided = "successes: 2, failures: 2, repeat: true";
        assert_eq!(trace(undecided, "Succeed, Fail", 3), "+p||");
    }

    #[test]
    fn counts_that_make_no_sense_are_named() {
        let said = |fields| problems("", &format!("Parallel({fields}, children: [Idle, Idle])"));
        assert!(said("policy: Any, failures: 1")[0].contains("remove one"));
        assert!(said("successes: 3")[0].contains("never succeeds"));
    }

    #[test]
    fn waits_for_an_uninterruptible_child_and_enters_nothing_after_it() {
        let root = r#"Parallel(name: "p", children: [
            Sequence(children: [Uninterruptible(child: Wait(name: "u", seconds: 2)), Idle(name: "next")]),
            Idle(name: "i"), Invert(child: Wait(seconds: 1))])"#;
        assert_eq!(TestAgent::new("", root).seconds(3), "+p +u +i|i~|u! p?");
    }
}
