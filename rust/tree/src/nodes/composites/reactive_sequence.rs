use super::order::{GoesOn, find_current};
use crate::prelude::*;

node! {
    /// Runs its children in order until one fails, and rechecks the earlier conditions while a
    /// later child runs. When one stops holding, that child is aborted.
    ReactiveSequence: Composite, label "ReactiveSequence", compiled by analyse {
        /// In order.
        children: Children,
        /// Runs all the earlier children again on every tick, finished actions too.
        /// The agent never sleeps meanwhile.
        rerun: bool => default("false"),
        current: Local<usize>,
        conditions: Analysed<Vec<Child>>,
    }
}

impl ReactiveSequence {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        *self.conditions = self
            .children
            .iter()
            .copied()
            .filter(|child| builder.traits(*child).is_condition)
            .collect();
        GoesOn::AfterSuccess.analyse(builder, &self.children)
    }
}

impl Behaviour for ReactiveSequence {
    fn look(&self, cx: &mut Look) -> Outlook {
        GoesOn::AfterSuccess.look(cx, self.children.iter().copied())
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.current, 0);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        find_current(cx, &self.children, self.current);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if self.rerun {
            return GoesOn::AfterSuccess.rerun(cx, &self.children, self.current);
        }
        let current = cx.get(self.current);
        let Some(&child) = self.children.get(current) else {
            return Status::Success;
        };
        let earlier = self
            .conditions
            .iter()
            .take_while(|condition| **condition < child);
        match cx.run_while(child, |cx| {
            earlier
                .clone()
                .all(|condition| cx.look(*condition) != Outlook::Fails)
        }) {
            Status::Success => cx.set(self.current, current + 1),
            status => return status,
        }
        GoesOn::AfterSuccess.run(cx, &self.children, self.current)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn rechecks_conditions_but_not_actions() {
        let root = r#"ReactiveSequence(name: "s", children: [
            Invert(child: Check(when: "hurt")), Cooldown(seconds: 9, child: Set(name: "a", key: "n", to: "n + 1")), Idle(name: "i")])"#;
        let mut agent = TestAgent::new(r#""hurt": Bool(false), "n": Int(0)"#, root);
        assert_eq!(agent.seconds(3), "+s +a a! +i||");
        assert_eq!(agent.set("hurt", true).seconds(1), "i~ s?");
    }
}
