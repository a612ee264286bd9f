use prowl_tree::prelude::*;

use super::location::Doorstep;
use super::open_door::WIDE_ENOUGH;
use crate::parts::{Body, Building};

node! {
    /// Whether a door is open far enough to go through. An archway always is.
    IsDoorOpen: Condition, label "{door} is open", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
    }
}

impl Condition for IsDoorOpen {
    fn holds(&self, cx: &mut Look) -> bool {
        Doorstep::at(cx, &self.door).is_some_and(|door| door.openness >= WIDE_ENOUGH)
    }
}
