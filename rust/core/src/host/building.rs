//! Rooms and doors.

/// Rooms and doors.
pub trait Building {}
