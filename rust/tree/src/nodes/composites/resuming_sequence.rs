use super::order::GoesOn;
use crate::prelude::*;

node! {
    /// Runs its children in order until one fails, and starts its next run at that child.
    /// After a success or an abort, it starts at the first.
    ResumingSequence: Composite, label "ResumingSequence", compiled by analyse {
        /// In order.
        children: Children,
        passed: PerChild<bool>,
    }
}

impl ResumingSequence {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        Traits {
            is_condition: false,
            ..GoesOn::AfterSuccess.analyse(builder, &self.children)
        }
    }

    /// The child that is running, or else the one after the last that passed.
    fn first(&self, cx: &Look) -> usize {
        let running = self.children.iter().position(|child| cx.is_running(*child));
        let passed = (0..self.children.len()).rfind(|index| cx.get(self.passed.at(*index)));
        running.or(passed.map(|index| index + 1)).unwrap_or(0)
    }
}

impl Behaviour for ResumingSequence {
    fn look(&self, cx: &mut Look) -> Outlook {
        let first = self.first(cx);
        GoesOn::AfterSuccess.look(cx, self.children.iter().copied().skip(first))
    }

    /// It keeps nothing by its children's places.
    fn edited(&self, _: &mut Tick, _: bool) {}

    fn tick(&self, cx: &mut Tick) -> Status {
        for index in self.first(cx)..self.children.len() {
            match cx.run(self.children[index]) {
                Status::Success => cx.set(self.passed.at(index), true),
                status => return status,
            }
        }
        Status::Success
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        if reason != Exit::Failure {
            (0..self.children.len()).for_each(|index| cx.set(self.passed.at(index), false));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn resumes_after_a_failure_but_not_after_an_abort() {
        let root = r#"ResumingSequence(children: [Succeed(name: "a"), Guard(name: "g", when: "ok", child: Idle)])"#;
        let mut agent = TestAgent::new(r#""ok": Bool(false)"#, root);
        assert_eq!(agent.seconds(2), "+a a! +g g?|+g g?");
        assert_eq!(agent.set("ok", true).seconds(1), "+g");
        agent.abort();
        assert_eq!(agent.seconds(1), "+a a! +g");
    }
}
