use crate::prelude::*;

node! {
    /// Writes the result of an expression to a key. Fails, and writes nothing, if the result is unset.
    Set: Action, label "Set {key} = {to}", compiled by analyse {
        /// The key to write.
        key: KeyOf<Value>,
        /// An expression, such as `"laps + 1"`. Text needs quotes of its own: `"'angry'"`.
        to: Formula,
    }
}

impl Set {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        let (wanted, found) = (self.key.value_type(), self.to.value_type());
        if let Some(to) = node.field("to").filter(|_| !wanted.may_hold(found)) {
            let advice = if (wanted, found) == (ValueType::Int, ValueType::Float) {
                "round it with `floor(...)`"
            } else {
                "change one of them"
            };
            builder.error(
                to.span,
                format!("the key holds {wanted}, but this is {found}; {advice}"),
            );
        }
        Traits::action(
            true,
            self.to.as_constant().is_none() || found == ValueType::Any,
        )
    }
}

impl Behaviour for Set {
    fn tick(&self, cx: &mut Tick) -> Status {
        match cx.evaluate(&self.to) {
            Value::Unset => Status::Failure,
            value => cx.write(self.key, value),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestAgent, problems};

    #[test]
    fn a_wrong_type_is_an_error_in_the_file_or_fails_at_run_time() {
        assert!(problems(r#""n": Int"#, r#"Set(key: "n", to: "n / 2")"#)[0].contains("floor"));
        let mut agent = TestAgent::new(
            r#""n": Int(1), "any": Any("text")"#,
            r#"Set(name: "s", key: "n", to: "any")"#,
        );
        assert_eq!(
            (agent.seconds(1), agent.get("n").to_string()),
            ("+s s?".into(), "1".into())
        );
    }
}
