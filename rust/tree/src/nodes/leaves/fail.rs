use crate::prelude::*;

node! {
    /// Fails at once.
    Fail: Condition, label "Fail" {}
}

impl Condition for Fail {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::condition(Some(false))
    }

    fn holds(&self, _: &mut Look) -> bool {
        false
    }
}
