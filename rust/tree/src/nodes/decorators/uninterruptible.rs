use crate::prelude::*;

node! {
    /// While its child runs, nothing above aborts it. When the child ends, the ancestors are
    /// reconsidered before any further node enters. Stopping, freeing or swapping the tree still exits it.
    Uninterruptible: Decorator, label "Uninterruptible", compiled by analyse {
        /// While this is true, the child may be interrupted after all.
        unless: Option<Param<bool>>,
        /// What must finish.
        child: Child,
    }
}

impl Uninterruptible {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        builder.traits(self.child)
    }
}

impl Behaviour for Uninterruptible {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let status = cx.run(self.child);
        let holds = status == Status::Running
            && self.unless.as_ref().and_then(|unless| cx.read(unless)) != Some(true);
        cx.hold(holds);
        status
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    const CROSSING: &str = r#"Sequence(name: "s", children: [Uninterruptible(child: Wait(name: "u", seconds: 2)), Idle(name: "next")])"#;

    fn under_a_stun(lower: &str) -> TestAgent {
        let root = format!(
            r#"ReactiveSelector(children: [Guard(when: "stun", child: Idle(name: "stun")), {lower}])"#
        );
        let mut agent = TestAgent::new(r#""stun": Bool(false)"#, &root);
        agent.seconds(1);
        agent.set("stun", true);
        agent
    }

    #[test]
    fn a_higher_branch_enters_on_the_tick_that_it_ends_and_before_the_next_node() {
        assert_eq!(under_a_stun(CROSSING).seconds(2), "|u! s~ +stun");
    }

    #[test]
    fn a_cause_that_has_gone_aborts_nothing() {
        let mut agent = under_a_stun(CROSSING);
        assert_eq!(agent.seconds(1), "");
        assert_eq!(agent.set("stun", false).seconds(1), "u! +next");
    }

    #[test]
    fn an_expired_timeout_still_aborts() {
        let mut agent = TestAgent::new(
            "",
            &format!(r#"Timeout(name: "t", seconds: 1, child: {CROSSING})"#),
        );
        assert_eq!(agent.seconds(3), "+t +s +u||u! s~ t?");
    }

    #[test]
    fn a_cooldown_above_it_starts_though_a_higher_branch_was_waiting() {
        let mut agent = under_a_stun(
            r#"Cooldown(seconds: 9, child: Uninterruptible(child: Wait(name: "u", seconds: 1)))"#,
        );
        assert_eq!(agent.seconds(1), "u! +stun");
        assert_eq!(agent.set("stun", false).seconds(2), "stun~|");
    }

    #[test]
    fn stopping_the_tree_exits_it() {
        assert_eq!(under_a_stun(CROSSING).abort(), "u~ s~");
    }
}
