use super::order::{GoesOn, find_current};
use crate::prelude::*;

node! {
    /// Runs the first child that does not fail, and keeps looking at the earlier ones. When one of
    /// those would succeed or reach an action, the running child is aborted, and then that one enters.
    ReactiveSelector: Composite, label "ReactiveSelector", compiled by analyse {
        /// In order.
        children: Children,
        current: Local<usize>,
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
        let Some(&child) = self.children.get(cx.get(self.current)) else {
            return Status::Failure;
        };
        if cx.is_held(child) {
            let status = cx.run(child);
            if status == Status::Running || (!self.give_way(cx) && status == Status::Success) {
                return status;
            }
            if self.children[cx.get(self.current)] == child {
                let next = cx.get(self.current) + 1;
                cx.set(self.current, next);
            }
        } else {
            self.give_way(cx);
        }
        GoesOn::AfterFailure.run(cx, &self.children, self.current)
    }
}

impl ReactiveSelector {
    /// Makes a higher child current, if one is ready.
    #[inline]
    fn give_way(&self, cx: &mut Tick) -> bool {
        let current = cx.get(self.current);
        let Some(higher) = self.children[..current]
            .iter()
            .position(|child| cx.look(*child) != Outlook::Fails)
        else {
            return false;
        };
        cx.preempt(self.children[current], self.children[higher]);
        cx.set(self.current, higher);
        true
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
    fn the_lower_branch_starts_afresh_when_the_higher_fails_after_all() {
        let mut agent =
            agent(r#"Guard(name: "g", when: "alert", child: Set(key: "gone", to: "gone + 1"))"#);
        assert_eq!(agent.set("alert", true).seconds(1), "i~ low~ +g g? +low +i");
    }

    #[test]
    fn the_agent_sleeps_until_an_answer_changes() {
        let mut agent = agent(r#"Guard(name: "g", when: "health < 0.3", child: Idle)"#);
        agent.set("alert", true).set("health", 0.5).seconds(50);
        assert_eq!(agent.ticks, 2);
        assert_eq!(agent.set("health", 0.1).seconds(1), "i~ low~ +g");
    }
}
