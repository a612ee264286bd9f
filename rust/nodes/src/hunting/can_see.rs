use prowl_tree::prelude::*;

use crate::parts::Senses;

node! {
    /// Whether the agent sees a target. One that was seen a moment ago still counts.
    CanSee: Condition, label "Can see[ {target}]", needs [Senses] {
        /// A member of the group that the agent looks for. Left out, any member will do.
        target: Option<Param<NodeRef>>,
    }
}

impl Condition for CanSee {
    fn holds(&self, cx: &mut Look) -> bool {
        super::read_if_given(cx, &self.target)
            .and_then(|target| super::sense(cx, |senses| senses.sees(target)))
            .unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use prowl_tree::prelude::*;

    use super::super::test_host::{OTHER, PLAYER, agent};

    #[test]
    fn holds_for_the_named_target_or_for_any() {
        let (mut named, mut any) = (agent(r#"CanSee(target: Var("target"))"#), agent("CanSee()"));
        for (seen, expected) in [
            (None, [false, false]),
            (Some(OTHER), [false, true]),
            (Some(PLAYER), [true, true]),
        ] {
            let answers = [&mut named, &mut any].map(|agent| {
                agent.host.seen = seen;
                agent.step(1.0);
                agent.status == Status::Success
            });
            assert_eq!(answers, expected);
        }
        named.set("target", Value::Unset).step(1.0);
        assert_eq!(named.status, Status::Failure);
    }
}
