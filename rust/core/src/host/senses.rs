//! Sight and hearing.

/// Sight and hearing.
pub trait Senses {}
