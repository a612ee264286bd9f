use super::attempts::{Attempts, Branch, Challenge};
use super::order::{GoesOn, find_current};
use crate::prelude::*;

node! {
    /// Runs the first child that does not fail, and keeps looking at the earlier ones. When one of
    /// those would succeed or reach an action, the running child is aborted, and then that one enters.
    /// One whose actions keep failing is tried without aborting the running child.
    ReactiveSelector: Composite, label "ReactiveSelector", compiled by analyse {
        /// In order.
        children: Children,
        /// Runs the earlier children on every tick, in place of looking at them. The running child is
        /// aborted only after one of them has succeeded or kept running. The agent never sleeps meanwhile.
        rerun: bool => default("false"),
        current: Local<usize>,
        attempts: PerChild<Attempts> => since_version(2),
    }
}

impl ReactiveSelector {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        GoesOn::AfterFailure.analyse(builder, &self.children)
    }
}

impl Behaviour for ReactiveSelector {
    fn look(&self, cx: &mut Look) -> Outlook {
        GoesOn::AfterFailure.look(cx, self.children.iter().copied())
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.current, 0);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        find_current(cx, &self.children, self.current);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if self.rerun {
            return GoesOn::AfterFailure.rerun(cx, &self.children, self.current);
        }
        let current = cx.get(self.current);
        let Some(&child) = self.children.get(current) else {
            return Status::Failure;
        };
        let held_result = cx
            .is_held(child)
            .then(|| self.branch(current).run(cx, false));
        if held_result == Some(Status::Running) {
            return Status::Running;
        }
        let (mut next, mut is_due) = (current, false);
        for higher in 0..current {
            match self.branch(higher).challenge(cx, child) {
                Challenge::None => continue,
                Challenge::Due => cx.preempt(child, self.children[higher]),
                Challenge::Won(status) => {
                    cx.set(self.current, higher);
                    return status;
                }
            }
            (next, is_due) = (higher, true);
            break;
        }
        match held_result.filter(|_| !is_due) {
            Some(Status::Success) => return Status::Success,
            Some(_) => next += 1,
            None => {}
        }
        for index in next..self.children.len() {
            cx.set(self.current, index);
            let status = self.branch(index).run(cx, is_due && index == next);
            if status != Status::Failure {
                return status;
            }
        }
        Status::Failure
    }
}

impl ReactiveSelector {
    #[inline]
    fn branch(&self, index: usize) -> Branch {
        Branch(self.children[index], self.attempts.at(index))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    const KEYS: &str = r#""alert": Bool(false), "health": Float(1.0), "gone": Int"#;

    fn agent(higher: &str) -> TestAgent {
        let mut agent = TestAgent::new(
            KEYS,
            &format!(
                r#"ReactiveSelector(children: [{higher}, Sequence(name: "low", children: [Idle(name: "i")])])"#
            ),
        );
        agent.seconds(2);
        agent
    }

    #[test]
    fn the_lower_branch_exits_innermost_first_before_the_higher_enters() {
        let mut agent = agent(r#"Guard(name: "g", when: "alert", child: Idle)"#);
        assert_eq!(agent.set("alert", true).seconds(1), "i~ low~ +g");
        assert_eq!(agent.set("alert", false).seconds(1), "g? +low +i");
    }

    #[test]
    fn a_failed_look_disturbs_nothing() {
        let mut agent = agent(
            r#"Guard(name: "g", when: "alert", child: Sequence(children: [Check(when: "health < 0"), Idle]))"#,
        );
        assert_eq!(agent.set("alert", true).seconds(2), "|");
    }

    #[test]
    fn the_lower_branch_starts_afresh_only_the_first_time_that_the_higher_fails_after_all() {
        let mut agent =
            agent(r#"Guard(name: "g", when: "alert", child: Set(key: "gone", to: "gone + 1"))"#);
        assert_eq!(
            agent.set("alert", true).seconds(3),
            "i~ low~ +g g? +low +i|+g g?|+g g?"
        );
    }

    #[test]
    fn a_failing_action_disturbs_nothing_and_takes_over_once_it_works() {
        let mut agent = agent(
            r#"Sequence(children: [Set(name: "a", key: "gone", to: "gone + 1"), Idle(name: "high")])"#,
        );
        assert_eq!(agent.seconds(2), "+a a?|+a a?");
        assert_eq!(agent.set("gone", 0).seconds(2), "+a a! +high i~ low~|");
    }

    #[test]
    fn an_action_may_find_what_the_next_condition_tests() {
        let mut agent = agent(
            r#"Sequence(children: [Set(name: "a", key: "gone", to: "1"), Check(when: "alert")])"#,
        );
        assert_eq!(agent.seconds(1), "+a a!");
        assert_eq!(agent.set("alert", true).seconds(1), "+a a! i~ low~");
    }

    #[test]
    fn a_branch_that_keeps_failing_a_moment_later_waits_ever_longer() {
        let root = r#"ReactiveSelector(children: [Sequence(children: [Wait(name: "w", seconds: 0.125), Fail]), Idle])"#;
        let mut agent = TestAgent::new("", root);
        let attempts: Vec<_> = (0..200)
            .filter(|_| agent.step(0.125).contains("+w"))
            .collect();
        assert_eq!(attempts, [0, 2, 11, 28, 61, 126, 191]);
    }

    #[test]
    fn a_branch_that_fails_after_real_work_is_tried_again_at_once() {
        let root = r#"ReactiveSelector(children: [Sequence(children: [Wait(name: "w", seconds: 1), Fail]), Idle])"#;
        let mut agent = TestAgent::new("", root);
        let attempts: Vec<_> = (0..40)
            .filter(|_| agent.step(0.125).contains("+w"))
            .collect();
        assert_eq!(attempts, [0, 9, 18, 27, 36]);
    }

    #[test]
    fn the_agent_sleeps_until_an_answer_changes() {
        let mut agent = agent(r#"Guard(name: "g", when: "health < 0.3", child: Idle)"#);
        agent.set("alert", true).set("health", 0.5).seconds(50);
        assert_eq!(agent.ticks, 2);
        assert_eq!(agent.set("health", 0.1).seconds(1), "i~ low~ +g");
    }
}
