use crate::prelude::*;

node! {
    /// Holds unless a `Cooldown` with this key is shut.
    IsCooledDown: Condition, label "{key} has cooled down" {
        /// The cooldown's `key`.
        key: KeyOf<f64>,
    }
}

impl Condition for IsCooledDown {
    fn holds(&self, cx: &mut Look) -> bool {
        cx.read_key(self.key).is_none_or(|end| cx.is_due(end))
    }
}
