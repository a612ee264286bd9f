use prowl_tree::prelude::*;

node! {
    /// Waits for the animation that is playing to end, or to finish its loop, then succeeds.
    /// With none playing it succeeds at once.
    WaitForAnimation: Action, label "Wait for the animation", compiled by analyse {
        ends_at: Local<f64>,
    }
}

impl WaitForAnimation {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(true, false)
    }
}

impl Behaviour for WaitForAnimation {
    fn enter(&self, cx: &mut Tick) {
        let end = cx.now() + super::time_left(cx).unwrap_or(0.0);
        cx.set(self.ends_at, end);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep_until(cx.get(self.ends_at))
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::agent_on;

    #[test]
    fn waits_for_what_is_left_and_never_for_ever() {
        let cases = [
            (Some(1.0), "+a|a!"),
            (None, "+a a!|+a a!"),
            (Some(f64::INFINITY), "+a a!|+a a!"),
        ];
        for (time_left, trace) in cases {
            let actor = TestHost {
                time_left,
                ..TestHost::default()
            };
            assert_eq!(
                agent_on("", r#"WaitForAnimation(name: "a")"#, actor).seconds(2),
                trace
            );
        }
    }
}
