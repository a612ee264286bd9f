//! Health and blows.

/// Health and blows.
pub trait Combat {}
