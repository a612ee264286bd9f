use prowl_tree::prelude::*;

use crate::parts::Hunt;

node! {
    /// Whether the agent still has a reason to walk to the spot that `PickLikeliestSpot` picked.
    /// It has none once it has seen the spot empty, unless that is a marked hiding place, or once
    /// there is strong evidence that the target is elsewhere.
    IsSpotWorthAVisit: Condition, label "Spot is worth a visit", needs [Hunt] {}
}

impl Condition for IsSpotWorthAVisit {
    fn holds(&self, cx: &mut Look) -> bool {
        match cx.part::<dyn Hunt>() {
            Some(hunt) => hunt.is_spot_worth_a_visit(),
            None => {
                cx.lacks::<dyn Hunt>();
                false
            }
        }
    }
}
