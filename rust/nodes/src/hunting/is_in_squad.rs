use prowl_tree::prelude::*;

use crate::parts::Combat;

node! {
    /// Whether the agent is a member of an `NpcSquad`.
    IsInSquad: Condition, label "Is in a squad" {}
}

impl Condition for IsInSquad {
    fn holds(&self, cx: &mut Look) -> bool {
        cx.part::<dyn Combat>()
            .is_some_and(|combat| combat.is_in_squad())
    }
}
