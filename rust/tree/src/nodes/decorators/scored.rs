use crate::prelude::*;

node! {
    /// Gives its child a score in a `UtilitySelector`, or a weight in a `WeightedSelector`.
    Scored: Decorator, label "Score: {score}", compiled by analyse {
        /// A number or an expression, such as `"1 - health"`. Unset counts as 0.
        score: Formula,
        /// What to run.
        child: Child,
    }
}

impl Scored {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if let Some(score) = node
            .field("score")
            .filter(|_| !ValueType::Float.may_hold(self.score.value_type()))
        {
            builder.error(
                score.span,
                format!(
                    "`score` must be a number, but this is {}",
                    self.score.value_type()
                ),
            );
        }
        builder.traits(self.child)
    }
}

impl Behaviour for Scored {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        cx.run(self.child)
    }

    fn score(&self, cx: &mut Look) -> f64 {
        cx.evaluate(&self.score).as_number().unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::problems;

    #[test]
    fn the_score_must_be_a_number() {
        assert_eq!(
            problems("", r#"Scored(score: "1 < 2", child: Idle)"#),
            ["`score` must be a number, but this is Bool"]
        );
    }
}
