//! Saving doors, also those that are streamed out.

use prowl_save::{DecodeError, Tag};
use prowl_world::identity::DOORS;
use serde::{Deserialize, Serialize};

use super::door::DoorState;
use super::level::graph_node_of;
use super::{DoorNode, GraphNode, is_bake_pending};
use crate::engine::identity::{self, Identity, identify};
use crate::engine::prelude::*;
use crate::engine::saving::{State, require};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedDoors {
    doors: Vec<SavedDoor>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedDoor {
    identity: Identity,
    // Version 1 has these beside the identity.
    #[serde(flatten)]
    state: DoorState,
    /// Whether it was streamed out.
    #[serde(default)]
    is_absent: bool,
    /// The node, if it has left in this run. Otherwise this was loaded, and waits for its door.
    #[serde(skip)]
    node: Option<InstanceId>,
}

impl State for SavedDoors {
    const TAG: &'static Tag = b"PRDR";

    fn check(&self) -> Result<(), DecodeError> {
        require(self.doors.iter().all(|door| door.state.is_valid()))
    }
}

impl SavedDoors {
    /// `doors`, by their paths from `origin`.
    pub fn new(origin: &Gd<Node>, doors: impl Iterator<Item = DoorNode>) -> Self {
        let doors = doors.map(|mut door| {
            let state = door.bind_mut().save();
            SavedDoor {
                identity: identify(origin, &door.node()),
                state,
                is_absent: false,
                node: None,
            }
        });
        let doors = doors.collect();
        Self { doors }
    }

    /// Every door of the level, and those that it has had.
    pub fn of_graph(graph: &GraphNode) -> Self {
        admit_newcomers(graph);
        let doors = graph.doors();
        let mut saved = Self::new(&graph.node(), doors.into_iter());
        for mut absent in graph.bind().absent_doors.clone() {
            if let Some(mut door) = absent.node.and_then(DoorNode::lookup) {
                absent.state = door.bind_mut().save();
            }
            absent.is_absent = true;
            saved
                .doors
                .extend(absent.state.is_changed().then_some(absent));
        }
        saved
    }

    /// Restores `doors`, and keeps only what found none.
    pub fn load(&mut self, origin: &Gd<Node>, doors: impl Iterator<Item = DoorNode>) {
        let doors: Vec<_> = doors.collect();
        let mut states = vec![DoorState::default(); doors.len()];
        for (saved, index) in take_paired(origin, &mut self.doors, &doors) {
            states[index] = saved.state;
        }
        for (mut door, state) in doors.into_iter().zip(states) {
            door.bind_mut().restore(state);
        }
        for lost in (self.doors.iter()).filter(|door| !door.is_absent && door.state.is_changed()) {
            let remark = ", a door that had been used or locked";
            identity::report_node(origin, &lost.identity, remark);
        }
    }

    /// As [`Self::load`]. A door that is not there gets its state when it comes.
    pub fn load_graph(mut self, graph: &GraphNode) {
        let doors = graph.doors();
        // Those that are out of the scene tree now must not come back with a later state.
        let absent = std::mem::take(&mut graph.clone().bind_mut().absent_doors);
        for mut door in absent
            .iter()
            .filter_map(|door| DoorNode::lookup(door.node?))
        {
            if !door.spatial().is_present() {
                door.bind_mut().restore(DoorState::default());
            }
        }
        self.load(&graph.node(), doors.into_iter());
        if is_bake_pending(&graph.node()) {
            self.doors
                .iter()
                .for_each(|door| identity::expect(&door.identity));
        }
        graph.clone().bind_mut().absent_doors = self.doors;
    }
}

/// Takes from `saved` whatever is one of `doors`, with its index in them.
fn take_paired(
    origin: &Gd<Node>,
    saved: &mut Vec<SavedDoor>,
    doors: &[DoorNode],
) -> Vec<(SavedDoor, usize)> {
    let nodes = doors.iter().map(DoorNode::node);
    let live: Vec<_> = nodes
        .map(|door| (door.clone(), identify(origin, &door)))
        .collect();
    let identities = saved.iter().map(|door| &door.identity);
    let pairs = identity::pair(origin, identities, &live, DOORS);
    let mut paired = Vec::new();
    for (door, index) in std::mem::take(saved).into_iter().zip(pairs) {
        match index {
            Some(index) => paired.push((door, index)),
            None => saved.push(door),
        }
    }
    paired
}

/// Has the level's graph remember a door that is leaving.
pub(super) fn note_departure(door: &Gd<Node>, state: DoorState) {
    if let Some(mut graph) = graph_node_of(door).filter(|_| state.is_changed()) {
        let absent = SavedDoor {
            identity: identify(&graph.node(), door),
            state,
            is_absent: true,
            node: Some(door.instance_id()),
        };
        let all = &mut graph.bind_mut().absent_doors;
        all.retain(|known| known.node != absent.node);
        all.push(absent);
    }
}

/// What was loaded for a door that has just come, if there is no doubt of it.
pub(super) fn state_awaiting(door: &Gd<Node>) -> Option<DoorState> {
    let graph = graph_node_of(door).filter(|graph| !graph.bind().absent_doors.is_empty())?;
    let live = identify(&graph.node(), door);
    let absent = &graph.bind().absent_doors;
    let is_it = |old: &&SavedDoor| old.node.is_none() && old.identity.is_unchanged_in(&live);
    absent.iter().find(is_it).map(|old| old.state)
}

/// Gives the doors that have come what was loaded for them. This waits for their first physics
/// frame, by which a script has placed them and set them up.
pub(super) fn admit_newcomers(graph: &GraphNode) {
    let mut absent = std::mem::take(&mut graph.clone().bind_mut().absent_doors);
    if absent.is_empty() {
        return;
    }
    absent.retain(|old| {
        !(old.node.and_then(DoorNode::lookup)).is_some_and(|door| door.spatial().is_present())
    });
    let mut doors: Vec<_> = graph.doors();
    doors.retain_mut(|door| std::mem::take(&mut door.bind_mut().is_newcomer));
    // A new door that takes the place of a freed one starts as it was made.
    for (old, index) in take_paired(&graph.node(), &mut absent, &doors) {
        if old.node.is_none() {
            doors[index].bind_mut().restore(old.state);
        }
    }
    graph.clone().bind_mut().absent_doors = absent;
}
