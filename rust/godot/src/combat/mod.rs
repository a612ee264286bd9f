//! Taking hits and dealing blows.

mod host;
mod vitals;

pub(crate) use vitals::NpcVitals;
