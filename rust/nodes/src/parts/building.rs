//! Rooms and doors.

use std::sync::Arc;

use glam::Vec3;
use prowl_world::rooms::{DoorId, RoomGraph, Traveller, Turn};

/// Something that an agent does to a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorUse {
    /// Opens it, and keeps it from shutting until [`LetGo`](Self::LetGo).
    HoldOpen,
    /// Lets it shut again.
    LetGo,
    /// Shuts it.
    Close,
    /// Strikes it once.
    Bang,
    /// Tells it that the agent has gone through.
    Crossed,
    /// Gives up the agent's turn, or its place in the queue.
    LeaveQueue,
    /// Leaves it out of the agent's routes for a while, as there was no getting through.
    Avoid,
}

/// Rooms and doors. A room or a door on a blackboard is the node whose number is its id.
pub trait Building {
    /// The building that the agent is in, if there is one. Drop it before using a door, which
    /// would otherwise copy it.
    fn graph(&self) -> Option<Arc<RoomGraph>>;

    /// Whether there is none, and the host will wake the agent when one comes.
    fn is_awaited(&self) -> bool {
        false
    }

    /// What decides the doors that the agent may use.
    fn traveller(&self) -> Traveller {
        Traveller::default()
    }

    /// Whether the agent is in the middle of a jump or a climb, and so on no room's floor.
    fn is_on_link(&self) -> bool {
        false
    }

    /// Hears of a route that the agent has planned, so that a debugger can show it.
    fn note_route(&mut self, _doors: &[DoorId], _destination: Vec3) {}

    /// Joins the queue for `door` unless the agent is in it, and tells how it stands.
    fn ask_turn(&mut self, _door: DoorId) -> Turn {
        Turn::default()
    }

    /// How many are in the queue for `door`.
    fn queue_length(&self, _door: DoorId) -> usize {
        0
    }

    /// Does something to `door`, if it is still there.
    fn use_door(&mut self, _door: DoorId, _action: DoorUse) {}
}

prowl_tree::part!(Building);
