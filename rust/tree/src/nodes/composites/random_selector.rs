use super::order::{Draw, GoesOn, Shuffle};
use crate::prelude::*;

node! {
    /// Tries its children in a new random order each time, until one succeeds.
    RandomSelector: Composite, label "RandomSelector" {
        /// In any order.
        children: Children,
        shuffle: Shuffle,
    }
}

impl Behaviour for RandomSelector {
    fn look(&self, cx: &mut Look) -> Outlook {
        self.shuffle
            .look(cx, &self.children, GoesOn::AfterFailure, Draw::Even)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.shuffle
            .run(cx, &self.children, GoesOn::AfterFailure, Draw::Even)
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
    fn picks_evenly_and_goes_on_after_a_failure() {
        let trace = TestAgent::new(
            "",
            r#"RandomSelector(children: [Succeed(name: "a"), Succeed(name: "b"), Fail])"#,
        )
        .seconds(1000);
        assert!((450..550).contains(&trace.matches("+a").count()));
        assert_eq!(trace.matches('+').count(), 1000);
    }
}
