use crate::prelude::*;

node! {
    /// Waits, then succeeds.
    Wait: Action, label "Wait {seconds} s", compiled by analyse {
        /// Game time to wait. An unset key counts as 0.
        seconds: Param<f64> => min(0.0).unit("s"),
        ends_at: Local<f64>,
    }
}

impl Wait {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(true, false)
    }
}

impl Behaviour for Wait {
    fn enter(&self, cx: &mut Tick) {
        cx.start_timer(self.ends_at, &self.seconds);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep_until(cx.get(self.ends_at))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn ends_on_the_tick_that_its_time_comes_and_sleeps_until_then() {
        let mut agent = TestAgent::new("", r#"Wait(name: "w", seconds: 1.5)"#);
        assert_eq!(
            (0..200).position(|_| agent.step(1.0 / 60.0) == "w!"),
            Some(90)
        );
        assert_eq!(agent.ticks, 3);
    }
}
