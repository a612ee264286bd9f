//! What a common monster does: flee, pursue and wander.

mod vicinity;

prowl_tree::kinds!(flee::Flee, pursue::Pursue, wander::Wander);
