//! Animation and sound.

super::kinds!();
