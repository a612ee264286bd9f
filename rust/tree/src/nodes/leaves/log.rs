use crate::prelude::*;

node! {
    /// Prints a line, and succeeds.
    Log: Action, label "Log {message}", compiled by analyse {
        /// The text to print.
        message: Text,
        /// Values to print after it, such as `[Var("health")]`.
        values: Vec<Param<Value>>,
    }
}

impl Log {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(true, false)
    }
}

impl Behaviour for Log {
    fn tick(&self, cx: &mut Tick) -> Status {
        let values: String = self
            .values
            .iter()
            .map(|value| format!(" {}", cx.read(value).unwrap_or_default()))
            .collect();
        cx.host().log(&format!("{}{values}", self.message));
        Status::Success
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn prints_the_values_after_the_message() {
        let host = crate::nodes::scene::test_host::TestHost::default();
        let mut agent = TestAgent::with_host(
            r#""n": Int(3), "gone": Int"#,
            r#"Log(message: "left:", values: [Var("n"), Var("gone")])"#,
            host,
        );
        agent.seconds(1);
        assert_eq!(agent.host.log, ["left: 3 unset"]);
    }
}
