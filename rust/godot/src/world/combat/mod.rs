//! Taking hits and dealing blows.

mod vitals;

pub(crate) use vitals::NpcVitals;
