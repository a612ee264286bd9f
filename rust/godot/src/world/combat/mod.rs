//! Taking hits and dealing blows.

mod corpse;
mod vitals;

pub(crate) use vitals::NpcVitals;
