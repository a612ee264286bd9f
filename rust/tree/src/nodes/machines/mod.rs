//! State machines, which are composites whose children are states.

mod graph;
mod transition;

pub use transition::{TRANSITION, describe_conditions};

crate::kinds!(state::State, state_machine::StateMachine);

#[cfg(test)]
mod tests;
