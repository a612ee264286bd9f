//! How an agent that is a node uses its building.

use godot::prelude::*;
use prowl_core::rooms::{RoomGraph, Traveller};

use crate::motion::{NavigationMover3D, child_of};

/// What decides the doors of `graph` that `agent` may use.
pub(crate) fn traveller_of(agent: &Gd<Node>, graph: &RoomGraph) -> Traveller {
    traveller_with(agent, child_of(agent), graph)
}

fn traveller_with(
    agent: &Gd<Node>,
    mover: Option<Gd<NavigationMover3D>>,
    graph: &RoomGraph,
) -> Traveller {
    let groups = graph
        .groups()
        .iter()
        .filter(|group| agent.is_in_group(group.as_str()))
        .cloned()
        .collect();
    let mover = mover.as_ref().map(Gd::bind);
    let (confined_to, avoiding) = mover
        .map(|mover| (mover.confined_to.clone(), mover.avoided_doors()))
        .unwrap_or_default();
    Traveller {
        groups,
        confined_to,
        avoiding,
        enters_safe_rooms: false,
    }
}
