use super::attempts::{Attempts, Branch, Challenge};
use super::order::{GoesOn, Ranking, rank};
use crate::prelude::*;

node! {
    /// Runs the child with the highest score that does not fail, and switches when another outscores it.
    /// A child never runs with a score of 0 or less.
    UtilitySelector: Composite, label "UtilitySelector" {
        /// Wrap each in `Scored`. One that is not wrapped scores 1.
        children: Children,
        /// Added to the running child's score, so that close scores do not flip back and forth.
        inertia: f64 => default("0.0").min(0.0),
        attempts: PerChild<Attempts> => since_version(2),
    }
}

impl Behaviour for UtilitySelector {
    fn look(&self, cx: &mut Look) -> Outlook {
        let ranking = self.ranking(cx, None);
        GoesOn::AfterFailure.look(cx, ranking.into_iter().map(|index| self.children[index]))
    }

    /// It keeps nothing by its children's places.
    fn edited(&self, _: &mut Tick, _: bool) {}

    fn tick(&self, cx: &mut Tick) -> Status {
        let running = self.children.iter().position(|child| cx.is_running(*child));
        let held_result = running
            .filter(|index| cx.is_held(self.children[*index]))
            .map(|index| self.branch(index).run(cx, false));
        if held_result == Some(Status::Running) {
            return Status::Running;
        }
        let running = running.map(|index| self.children[index]);
        let mut ranked = self
            .ranking(cx, running)
            .into_iter()
            .map(|index| self.branch(index))
            .peekable();
        let mut is_due = false;
        if let Some(running) = running {
            while let Some(better) = ranked
                .peek()
                .filter(|branch| branch.0 != running && !is_due)
            {
                match better.challenge(cx, running) {
                    Challenge::None => _ = ranked.next(),
                    Challenge::Due => {
                        cx.preempt(running, better.0);
                        is_due = true;
                    }
                    Challenge::Won(status) => return status,
                }
            }
            match held_result.filter(|_| !is_due) {
                Some(Status::Success) => return Status::Success,
                Some(_) => _ = ranked.next(),
                None => {}
            }
        }
        ranked
            .map(|branch| branch.run(cx, std::mem::take(&mut is_due)))
            .find(|status| *status != Status::Failure)
            .unwrap_or(Status::Failure)
    }
}

impl UtilitySelector {
    fn branch(&self, index: usize) -> Branch {
        Branch(self.children[index], self.attempts.at(index))
    }

    fn ranking(&self, cx: &mut Look, running: Option<Child>) -> Ranking {
        rank(self.children.iter().map(|child| match cx.score(*child) {
            // The smallest step more, so that a tie does not switch.
            score if score > 0.0 && Some(*child) == running => (score + self.inertia).next_up(),
            score => score,
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn switches_only_when_inertia_is_overcome() {
        let root = r#"UtilitySelector(inertia: 0.25, children: [
            Scored(score: "9", child: Check(when: "false")),
            Scored(score: "hunger", child: Idle(name: "eat")),
            Scored(score: "0.5", child: Idle(name: "rest"))])"#;
        let mut agent = TestAgent::new(r#""hunger": Float(0.1)"#, root);
        assert_eq!(agent.seconds(2), "+rest|");
        assert_eq!(agent.set("hunger", 0.75).seconds(1), "");
        assert_eq!(agent.set("hunger", 0.8).seconds(1), "rest~ +eat");
        assert_eq!(agent.set("hunger", 0.3).seconds(1), "");
        assert_eq!(agent.set("hunger", 0.0).seconds(1), "eat~ +rest");
    }

    #[test]
    fn a_better_child_whose_action_fails_disturbs_nothing() {
        let root = r#"UtilitySelector(children: [Scored(score: "9", child: Set(key: "n", to: "n")), Idle(name: "rest")])"#;
        let mut agent = TestAgent::new(r#""n": Int"#, root);
        assert_eq!(agent.seconds(3), "+rest||");
        assert_eq!(agent.set("n", 1).seconds(1), "rest~");
    }
}
