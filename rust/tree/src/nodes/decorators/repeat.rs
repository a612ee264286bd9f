use crate::prelude::*;

node! {
    /// Runs its child again and again. Without `times`, a child that finishes at once runs once on
    /// each tick. With it, up to 256 laps run in one tick.
    Repeat: Decorator, label "Repeat[ {times} times][ until {until}]", compiled by analyse {
        /// The most laps. Left out, there is no limit.
        times: Option<Param<i64>> => min(0.0),
        /// The child's result that ends the loop with success. If the laps run out first, it fails.
        /// With `Never`, results are ignored, and it succeeds when the laps run out.
        until: Until => default("Never"),
        /// Starts each lap on the tick after the last one ended, and never on the same.
        lap_per_tick: bool => default("false"),
        /// What to repeat.
        child: Child,
        laps: Local<i64>,
    }
}

choice!(Until {
    Never,
    Success,
    Failure
});

impl Repeat {
    fn is_spent(&self, cx: &mut Look, laps: i64) -> bool {
        self.times
            .as_ref()
            .is_some_and(|times| laps >= cx.read(times).unwrap_or(0))
    }
}

impl Repeat {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        let (is_counted, has_goal) = (self.times.is_some(), self.until != Until::Never);
        Traits::action(is_counted || has_goal, is_counted && has_goal)
    }
}

impl Behaviour for Repeat {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.laps, 0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let mut may_go_on = true;
        loop {
            let (laps, was_running) = (cx.get(self.laps), cx.is_running(self.child));
            if !was_running && self.is_spent(cx, laps) {
                return (self.until == Until::Never).into();
            }
            if !may_go_on {
                return Status::Running;
            }
            match (cx.run(self.child), self.until) {
                (Status::Running, _) => return Status::Running,
                (Status::Success, Until::Success) | (Status::Failure, Until::Failure) => {
                    return Status::Success;
                }
                _ => cx.set(self.laps, laps.saturating_add(1)),
            }
            may_go_on =
                !self.lap_per_tick && (was_running || (self.times.is_some() && cx.take_lap()));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    fn count(fields: &str, ticks: usize) -> (String, String) {
        let child = r#"Sequence(children: [Set(key: "n", to: "n + 1"), Check(when: "n < 3")])"#;
        let mut agent = TestAgent::new(
            r#""n": Int(0)"#,
            &format!(r#"Repeat(name: "r", {fields} child: {child})"#),
        );
        (agent.seconds(ticks), agent.get("n").to_string())
    }

    #[test]
    fn counts_and_goals() {
        assert_eq!(count("times: 5,", 1), ("+r r!".into(), "5".into()));
        assert_eq!(count("until: Failure,", 3), ("+r||r!".into(), "3".into()));
        assert_eq!(
            count("times: 2, until: Failure,", 1),
            ("+r r?".into(), "2".into())
        );
        assert_eq!(count("until: Success,", 1), ("+r r!".into(), "1".into()));
    }

    #[test]
    fn a_loop_of_instant_nodes_yields() {
        assert_eq!(count("", 4).1, "4");
        assert_eq!(count("times: 1000000000,", 1).1, "257");
    }

    #[test]
    fn laps_may_each_have_a_tick() {
        assert_eq!(count("times: 3, lap_per_tick: true,", 3).0, "+r||r!");
        let root = r#"Repeat(lap_per_tick: true, child: Wait(name: "w", seconds: 1))"#;
        assert_eq!(TestAgent::new("", root).seconds(3), "+w|w!|+w");
    }

    #[test]
    fn a_lap_that_took_time_is_followed_at_once() {
        assert_eq!(
            TestAgent::new("", r#"Repeat(child: Wait(name: "w", seconds: 1))"#).seconds(3),
            "+w|w! +w|w! +w"
        );
    }
}
