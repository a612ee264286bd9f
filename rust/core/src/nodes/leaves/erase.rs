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
    use crate::testing::Stage;

    #[test]
    fn the_default_does_not_come_back() {
        let mut stage = Stage::new(r#""n": Int(1)"#, r#"Erase(key: "n")"#);
        stage.seconds(1);
        assert!(!stage.get("n").is_set());
    }
}
