//! Sight and hearing.
