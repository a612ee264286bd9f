//! Sight and hearing sensors.
