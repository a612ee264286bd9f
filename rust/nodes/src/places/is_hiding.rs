use prowl_tree::prelude::*;

use crate::parts::Places;

node! {
    /// Whether someone is in a hiding place. It tells the truth whatever the agent has sensed, so an
    /// honest tree asks it only of one whom the agent sees.
    IsHiding: Condition, label "{who} is hiding", needs [Places] {
        /// Who.
        who: Param<NodeRef>,
    }
}

impl Condition for IsHiding {
    fn holds(&self, cx: &mut Look) -> bool {
        let Some(who) = cx.read(&self.who) else {
            return false;
        };
        let answer = cx.part::<dyn Places>().map(|places| places.is_hiding(who));
        answer.unwrap_or_else(|| cx.lacks::<dyn Places>() == Status::Success)
    }
}
