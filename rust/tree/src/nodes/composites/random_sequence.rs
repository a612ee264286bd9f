use super::order::{Draw, GoesOn, Shuffle};
use crate::prelude::*;

node! {
    /// Runs all its children in a new random order each time, until one fails.
    RandomSequence: Composite, label "RandomSequence" {
        /// In any order.
        children: Children,
        shuffle: Shuffle,
    }
}

impl Behaviour for RandomSequence {
    fn look(&self, cx: &mut Look) -> Outlook {
        self.shuffle
            .look(cx, &self.children, GoesOn::AfterSuccess, Draw::Even)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.shuffle
            .run(cx, &self.children, GoesOn::AfterSuccess, Draw::Even)
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.shuffle.follow_edit(cx, &self.children);
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        self.shuffle.finish(cx, &self.children);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn every_order_comes_up_and_each_child_runs_once() {
        let mut agent = TestAgent::new(
            "",
            r#"RandomSequence(children: [Succeed(name: "a"), Succeed(name: "b"), Succeed(name: "c")])"#,
        );
        let orders: std::collections::HashSet<_> = (0..100).map(|_| agent.seconds(1)).collect();
        assert_eq!(orders.len(), 6);
        assert!(orders.iter().all(|order| {
            ["+a", "+b", "+c"]
                .iter()
                .all(|name| order.matches(name).count() == 1)
        }));
    }
}
