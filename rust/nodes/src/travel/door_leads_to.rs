use std::sync::Arc;

use prowl_tree::prelude::*;
use prowl_world::rooms::DoorId;
use smallvec::SmallVec;

use super::location::{Location, traveller};
use crate::parts::{Body, Building};

node! {
    /// Whether a door, and the rest of its route, still lead from the agent's room to a target.
    ///
    /// It stops holding when one of the doors is locked or removed, or the target or the agent
    /// changes room.
    DoorLeadsTo: Condition, label "{door} leads to {target}", needs [Body, Building] {
        /// The door from `NextDoor`.
        door: Param<NodeRef>,
        /// The doors after it.
        route: Param<Arc<[Value]>>,
        /// A node, a room or a position.
        target: Param<Target>,
    }
}

impl Condition for DoorLeadsTo {
    fn holds(&self, cx: &mut Look) -> bool {
        let (Some(door), Some(rest), Some(target)) = (
            cx.read(&self.door),
            cx.read(&self.route),
            cx.read(&self.target),
        ) else {
            return false;
        };
        let rest = rest.iter().map(|door| {
            if let Value::Node(door) = door {
                Some(DoorId(door.0))
            } else {
                None
            }
        });
        let doors: Option<SmallVec<[DoorId; 16]>> =
            std::iter::once(Some(DoorId(door.0))).chain(rest).collect();
        let Some((doors, location)) = doors.zip(Location::take(cx)) else {
            return false;
        };
        let Some(there) = location.stop_of(cx, target) else {
            return false;
        };
        location
            .graph
            .is_route_open(&doors, location.here.place, there.place, &traveller(cx))
    }
}
