//! Which doors an agent may use, and the route that this leaves it.

use godot::classes::{NavigationAgent2D, NavigationAgent3D};
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Way, keep_to_rooms, wait_for_leaves};
use prowl_world::rooms::{self, Access, RoomId, Stop, Traveller};

use super::Mover;
use crate::engine::prelude::*;
use crate::world::rooms::{Door, Door2D, Room2D, Room3D, RoomGraph, RoomGraph2D, graph_of};

/// What decides the doors of `graph` that `agent` may use.
pub(crate) fn traveller_of(agent: &Gd<Node>, graph: &rooms::RoomGraph) -> Traveller {
    traveller_with(agent, Mover::of(agent), graph)
}

pub(crate) fn traveller_with(
    agent: &Gd<Node>,
    mover: Option<Mover>,
    graph: &rooms::RoomGraph,
) -> Traveller {
    let groups = graph
        .groups()
        .iter()
        .filter(|group| agent.is_in_group(group.as_str()))
        .cloned()
        .collect();
    let (mut confined_to, avoiding) = mover
        .map(|mover| {
            mover.with_errand(|errand| (errand.confined_to.clone(), errand.avoided_doors()))
        })
        .unwrap_or_default();
    // He may have been moved to another level since.
    confined_to.retain(|&room| graph.room(room).is_some());
    let layers = graph.open_ways().next().and_then(|_| layers_of(agent));
    let layers = layers.unwrap_or(1);
    Traveller {
        lacks_layers: !layers,
        groups,
        confined_to,
        avoiding,
        enters_safe_rooms: false,
    }
}

/// Those of the navigation agent of `body`.
fn layers_of(body: &Gd<Node>) -> Option<u32> {
    match is::<Node2D>(body) {
        true => component::<NavigationAgent2D>(body, Among::Children)
            .map(|agent| agent.get_navigation_layers()),
        false => component::<NavigationAgent3D>(body, Among::Children)
            .map(|agent| agent.get_navigation_layers()),
    }
}

/// Whether the body `agent`, whose feet are at `feet`, may take this short step.
pub(super) fn keeps_to_room(
    agent: &Gd<Node>,
    confined_to: &[RoomId],
    feet: Vec3,
    (from, to): (Vec3, Vec3),
) -> bool {
    let Some(graph) = graph_of(agent) else {
        return true;
    };
    let (here, there) = (graph.room_at(from), graph.room_at(to));
    here == there || {
        let traveller = Traveller {
            confined_to: confined_to.to_vec(),
            ..traveller_with(agent, None, &graph)
        };
        graph.doors_of(here).any(|door| {
            door.other_side(here) == there
                && (door.is_open_way() || door.doorway.contains(feet, 1.0))
                && graph.access(door, here, &traveller) == Access::Free
        })
    }
}

/// What the doors leave of the `velocity` of the body `agent`.
pub(super) fn past_doors(agent: &Gd<Node>, bulk: &Bulk, velocity: Vec3, delta: f32) -> Vec3 {
    let graph = (velocity != Vec3::ZERO).then(|| graph_of(agent));
    graph.flatten().map_or(velocity, |graph| {
        wait_for_leaves(&graph, bulk, velocity * delta) / delta
    })
}

/// Mends a way between `ends` so that it passes only the doors that `agent` may use. `find` gives other ways.
pub(super) fn kept_to_rooms(
    agent: &Gd<Node>,
    Way { points, mut links }: Way,
    ends: (Vec3, Vec3),
    mut find: impl FnMut(Vec3, Vec3) -> Way,
) -> Way {
    let Some(graph) = graph_of(agent) else {
        return Way { points, links };
    };
    let points = keep_to_rooms(
        &graph,
        &traveller_of(agent, &graph),
        ends,
        points,
        |from, to| {
            let way = find(from, to);
            links.extend(way.links);
            way.points
        },
    );
    links.retain(|link| points.windows(2).any(|leg| *leg == [link.start, link.end]));
    Way { points, links }
}

macro_rules! find_route {
    ($Graph:ident, $Room:ident, $Door:ident) => {
        #[godot_api(secondary)]
        impl $Graph {
            /// The doors from one room to another, in order; null stands for the outside. It is empty within
            /// one room and when there is no way. Locked doors are avoided. Given an agent as
            /// [param traveller], the route uses its keys and avoids what is barred to it.
            #[func(gd_self)]
            fn find_route(
                this: Gd<Self>,
                from_room: Variant,
                to_room: Variant,
                #[opt(default = OptionalArg::default())] traveller: OptionalArg,
            ) -> Array<Gd<$Door>> {
                route_between::<$Room, $Door>(this.upcast(), from_room, to_room, traveller)
            }
        }
    };
}

find_route!(RoomGraph, Room3D, Door);
find_route!(RoomGraph2D, Room2D, Door2D);

fn route_between<Room: Inherits<Node>, Passage: Inherits<Node>>(
    this: Gd<Node>,
    from_room: Variant,
    to_room: Variant,
    traveller: OptionalArg,
) -> Array<Gd<Passage>> {
    let checked = Call::in_scene(&this, "find_route").and_then(|call| {
        let room = |name, room| {
            let room = call.optional_node::<Room>(name, room)?;
            Some(room.map(|room| RoomId(id_of(&room))))
        };
        Some((
            room("from_room", &from_room)?,
            room("to_room", &to_room)?,
            call.optional_node("traveller", &traveller.0)?,
            graph_of(&this)?,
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
    route.iter().filter_map(|door| lookup(door.0)).collect()
}
