//! Steering along a path, and noticing when that fails.
