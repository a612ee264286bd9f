use crate::prelude::*;

node! {
    /// A condition that stays true for a while after its child last was.
    Hold: Decorator, label "Hold {seconds} s", compiled by analyse {
        /// How long it stays true.
        seconds: Param<f64> => min(0.0).unit("s"),
        /// A condition, or several under a sequence or selector. It is looked at, and never entered.
        child: Child,
        true_until: Local<f64>,
    }
}

impl Hold {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if !builder.traits(self.child).is_condition {
            builder.error(node.name.span, "`Hold` takes a condition, but its child contains an action or a gate; put that beside it");
        }
        Traits::CONDITION
    }
}

impl Condition for Hold {
    fn holds(&self, cx: &mut Look) -> bool {
        let is_true = cx.look(self.child) == Outlook::Succeeds;
        if is_true {
            let until = cx.now() + cx.read(&self.seconds).unwrap_or(0.0);
            cx.remember(self.true_until, until);
            cx.poll();
        }
        is_true || !cx.has_expired(self.true_until)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn outlasts_its_child() {
        let root = r#"ReactiveSequence(children: [Hold(seconds: 3, child: Check(when: "seen")), Idle(name: "i")])"#;
        let mut agent = TestAgent::new(r#""seen": Bool(true)"#, root);
        agent.seconds(9);
        assert_eq!(agent.set("seen", false).seconds(3), "||i~");
    }
}
