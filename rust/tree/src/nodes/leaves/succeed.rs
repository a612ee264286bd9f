use crate::prelude::*;

node! {
    /// Succeeds at once.
    Succeed: Condition, label "Succeed", compiled by analyse {}
}

impl Succeed {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::condition(Some(true))
    }
}

impl Condition for Succeed {
    fn holds(&self, _: &mut Look) -> bool {
        true
    }
}
