use crate::prelude::*;

type Items = std::sync::Arc<[Value]>;

node! {
    /// Runs its child once for each item that an array held on entry. Fails as soon as the child
    /// does, or if the array is unset. Freed nodes are passed over.
    ForEach: Decorator, label "For each {key} in {items}" {
        /// The array.
        items: Param<Items>,
        /// The key that holds the current item.
        key: KeyOf<Value>,
        /// Starts each item on the tick after the last one ended, and never on the same.
        lap_per_tick: bool => default("false"),
        /// What to run for each.
        child: Child,
        list: Scratch,
        next: Local<usize>,
        is_in_lap: Local<bool>,
    }
}

impl Behaviour for ForEach {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.read(&self.items).map_or(Outlook::Fails, |items| {
            if items.is_empty() {
                Outlook::Succeeds
            } else {
                Outlook::Acts
            }
        })
    }

    fn enter(&self, cx: &mut Tick) {
        let items = cx.read(&self.items).map(Value::Array);
        cx.keep(self.list, items);
        cx.set(self.next, 0);
        cx.set(self.is_in_lap, false);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(items) = cx.kept::<Items>(self.list) else {
            return Status::Failure;
        };
        loop {
            let was_in_lap = cx.get(self.is_in_lap);
            if was_in_lap {
                match cx.run(self.child) {
                    Status::Success => cx.set(self.is_in_lap, false),
                    status => return status,
                }
            }
            let index = cx.get(self.next);
            let Some(item) = items.get(index) else {
                return Status::Success;
            };
            if (was_in_lap && self.lap_per_tick) || !cx.take_lap() {
                cx.poll();
                return Status::Running;
            }
            let is_gone =
                !item.is_set() || matches!(item, Value::Node(node) if !cx.host().is_alive(*node));
            if !is_gone && cx.write(self.key, item.clone()) == Status::Failure {
                return Status::Failure;
            }
            cx.set(self.next, index + 1);
            cx.set(self.is_in_lap, !is_gone);
        }
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        cx.keep(self.list, Value::Unset);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn visits_the_items_that_it_found_on_entry() {
        let root = r#"ForEach(name: "f", items: Var("list"), key: "item", child: Delay(seconds: 1, child: Set(key: "sum", to: "sum * 10 + item")))"#;
        let mut agent = TestAgent::new(
            r#""list": Array([1, 2, 3]), "item": Int, "sum": Int(0)"#,
            root,
        );
        agent.seconds(2);
        assert_eq!(agent.set("list", Vec::new()).seconds(3), "|f!|+f f!");
        assert_eq!(agent.get("sum").to_string(), "123");
    }

    #[test]
    fn items_may_each_have_a_tick() {
        let root = r#"ForEach(name: "f", items: [1, 2], key: "item", lap_per_tick: true, child: Succeed(name: "a"))"#;
        let trace = TestAgent::new(r#""item": Int"#, root).seconds(2);
        assert_eq!(trace, "+f +a a!|+a a! f!");
    }
}
