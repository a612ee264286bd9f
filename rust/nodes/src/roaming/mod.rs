//! What a common monster does: flee, pursue and wander.

mod vicinity;

pub(crate) use vicinity::{Vicinity, dice};

prowl_tree::kinds!(flee::Flee, pursue::Pursue, wander::Wander);
