use crate::prelude::*;

node! {
    /// Succeeds at once.
    Succeed: Condition, label "Succeed" {}
}

impl Condition for Succeed {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::condition(Some(true))
    }

    fn holds(&self, _: &mut Look) -> bool {
        true
    }
}
