use std::sync::Arc;

use prowl_tree::prelude::*;

use super::location::{Location, no_way, traveller};
use crate::parts::{Body, Building};

node! {
    /// Finds the doors on the way to a target, avoiding locked ones. It fails when there is no way.
    ///
    /// Within one room the route is empty. When every way is barred to the agent, the route ends at
    /// the barred door: ask `CanUseDoor` before going through.
    FindRoute: Action, label "Find the doors to {target}", needs [Body] {
        /// A node, a room or a position.
        target: Param<Target>,
        /// The key that gets the doors, in order.
        into: KeyOf<Arc<[Value]>>,
    }
}

impl Behaviour for FindRoute {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(target) = cx.read(&self.target) else {
            return Status::Failure;
        };
        let route = Location::take(cx).map_or(Some(Vec::new()), |location| {
            let there = location.stop_of(cx, target)?;
            let route = location
                .graph
                .approach(location.here, there, &traveller(cx))?;
            cx.part::<dyn Building>()?
                .note_route(&route, there.position);
            Some(route)
        });
        let Some(route) = route else {
            return cx.fail_because(|cx| {
                let here = cx.part::<dyn Body>().map(|body| body.position());
                match here.zip(cx.position_of(target)) {
                    Some((here, there)) => no_way(cx, here, there),
                    None => "there is no way there".to_owned(),
                }
            });
        };
        cx.write(
            self.into,
            Value::Array(
                route
                    .iter()
                    .map(|door| Value::Node(NodeRef(door.0)))
                    .collect(),
            ),
        )
    }
}
