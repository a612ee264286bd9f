use super::order::{GoesOn, find_current};
use crate::prelude::*;

node! {
    /// Runs its children in order until one fails. It resumes at the running child,
    /// and does not recheck those before it.
    Sequence: Composite, label "Sequence", compiled by analyse {
        /// In order.
        children: Children,
        current: Local<usize>,
    }
}

impl Sequence {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        GoesOn::AfterSuccess.analyse(builder, &self.children)
    }
}

impl Behaviour for Sequence {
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
        GoesOn::AfterSuccess.run(cx, &self.children, self.current)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn resumes_at_the_running_child_and_then_starts_again() {
        let root = r#"Sequence(name: "s", children: [Check(name: "c", when: "ok"), Wait(name: "w", seconds: 2), Fail(name: "f")])"#;
        let mut agent = TestAgent::new(r#""ok": Bool(true)"#, root);
        assert_eq!(agent.seconds(1), "+s +c c! +w");
        assert_eq!(
            agent.set("ok", false).seconds(3),
            "|w! +f f? s?|+s +c c? s?"
        );
    }
}
