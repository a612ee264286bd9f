use super::order::{Draw, GoesOn, Shuffle};
use crate::prelude::*;

node! {
    /// Tries its children in a random order, until one succeeds. A child comes first in proportion
    /// to its score, and never runs with a score of 0.
    WeightedSelector: Composite, label "WeightedSelector" {
        /// Wrap each in `Scored`. One that is not wrapped scores 1.
        children: Children,
        /// Fails when the child that it chose does, and tries no other.
        stop_on_failure: bool => default("false"),
        shuffle: Shuffle,
    }
}

impl WeightedSelector {
    fn draw(&self) -> Draw {
        if self.stop_on_failure {
            Draw::OneWeighted
        } else {
            Draw::Weighted
        }
    }
}

impl Behaviour for WeightedSelector {
    fn look(&self, cx: &mut Look) -> Outlook {
        self.shuffle
            .look(cx, &self.children, GoesOn::AfterFailure, self.draw())
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.shuffle
            .run(cx, &self.children, GoesOn::AfterFailure, self.draw())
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
    fn picks_in_proportion_to_the_scores() {
        let root = r#"WeightedSelector(children: [
            Scored(score: "3", child: Succeed(name: "a")), Succeed(name: "b"), Scored(score: 0, child: Succeed(name: "c"))])"#;
        let trace = TestAgent::new("", root).seconds(1000);
        assert!((700..800).contains(&trace.matches("+a").count()));
        assert!(!trace.contains('c'));
    }

    #[test]
    fn may_stop_at_a_failure() {
        for failing in ["Fail", "Invert(child: Wait(seconds: 1))"] {
            let root = format!(
                r#"WeightedSelector(name: "w", stop_on_failure: true, children: [Scored(score: 3, child: {failing}), Succeed])"#
            );
            let trace = TestAgent::new("", &root).seconds(1000);
            let [failed, all] = ["w?", "+w"].map(|event| trace.matches(event).count());
            assert!(
                (68..82).contains(&(100 * failed / all)),
                "{failed} of {all}"
            );
        }
    }
}
