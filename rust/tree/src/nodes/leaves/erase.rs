use crate::prelude::*;

node! {
    /// Makes a key unset, and succeeds.
    Erase: Action, label "Erase {key}" {
        /// The key to erase.
        key: KeyOf<Value>,
    }
}

impl Behaviour for Erase {
    fn tick(&self, cx: &mut Tick) -> Status {
        cx.write(self.key, Value::Unset)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn the_default_does_not_come_back() {
        let mut agent = TestAgent::new(r#""n": Int(1)"#, r#"Erase(key: "n")"#);
        agent.seconds(1);
        assert!(!agent.get("n").is_set());
    }
}
