//! What a common monster does: flee, pursue and wander.

mod terrain;

#[cfg(test)]
mod tests;

super::kinds!(flee::Flee, pursue::Pursue, wander::Wander);
