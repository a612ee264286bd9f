//! Taking hits and dealing blows.

mod corpse;
mod vitals;

pub(crate) use vitals::{NpcVitals, USUAL_BLOW_MASK, USUAL_DAMAGE_METHOD};
