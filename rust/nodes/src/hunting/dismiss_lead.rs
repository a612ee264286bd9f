use prowl_tree::prelude::*;

use crate::parts::Leads;

node! {
    /// Takes it that the agent's lead has been looked into. The next surest takes its place in
    /// `lead_position`, or else `has_lead` turns false. Fresh news of the same thing revives it.
    DismissLead: Action, label "Dismiss the lead", needs [Leads] {}
}

impl Behaviour for DismissLead {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(leads) = cx.part::<dyn Leads>() else {
            return cx.lacks::<dyn Leads>();
        };
        leads.dismiss_lead();
        Status::Success
    }
}
