//! How an agent that is a node uses its building.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use prowl_core::host::Building;
use prowl_core::host::building::DoorUse;
use prowl_core::rooms::{DoorId, RoomGraph, Traveller};

use super::door::is_present;
use super::level::warn_if_unlinked;
use super::{Door, graph_of, id_of, node_of};
use crate::blackboard::describe;
use crate::host::NodeHost;
use crate::motion::{NavigationMover3D, child_of};
use crate::rig::unbending_height;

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

/// Says once why `agent` turned back at `door`, if it is that it cannot duck.
fn warn_if_too_tall(agent: &Gd<Node>, mut mover: Gd<NavigationMover3D>, door: &Gd<Door>) {
    if mover.bind().has_warned_of_height || !door.is_inside_tree() {
        return;
    }
    let clearance = door.bind().describe().doorway.height;
    if let Some(height) = unbending_height(agent).filter(|&height| height > clearance) {
        mover.bind_mut().has_warned_of_height = true;
        godot_warn!(
            "{} is {height:.2} m tall, and cannot pass {}, which is {clearance:.2} m high. Add a \
             DoorBendModifier3D under its Skeleton3D, or shorten its collider.",
            describe(agent),
            describe(door)
        );
    }
}

impl Building for NodeHost {
    fn graph(&mut self) -> Option<Arc<RoomGraph>> {
        let agent = self.agent_node()?.try_cast::<Node3D>().ok()?.upcast();
        let graph = graph_of(&agent);
        if graph.is_none() {
            warn_if_unlinked(&agent);
        }
        graph
    }

    fn traveller(&mut self) -> Traveller {
        let found = self.agent_node().zip(self.graph());
        found
            .map(|(agent, graph)| traveller_with(&agent, self.component(), &graph))
            .unwrap_or_default()
    }

    fn note_route(&mut self, doors: &[DoorId], destination: Vec3) {
        if let Some(mut mover) = self.mover_3d() {
            mover.bind_mut().itinerary = Some((doors.to_vec(), destination));
        }
    }

    fn ask_turn(&mut self, door: DoorId) -> bool {
        let Some((agent, mut door)) = self.agent_node().zip(node_of::<Door>(door.0)) else {
            return true;
        };
        let turns = &mut door.bind_mut().turns;
        turns.retain(is_present);
        turns.ask(id_of(&agent))
    }

    fn use_door(&mut self, id: DoorId, action: DoorUse) {
        let Some((agent, mut door)) = self.agent_node().zip(node_of::<Door>(id.0)) else {
            return;
        };
        let own = id_of(&agent);
        match action {
            DoorUse::HoldOpen => {
                door.bind_mut().holders.ask(own);
                Door::open_for(door, Some(agent));
            }
            DoorUse::LetGo => door.bind_mut().holders.retain(|other| other != own),
            DoorUse::LeaveQueue => {
                door.bind_mut().turns.retain(|other| other != own);
                if let Some(mut mover) = self.component::<NavigationMover3D>() {
                    mover.bind_mut().itinerary = None;
                }
            }
            DoorUse::Close => door.bind_mut().close(),
            DoorUse::Bang => _ = door.emit_signal("banged", &[]),
            DoorUse::Crossed => _ = door.emit_signal("crossed", vslice![agent]),
            DoorUse::Avoid => {
                if let Some(mut mover) = self.component::<NavigationMover3D>() {
                    mover.bind_mut().avoid(id);
                    warn_if_too_tall(&agent, mover, &door);
                }
            }
        }
    }
}
