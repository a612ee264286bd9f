//! How an agent that is a node uses its building.

use std::sync::Arc;

use prowl_nodes::parts::{Building, DoorUse};
use prowl_world::rooms::{DoorId, RoomGraph, Traveller, Turn};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::motion::routes::traveller_with;
use crate::world::motion::{Mover, NavigationMover3D};
use crate::world::rig::unbending_height;
use crate::world::rooms::{DoorNode, graph_of, has_any_rooms, warn_if_unlinked, why_shut_out};

/// Says once why `agent` turned back at `door`, if it is that it cannot duck.
fn warn_if_too_tall(agent: &Gd<Node>, mut mover: Gd<NavigationMover3D>, door: &DoorNode) {
    if mover.bind().has_warned_of_height || !door.spatial().is_present() {
        return;
    }
    let clearance = door.bind().doorway().height;
    if let Some(height) = unbending_height(agent).filter(|&height| height > clearance) {
        mover.bind_mut().has_warned_of_height = true;
        godot_warn!(
            "{} is {height:.2} m tall, and cannot pass {}, which is {clearance:.2} m high. Add a \
             DoorBendModifier3D under its Skeleton3D, or shorten its collider.",
            describe(agent),
            describe(&door.node())
        );
    }
}

/// Says once for each door why an agent turned back at it, if the level is at fault.
fn warn_if_shut_out(agent: Gd<Node>, mut door: DoorNode) {
    if let Some(body) = Spatial::of(&agent).filter(Spatial::is_present)
        && !door.bind().has_warned
        && let Some(reason) = why_shut_out(&body, DoorId(door.id()))
    {
        door.bind_mut().has_warned = true;
        godot_warn!(
            "{} cannot use {}. {reason}",
            describe(&agent),
            describe(&door.node())
        );
    }
}

impl Building for NodeHost {
    fn graph(&self) -> Option<Arc<RoomGraph>> {
        let agent = Spatial::of(&self.agent_node()?)?;
        let graph = graph_of(&agent.node());
        if graph.is_none() {
            warn_if_unlinked(&agent);
        }
        graph
    }

    fn is_awaited(&self) -> bool {
        !has_any_rooms()
    }

    fn traveller(&self) -> Traveller {
        let found = self.agent_node().zip(self.graph());
        found
            .map(|(agent, graph)| traveller_with(&agent, self.mover(), &graph))
            .unwrap_or_default()
    }

    fn is_on_link(&self) -> bool {
        self.mover().is_some_and(|mover| mover.is_on_link())
    }

    fn note_route(&mut self, doors: &[DoorId], destination: Vec3) {
        if let Some(mover) = self.own_mover() {
            mover.with_errand(|errand| errand.itinerary = Some((doors.to_vec(), destination)));
        }
    }

    fn ask_turn(&mut self, door: DoorId) -> Turn {
        let Some((agent, mut door)) = self.agent_node().zip(DoorNode::lookup(door.0)) else {
            return Turn::default();
        };
        door.bind_mut().ask_turn(id_of(&agent))
    }

    fn queue_length(&self, door: DoorId) -> usize {
        DoorNode::lookup(door.0).map_or(0, |door| door.bind().queue_length())
    }

    fn use_door(&mut self, id: DoorId, action: DoorUse) {
        if action == DoorUse::Avoid {
            self.avoid_door(id);
        }
        let Some((agent, mut door)) = self.agent_node().zip(DoorNode::lookup(id.0)) else {
            return;
        };
        let own = id_of(&agent);
        match action {
            DoorUse::HoldOpen => door.hold_open(agent),
            DoorUse::LetGo => door.bind_mut().let_go(own),
            DoorUse::LeaveQueue => {
                door.bind_mut().leave_queue(own);
                if let Some(mover) = self.mover() {
                    mover.with_errand(|errand| errand.itinerary = None);
                }
            }
            DoorUse::Close => door.bind_mut().close(),
            DoorUse::Bang => _ = door.node().emit_signal("banged", &[]),
            DoorUse::Crossed => {
                door.bind_mut().forget_retries(own);
                door.node().emit_signal("crossed", vslice![agent]);
            }
            DoorUse::Avoid => {}
        }
    }
}

impl NodeHost {
    /// `id` may also be that of an open way, which is no node.
    fn avoid_door(&mut self, id: DoorId) {
        let Some((agent, mover)) = self.agent_node().zip(self.mover()) else {
            return;
        };
        let mut door = DoorNode::lookup(id.0);
        if door
            .as_mut()
            .is_some_and(|door| door.bind_mut().offer_retry(id_of(&agent)))
        {
            return;
        }
        mover.with_errand(|errand| errand.avoid(id));
        if let Some(door) = door {
            if let Mover::Three(mover) = mover {
                warn_if_too_tall(&agent, mover, &door);
            }
            warn_if_shut_out(agent, door);
        }
    }
}
