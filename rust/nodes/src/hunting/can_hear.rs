use prowl_tree::prelude::*;

use crate::parts::Senses;

node! {
    /// Whether the agent has just heard a noise.
    CanHear: Condition, label "Can hear[ {source}]", needs [Senses] {
        /// The node that must have made it. Left out, any noise will do.
        source: Option<Param<NodeRef>>,
    }
}

impl Condition for CanHear {
    fn holds(&self, cx: &mut Look) -> bool {
        super::read_if_given(cx, &self.source)
            .and_then(|source| super::sense(cx, |senses| senses.hears(source)))
            .unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::{OTHER, PLAYER, agent};

    #[test]
    fn holds_only_for_the_named_source() {
        let mut agent = agent(r#"CanHear(name: "h", source: Var("target"))"#);
        agent.host.heard = Some(OTHER);
        assert_eq!(agent.step(1.0), "+h h?");
        agent.host.heard = Some(PLAYER);
        assert_eq!(agent.step(1.0), "+h h!");
    }
}
