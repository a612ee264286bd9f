//! What people do with trees, apart from playing them.

#![forbid(unsafe_code)]

pub mod edit;
pub mod trace;
