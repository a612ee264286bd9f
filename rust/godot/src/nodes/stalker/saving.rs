//! Saving a stalker with his orders.

use prowl_save::{DecodeError, Tag};
use prowl_world::rooms::RoomId;
use serde::{Deserialize, Serialize};

use super::{Command, Stalker3D};
use crate::engine::identity::{self, Identity, Session};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, outcome, require};
use crate::engine::tracked::Source;
use crate::nodes::npc::{SavedNpc, parts_under};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::world::combat::NpcVitals;
use crate::world::rooms::with_graph;

#[derive(Serialize, Deserialize)]
struct SavedStalker {
    npc: SavedNpc,
    orders: Orders,
}

impl State for SavedStalker {
    const TAG: &'static Tag = b"PSTK";

    fn check(&self) -> Result<(), DecodeError> {
        self.orders.check().and(self.npc.check())
    }
}

/// What a stalker has that other NPCs lack.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Orders {
    order: Command,
    /// The rooms that he is confined to.
    confines: Vec<Identity>,
    /// His `mover_speed`, if the game has changed it.
    speed: Option<f32>,
}

impl Orders {
    pub fn new(stalker: &Gd<Stalker3D>) -> Self {
        let node = stalker.clone().upcast();
        let rooms = Stalker3D::mover(stalker).map(|mover| mover.bind().errand.confined_to.clone());
        let rooms = rooms.iter().flatten();
        let mut stalker = stalker.clone();
        let confines = rooms
            .filter_map(|room| identity::refer(&node, room.0))
            .collect();
        let mut stalker = stalker.bind_mut();
        Self {
            order: stalker.order,
            confines,
            speed: (stalker.speed.save() == Source::Play).then(|| stalker.speed.get()),
        }
    }

    pub fn check(&self) -> Result<(), DecodeError> {
        require(
            self.speed
                .is_none_or(|speed| AMOUNT.contains(&speed.into())),
        )
    }

    /// Loads these and `npc`. Gives whether every part took its state.
    pub fn load(&self, stalker: &Gd<Stalker3D>, npc: &SavedNpc) -> bool {
        let node = stalker.clone().upcast::<Node>();
        let tree = component::<BehaviourTree>(&node, Among::Subtree);
        let was_dormant = stalker.bind().order == Command::Hunt
            && !NpcVitals::is_corpse(stalker)
            && tree
                .as_ref()
                .is_some_and(|tree| !tree.get("active").booleanize());
        Stalker3D::give(stalker.clone(), self.order);
        if !is_present(stalker) {
            return true;
        }
        stalker.clone().bind_mut().restore_speed(self.speed);
        if !is_present(stalker) {
            return true;
        }
        let is_whole = npc.load(&node, parts_under(&node));
        if !is_present(stalker) {
            return is_whole;
        }
        Stalker3D::set_confines(stalker, self.rooms(stalker));
        if let Some(mut tree) = tree.filter(is_present) {
            if stalker.bind().hunt_behaviour.is_some() {
                stalker.clone().bind_mut().hunt_behaviour = tree.bind().own_behaviour();
            }
            // Version 1 did not say whether his tree was off, but then nothing ran.
            if was_dormant && npc.is_version_1() && tree.bind().get_running_nodes().is_empty() {
                tree.set("active", &false.to_variant());
            }
        }
        is_whole
    }

    /// Call it once he is in place.
    fn rooms(&self, stalker: &Gd<Stalker3D>) -> Vec<RoomId> {
        let node = stalker.clone().upcast();
        let search = |room| identity::search(&node, room).map(RoomId);
        let found: Vec<_> = self.confines.iter().map(search).collect();
        let mut rooms: Vec<_> = found.iter().flatten().copied().collect();
        let lost = std::iter::zip(&self.confines, found).filter(|(_, room)| room.is_none());
        let mut lost: Vec<_> = lost.map(|(room, _)| room).collect();
        // He hunts only inside them, so the room that he stands in is one, whatever it is now called.
        let position = origin_of(stalker);
        if !lost.is_empty()
            && self.order == Command::Hunt
            && let Some(here) = with_graph(&node, |graph| graph.room_at(position)).flatten()
            && !rooms.contains(&here)
        {
            rooms.push(here);
            if lost.len() == 1 {
                lost.clear();
            }
        }
        for room in lost {
            identity::report_node(&node, room, ", a room that he was confined to");
        }
        rooms
    }
}

pub(super) fn save(stalker: &Gd<Stalker3D>) -> Option<PackedByteArray> {
    Call::in_scene(stalker, "save_state")?;
    let (_session, node) = (Session::open(stalker), stalker.clone().upcast());
    let orders = Orders::new(stalker);
    let npc = SavedNpc::new(&node, parts_under(&node))?;
    Some(SavedStalker { npc, orders }.to_bytes())
}

pub(super) fn load(stalker: &Gd<Stalker3D>, bytes: &PackedByteArray) -> Error {
    if Call::in_scene(stalker, "load_state").is_none() {
        return Error::ERR_UNCONFIGURED;
    }
    saving::load(stalker, bytes, |saved: SavedStalker| {
        outcome(saved.orders.load(stalker, &saved.npc))
    })
}
