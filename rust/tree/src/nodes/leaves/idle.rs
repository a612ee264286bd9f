use crate::prelude::*;

node! {
    /// Runs until it is aborted.
    Idle: Action, label "Idle", compiled by analyse {}
}

impl Idle {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(false, false)
    }
}

impl Behaviour for Idle {
    fn tick(&self, cx: &mut Tick) -> Status {
        cx.sleep()
    }
}
