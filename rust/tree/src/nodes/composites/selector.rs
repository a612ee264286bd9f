use super::order::{GoesOn, find_current};
use crate::prelude::*;

node! {
    /// Tries its children in order until one succeeds. It resumes at the running child,
    /// and does not reconsider those before it.
    Selector: Composite, label "Selector", compiled by analyse {
        /// In order.
        children: Children,
        current: Local<usize>,
    }
}

impl Selector {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        GoesOn::AfterFailure.analyse(builder, &self.children)
    }
}

impl Behaviour for Selector {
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
        GoesOn::AfterFailure.run(cx, &self.children, self.current)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestAgent, problems};

    #[test]
    fn keeps_to_the_running_child() {
        let root = r#"Selector(name: "s", children: [Check(name: "c", when: "ok"), Wait(name: "w", seconds: 2)])"#;
        let mut agent = TestAgent::new(r#""ok": Bool(false)"#, root);
        assert_eq!(agent.seconds(1), "+s +c c? +w");
        assert_eq!(agent.set("ok", true).seconds(3), "|w! s!|+s +c c! s!");
    }

    #[test]
    fn a_child_after_one_that_never_fails_is_unreachable() {
        let found = problems("", "Selector(children: [Wait(seconds: 1), Idle])");
        assert!(found[0].starts_with("`Idle` is unreachable"), "{found:?}");
    }
}
