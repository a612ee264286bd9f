use crate::prelude::*;

node! {
    /// Succeeds if `when` holds, and otherwise fails.
    Check: Condition, label "Check: {when}", compiled by analyse {
        /// The condition, such as `"alert and is_set(target)"`.
        when: Test,
    }
}

impl Check {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::condition(builder.constant_answer(self.when))
    }
}

impl Condition for Check {
    fn holds(&self, cx: &mut Look) -> bool {
        cx.test(self.when)
    }
}
