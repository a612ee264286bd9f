use prowl_tree::prelude::*;

use super::location::{Doorstep, use_door};
use crate::parts::{Body, Building, DoorUse};

node! {
    /// Shuts a door, and waits until it has shut. It fails at an archway, or if a body stays in the way.
    CloseDoor: Action, label "Close {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// How long it may take before it fails.
        timeout: f64 => default("2.0").min(0.0).unit("s"),
        deadline: Local<f64>,
    }
}

impl Behaviour for CloseDoor {
    fn enter(&self, cx: &mut Tick) {
        let deadline = cx.now() + self.timeout;
        cx.set(self.deadline, deadline);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(door) = Doorstep::at(cx, &self.door) else {
            return Status::Failure;
        };
        use_door(cx, door.id, DoorUse::Close);
        let deadline = cx.get(self.deadline);
        match door.openness == 0.0 {
            true => Status::Success,
            false if cx.is_due(deadline) => Status::Failure,
            false => Status::Running,
        }
    }
}
