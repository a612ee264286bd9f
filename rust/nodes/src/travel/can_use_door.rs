use prowl_tree::prelude::*;

use super::location::Doorstep;
use crate::parts::{Body, Building};

node! {
    /// Whether the agent may go through a door from its side: the door is not barred to it, leads
    /// this way and to no safe room, and is unlocked or the agent has the key.
    CanUseDoor: Condition, label "Can use {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
    }
}

impl Condition for CanUseDoor {
    fn holds(&self, cx: &mut Look) -> bool {
        Doorstep::at(cx, &self.door).is_some_and(|door| door.is_usable)
    }
}
