use prowl_tree::prelude::*;

use super::location::{Doorstep, claim, release, use_door};
use crate::parts::{Body, Building, DoorUse};

/// The openness from which a body fits through.
pub(super) const WIDE_ENOUGH: f32 = 0.8;

node! {
    /// Opens a door, and waits until there is room to pass. Nobody can shut it meanwhile.
    /// It fails if the agent may not use the door.
    OpenDoor: Action, label "Open {door}", needs [Body, Building] {
        /// The door.
        door: Param<NodeRef>,
        /// How long it may take before it fails.
        timeout: f64 => default("8.0").min(0.0).unit("s"),
        deadline: Local<f64>,
        held: Scratch,
    }
}

impl Behaviour for OpenDoor {
    fn enter(&self, cx: &mut Tick) {
        let deadline = cx.now() + self.timeout;
        cx.set(self.deadline, deadline);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(door) = Doorstep::at(cx, &self.door) else {
            return Status::Failure;
        };
        if !door.is_usable {
            return cx.fail_because(|_| "the door is locked or barred".to_owned());
        }
        claim(cx, self.held, door.id, DoorUse::LetGo);
        use_door(cx, door.id, DoorUse::HoldOpen);
        let deadline = cx.get(self.deadline);
        match door.openness >= WIDE_ENOUGH {
            true => Status::Success,
            false if cx.is_due(deadline) => {
                cx.fail_because(|_| "the door would not open".to_owned())
            }
            false => Status::Running,
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        release(cx, self.held, DoorUse::LetGo);
    }
}
