use crate::prelude::*;

node! {
    /// Runs its child with some probability, and otherwise fails. The die is cast once for each
    /// entry and ahead of it, so a reactive parent that looks on every tick does not get more tries.
    Chance: Decorator, label "Chance {probability}" {
        /// 0 is never, 1 is always.
        probability: Param<f64> => min(0.0).max(1.0),
        /// What may run.
        child: Child,
        runs: Local<u64>,
        has_won: Local<bool>,
    }
}

impl Chance {
    fn wins(&self, cx: &mut Look) -> bool {
        cx.draw_ahead(cx.get(self.runs)).unit() < cx.read(&self.probability).unwrap_or(0.0)
    }
}

impl Behaviour for Chance {
    fn look(&self, cx: &mut Look) -> Outlook {
        let wins = self.wins(cx);
        cx.look_if(wins, self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        let (wins, runs) = (self.wins(cx), cx.get(self.runs).wrapping_add(1));
        cx.set(self.has_won, wins);
        cx.set(self.runs, runs);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.get(self.has_won) {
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
    fn wins_as_often_as_it_says() {
        let trace = TestAgent::new("", r#"Chance(probability: 0.3, child: Succeed(name: "a"))"#)
            .seconds(1000);
        assert!((250..350).contains(&trace.matches("+a").count()));
    }

    #[test]
    fn looking_does_not_roll_again() {
        let root = r#"ReactiveSelector(children: [Chance(probability: 0.5, child: Fail), Chance(probability: 0.02, child: Idle(name: "a")), Idle])"#;
        assert!(!TestAgent::new("", root).seconds(1000).contains('a'));
    }
}
