use crate::prelude::*;

node! {
    /// Waits for a random time, then succeeds.
    RandomWait: Action, label "Wait {min} to {max} s", compiled by analyse {
        /// The shortest wait.
        min: Param<f64> => min(0.0).unit("s"),
        /// The longest wait.
        max: Param<f64> => min(0.0).unit("s"),
        ends_at: Local<f64>,
    }
}

impl RandomWait {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        let [min, max] =
            [&self.min, &self.max].map(|bound| bound.as_literal().and_then(Value::as_number));
        if max.is_some() && min > max {
            builder.error(node.name.span, "`min` is greater than `max`; swap them");
        }
        Traits::action(true, false)
    }
}

impl Behaviour for RandomWait {
    fn enter(&self, cx: &mut Tick) {
        let min = cx.read(&self.min).unwrap_or(0.0);
        let max = cx.read(&self.max).unwrap_or(0.0);
        let end = cx.now() + min + (max - min) * cx.random();
        cx.set(self.ends_at, end);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep_until(cx.get(self.ends_at))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn waits_differ_and_stay_in_range() {
        let trace = TestAgent::new("", r#"RandomWait(name: "w", min: 2, max: 5)"#).seconds(500);
        let waits = trace
            .split("+w")
            .filter_map(|run| Some(run.split_once("w!")?.0.len()));
        assert_eq!(
            waits.collect::<std::collections::BTreeSet<_>>(),
            [3, 4, 5].into()
        );
    }
}
