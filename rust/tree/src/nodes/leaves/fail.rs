use crate::prelude::*;

node! {
    /// Fails at once.
    Fail: Condition, label "Fail", compiled by analyse {}
}

impl Fail {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::condition(Some(false))
    }
}

impl Condition for Fail {
    fn holds(&self, _: &mut Look) -> bool {
        false
    }
}
