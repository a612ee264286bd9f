use prowl_tree::prelude::*;

use crate::parts::Hunt;

node! {
    /// Takes it that the target is not at the spot that `PickLikeliestSpot` picked, so that the
    /// next pick is another. If the agent could not get into the room, all of it is ruled out.
    RuleOutSpot: Action, label "Rule the spot out", needs [Hunt] {}
}

impl Behaviour for RuleOutSpot {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(hunt) = cx.part::<dyn Hunt>() else {
            return cx.lacks::<dyn Hunt>();
        };
        hunt.rule_out_spot();
        Status::Success
    }
}
