use std::sync::Arc;

use prowl_tree::prelude::*;

use super::location::{Location, traveller};
use crate::parts::Body;

node! {
    /// Takes the first door off a route. It fails when none is left, or the door cannot be walked
    /// to without passing another.
    NextDoor: Action, label "Next door of {route}", needs [Body] {
        /// The key that holds the doors from `FindRoute`. It keeps the rest.
        route: KeyOf<Arc<[Value]>>,
        /// The key that gets the door.
        door: KeyOf<NodeRef>,
        /// The key that gets its entry point on the agent's side.
        entry: KeyOf<Vec3>,
    }
}

impl NextDoor {
    fn entry_of(cx: &mut Tick, door: NodeRef) -> Option<Vec3> {
        let location = Location::require(cx)?;
        let door = location.door(cx, door)?;
        Some(
            door.entry_in(
                location
                    .graph
                    .side_for(door, location.here.place, &traveller(cx))?,
            ),
        )
    }
}

impl Behaviour for NextDoor {
    fn tick(&self, cx: &mut Tick) -> Status {
        let route = cx.read_key(self.route);
        let Some([Value::Node(door), rest @ ..]) = route.as_deref() else {
            return Status::Failure;
        };
        let Some(entry) = Self::entry_of(cx, *door) else {
            return Status::Failure;
        };
        let written = [
            cx.write(self.route, Value::Array(rest.into())),
            cx.write(self.door, *door),
            cx.write(self.entry, entry),
        ];
        (!written.contains(&Status::Failure)).into()
    }
}
