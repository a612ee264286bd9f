//! Which doors an agent may use, and the route that this leaves it.

use godot::classes::NavigationAgent3D;
use prowl_world::rooms::{self, RoomId, Stop, Traveller};

use super::NavigationMover3D;
use crate::engine::prelude::*;
use crate::world::rooms::{Door, Room3D, RoomGraph, graph_of};

/// What decides the doors of `graph` that `agent` may use.
pub(crate) fn traveller_of(agent: &Gd<Node>, graph: &rooms::RoomGraph) -> Traveller {
    traveller_with(agent, component(agent, Among::Children), graph)
}

pub(crate) fn traveller_with(
    agent: &Gd<Node>,
    mover: Option<Gd<NavigationMover3D>>,
    graph: &rooms::RoomGraph,
) -> Traveller {
    let groups = graph
        .groups()
        .iter()
        .filter(|group| agent.is_in_group(group.as_str()))
        .cloned()
        .collect();
    let mover = mover.as_ref().map(Gd::bind);
    let (mut confined_to, avoiding) = mover
        .map(|mover| (mover.confined_to.clone(), mover.avoided_doors()))
        .unwrap_or_default();
    // He may have been moved to another level since.
    confined_to.retain(|&room| graph.room(room).is_some());
    let navigator = graph
        .open_ways()
        .next()
        .map(|_| component::<NavigationAgent3D>(agent, Among::Children));
    let layers = navigator
        .flatten()
        .map_or(1, |navigator| navigator.get_navigation_layers());
    Traveller {
        lacks_layers: !layers,
        groups,
        confined_to,
        avoiding,
        enters_safe_rooms: false,
    }
}

#[godot_api(secondary)]
impl RoomGraph {
    /// The doors from one [Room3D] to another, in order; null stands for the outside. It is empty within
    /// one room and when there is no way. Locked doors are avoided. Given an agent as
    /// [param traveller], the route uses its keys and avoids what is barred to it.
    #[func(gd_self)]
    fn find_route(
        this: Gd<Self>,
        from_room: Variant,
        to_room: Variant,
        #[opt(default = OptionalArg::default())] traveller: OptionalArg,
    ) -> Array<Gd<Door>> {
        let checked = Call::in_scene(&this, "find_route").and_then(|call| {
            let room = |name, room| {
                let room = call.optional_node::<Room3D>(name, room)?;
                Some(room.map(|room| RoomId(id_of(&room))))
            };
            Some((
                room("from_room", &from_room)?,
                room("to_room", &to_room)?,
                call.optional_node("traveller", &traveller.0)?,
                graph_of(&this.upcast())?,
            ))
        });
        let Some((from, to, traveller, graph)) = checked else {
            return Array::new();
        };
        let traveller = traveller.map_or(Traveller::ANYONE, |agent| traveller_of(&agent, &graph));
        // The outside has no middle, so it is measured from the other end.
        let stop = |place: Option<RoomId>| {
            let position = place.or(from).or(to).and_then(|room| graph.centre_of(room));
            Stop {
                place,
                position: position.unwrap_or_default(),
            }
        };
        let route = graph
            .route(stop(from), stop(to), &traveller)
            .unwrap_or_default();
        route
            .iter()
            .filter_map(|door| lookup::<Door>(door.0))
            .collect()
    }
}
