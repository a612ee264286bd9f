//! Sensing, searching and striking.

super::kinds!();
