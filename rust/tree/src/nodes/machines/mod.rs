//! State machines, which are composites whose children are states.

mod graph;
mod transition;

pub use transition::TRANSITION;

crate::kinds!(state::State, state_machine::StateMachine);

#[cfg(test)]
mod tests;
