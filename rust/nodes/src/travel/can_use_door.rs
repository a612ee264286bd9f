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
        let is_usable = Doorstep::at(cx, &self.door).map(|door| door.is_usable);
        if is_usable == Some(false) {
            cx.fail_because(|_| "the door is locked or barred".to_owned());
        }
        is_usable == Some(true)
    }
}
