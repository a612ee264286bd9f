//! Saving a stalker with his orders.

use prowl_save::{DecodeError, Tag};
use prowl_world::rooms::RoomId;
use serde::{Deserialize, Serialize};

use super::{Command, Stalker};
use crate::engine::identity::{self, Identity, Session};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, outcome, require};
use crate::engine::tracked::Source;
use crate::nodes::npc::{SavedNpc, parts_under};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::world::combat::NpcVitals;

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
    pub fn new(stalker: &Stalker) -> Self {
        let (node, mover) = (stalker.body.node(), stalker.mover());
        let rooms = mover.map(|mover| mover.with_errand(|errand| errand.confined_to.clone()));
        let confines = (rooms.iter().flatten())
            .filter_map(|room| identity::refer(&node, room.0))
            .collect();
        let mut speed = stalker.state.speed.borrow_mut();
        Self {
            order: stalker.state.order.get(),
            confines,
            speed: (speed.save() == Source::Play).then(|| speed.get()),
        }
    }

    pub fn check(&self) -> Result<(), DecodeError> {
        require(
            self.speed
                .is_none_or(|speed| AMOUNT.contains(&speed.into())),
        )
    }

    /// Loads these and `npc`. Gives whether every part took its state.
    pub fn load(&self, stalker: &Stalker, npc: &SavedNpc) -> bool {
        let node = stalker.body.node();
        let tree = component::<BehaviourTree>(&node, Among::Subtree);
        let was_dormant = stalker.state.order.get() == Command::Hunt
            && !NpcVitals::is_corpse(&node)
            && tree
                .as_ref()
                .is_some_and(|tree| !tree.get("active").booleanize());
        stalker.give(self.order);
        if !is_present(&node) {
            return true;
        }
        stalker.restore_speed(self.speed);
        if !is_present(&node) {
            return true;
        }
        let is_whole = npc.load(&node, parts_under(&node));
        if !is_present(&node) {
            return is_whole;
        }
        stalker.set_confines(self.rooms(stalker));
        if let Some(mut tree) = tree.filter(is_present) {
            if stalker.state.hunt_behaviour.borrow().is_some() {
                let own = tree.bind().own_behaviour();
                stalker.state.hunt_behaviour.replace(own);
            }
            // Version 1 did not say whether his tree was off, but then nothing ran.
            if was_dormant && npc.is_version_1() && tree.bind().get_running_nodes().is_empty() {
                tree.set("active", &false.to_variant());
            }
        }
        is_whole
    }

    /// Call it once he is in place.
    fn rooms(&self, stalker: &Stalker) -> Vec<RoomId> {
        let node = stalker.body.node();
        let search = |room| identity::search(&node, room).map(RoomId);
        let found: Vec<_> = self.confines.iter().map(search).collect();
        let mut rooms: Vec<_> = found.iter().flatten().copied().collect();
        let lost = std::iter::zip(&self.confines, found).filter(|(_, room)| room.is_none());
        let mut lost: Vec<_> = lost.map(|(room, _)| room).collect();
        // He hunts only inside them, so the room that he stands in is one, whatever it is now called.
        if !lost.is_empty()
            && self.order == Command::Hunt
            && let Some(here) = stalker.room()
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

pub(super) fn save(stalker: &Stalker) -> Option<PackedByteArray> {
    let node = stalker.body.node();
    let _session = Session::open(&node);
    let orders = Orders::new(stalker);
    let npc = SavedNpc::new(&node, parts_under(&node))?;
    Some(SavedStalker { npc, orders }.to_bytes())
}

pub(super) fn load(stalker: &Stalker, bytes: &PackedByteArray) -> Error {
    saving::load(&stalker.body.node(), bytes, |saved: SavedStalker| {
        outcome(saved.orders.load(stalker, &saved.npc))
    })
}
