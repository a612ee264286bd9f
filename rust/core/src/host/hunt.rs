//! Beliefs about where the target is.

/// Beliefs about where the target is.
pub trait Hunt {}
