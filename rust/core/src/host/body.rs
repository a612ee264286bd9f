//! Moving the agent.

/// Moving the agent.
pub trait Body {}
