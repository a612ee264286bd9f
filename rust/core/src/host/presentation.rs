//! Animation and sound.

/// Animation and sound.
pub trait Presentation {}
