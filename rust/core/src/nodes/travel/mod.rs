//! Moving, and passing through doors.

super::kinds!();
