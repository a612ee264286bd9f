//! Saving everything of Prowl's in a scene, and loading it in the right order.

use foldhash::HashMap;
use prowl_save::{DecodeError, Tag};
use prowl_world::identity::{NPCS, Rule, SHARED};
use serde::{Deserialize, Serialize};

use super::loose_boards::{self, LooseBoard};
use crate::crowd::node::{NpcCrowd2D, NpcCrowd3D};
use crate::crowd::pack_3d::{NpcPack3D, SavedPack};
use crate::engine::identity::{self, Identity, Session, identify};
use crate::engine::prelude::*;
use crate::engine::saving::{self, SavedNode, State, outcome, require};
use crate::nodes::npc::{SavedNpc, has_state};
use crate::nodes::stalker::{Orders, Stalker};
use crate::tree::agents::{agent_of, character_of};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::blackboard::Blackboard;
use crate::world::rooms::{
    DoorNode, GraphNode, RoomGraph, RoomGraph2D, RoomNode, SavedDoors, graph_node_of,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedScene {
    graphs: Vec<SavedNode>,
    /// The doors that none of those graphs serves.
    doors: SavedDoors,
    /// Those that are no NPC's.
    boards: Vec<SavedNode>,
    loose_boards: Vec<LooseBoard>,
    packs: Vec<(Identity, SavedPack)>,
    npcs: Vec<Npc>,
    crowds: Vec<SavedNode>,
}

#[derive(Serialize, Deserialize)]
struct Npc {
    identity: Identity,
    npc: SavedNpc,
    /// A stalker's.
    orders: Option<Orders>,
}

impl State for SavedScene {
    const TAG: &'static Tag = b"PSCN";

    fn check(&self) -> Result<(), DecodeError> {
        let mut nodes = self.graphs.iter().chain(&self.boards).chain(&self.crowds);
        nodes.try_for_each(SavedNode::check)?;
        self.doors.check()?;
        require(self.packs.iter().all(|(_, pack)| pack.is_valid()))?;
        (self.npcs.iter()).try_for_each(|one| {
            one.orders.iter().try_for_each(Orders::check)?;
            one.npc.check()
        })
    }
}

/// `None` if an NPC refuses, which it says itself.
pub(super) fn save(root: &Gd<Node>) -> Option<PackedByteArray> {
    let _session = Session::open(root);
    let states = |nodes: Vec<_>| nodes.into_iter().filter_map(SavedNode::new).collect();
    // Packs come first, as they give their new members parts.
    let packs = all::<NpcPack3D>(root)
        .into_iter()
        .filter(|(pack, _)| is_present(pack));
    let packs = packs.map(|(pack, identity)| (identity, SavedPack::new(&pack.cast())));
    let mut saved = SavedScene {
        packs: packs.collect(),
        ..SavedScene::default()
    };
    is_present(root).then_some(())?;
    saved.graphs = states(graphs_under(root));
    saved.doors = SavedDoors::new(root, loose_doors(root));
    let (npcs, crowds) = (npcs_under(root), crowds_under(root));
    saved.boards = states(shared_boards(root));
    saved.loose_boards = loose_boards::save(root);
    for ((body, identity), parts) in npcs.into_iter().filter(|((body, _), _)| is_present(body)) {
        let stalker = Stalker::of(&body);
        saved.npcs.push(Npc {
            identity,
            orders: stalker.as_ref().map(Orders::new),
            npc: SavedNpc::new(&body, parts)?,
        });
    }
    saved.crowds = states(crowds);
    Some(saved.to_bytes())
}

pub(super) fn load(root: &Gd<Node>, bytes: &PackedByteArray) -> Error {
    saving::load(root, bytes, |saved: SavedScene| {
        saved.load(root).map_or(Error::ERR_UNAVAILABLE, outcome)
    })
}

impl SavedScene {
    /// Gives whether every node took its state, or `None` if a handler has freed `root`.
    fn load(mut self, root: &Gd<Node>) -> Option<bool> {
        // All are paired before any state is loaded, so that references find the right ones.
        let live = all::<NpcPack3D>(root);
        let packs = paired(root, &self.packs, |pack| &pack.0, &live, SHARED);
        for ((_, saved), pack) in packs.into_iter().filter(|(_, pack)| is_present(pack)) {
            saved.load(&pack.cast());
        }
        is_present(root).then_some(())?;
        let nodes = |saved, live: Vec<_>| {
            paired(root, saved, |one: &SavedNode| &one.identity, &live, SHARED)
        };
        let graphs = nodes(&self.graphs, graphs_under(root));
        let boards = nodes(&self.boards, shared_boards(root));
        let crowds = nodes(&self.crowds, crowds_under(root));
        let (bodies, parts): (Vec<_>, Vec<_>) = npcs_under(root).into_iter().unzip();
        let mut parts: HashMap<_, _> = bodies
            .iter()
            .map(|(body, _)| id_of(body))
            .zip(parts)
            .collect();
        let npcs = paired(root, &self.npcs, |npc| &npc.identity, &bodies, NPCS);
        for mut tree in descendants_of::<BehaviourTree>(root) {
            tree.bind_mut().note_home();
        }

        let load_all = |nodes: &[(&SavedNode, Gd<Node>)]| {
            let refusals = nodes.iter().filter(|(saved, node)| !saved.load_into(node));
            refusals.count() == 0
        };
        self.doors.load(root, loose_doors(root));
        let mut is_whole = load_all(&graphs) & load_all(&boards);
        loose_boards::load(root, &self.loose_boards);
        for (saved, body) in npcs.into_iter().filter(|(_, body)| is_present(body)) {
            let parts = parts.remove(&id_of(&body)).unwrap_or_default();
            is_whole &= match (&saved.orders, Stalker::of(&body)) {
                (Some(orders), Some(stalker)) => orders.load(&stalker, &saved.npc),
                _ => saved.npc.load(&body, parts),
            };
        }
        // Senses, and the handlers of their signals, have written to shared boards meanwhile.
        Some(is_whole & load_all(&boards) & load_all(&crowds))
    }
}

/// Each of `saved` with its node. Those that have none are reported.
fn paired<'a, T>(
    root: &Gd<Node>,
    saved: &'a [T],
    identity_of: fn(&T) -> &Identity,
    live: &[(Gd<Node>, Identity)],
    rules: &[Rule],
) -> Vec<(&'a T, Gd<Node>)> {
    // A pack has seen to its members already.
    let (mut found, mut rest) = (Vec::new(), Vec::new());
    let mut live: Vec<_> = live.to_vec();
    for one in saved {
        match identity::known_successor(identity_of(one)) {
            Some(node) => found.push((one, node)),
            None => rest.push(one),
        }
    }
    let taken: foldhash::HashSet<_> = found
        .iter()
        .filter_map(|(_, node)| node.as_ref().map(id_of))
        .collect();
    live.retain(|(node, _)| !taken.contains(&id_of(node)));
    let pairs = identity::pair(root, rest.iter().map(|one| identity_of(one)), &live, rules);
    let nodes = pairs.into_iter().map(|index| Some(live[index?].0.clone()));
    found.extend(rest.into_iter().zip(nodes));
    let reported = found.into_iter().filter_map(|(one, node)| {
        if node.is_none() {
            identity::report_node(root, identity_of(one), "");
        }
        Some((one, node?))
    });
    reported.collect()
}

fn subtree(root: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let is_staying = |node: &Gd<Node>| {
        !(node.is_queued_for_deletion() || ancestors(node).any(|one| one.is_queued_for_deletion()))
    };
    family(root)
        .filter(|node| has_state(node) || is::<NpcPack3D>(node))
        .filter(is_staying)
}

fn all<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<(Gd<Node>, Identity)> {
    let nodes = subtree(root).filter(|node| is::<T>(node) && stalker_above(node).is_none());
    nodes
        .map(|node| (node.clone(), identify(root, &node)))
        .collect()
}

fn graphs_under(root: &Gd<Node>) -> Vec<(Gd<Node>, Identity)> {
    [all::<RoomGraph>(root), all::<RoomGraph2D>(root)].concat()
}

fn shared_boards(root: &Gd<Node>) -> Vec<(Gd<Node>, Identity)> {
    let mut boards = all::<Blackboard>(root);
    boards.retain(|(board, _)| owner_of(board).is_none());
    boards
}

fn loose_doors(root: &Gd<Node>) -> impl Iterator<Item = DoorNode> {
    descendants(root)
        .filter_map(|node| DoorNode::of(&node))
        .filter(|door| {
            let graph = graph_node_of(&door.node()).as_ref().map(GraphNode::node);
            !graph.is_some_and(|graph| *root == graph || root.is_ancestor_of(&graph))
        })
}

/// A body, with its parts.
type BodyAndParts = ((Gd<Node>, Identity), Vec<Gd<Node>>);

fn npcs_under(root: &Gd<Node>) -> Vec<BodyAndParts> {
    let (mut npcs, mut indices) = (Vec::new(), HashMap::default());
    for part in subtree(root) {
        let Some(body) = owner_of(&part).filter(is_present) else {
            continue;
        };
        let index = *indices.entry(id_of(&body)).or_insert_with(|| {
            // A body may change its class and stay the same NPC.
            let identity = Identity {
                class: String::new(),
                ..identify(root, &body)
            };
            npcs.push(((body.clone(), identity), Vec::new()));
            npcs.len() - 1
        });
        npcs[index].1.extend((part != body).then_some(part));
    }
    npcs
}

/// The NPC whose state holds that of `node`.
fn owner_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    let itself = || Stalker::is(node).then(|| node.clone());
    stalker_above(node).or_else(itself).or_else(|| {
        match_class! { node.clone(),
            tree @ BehaviourTree => tree.bind().get_agent(),
            _ @ Blackboard => character_of(node).filter(|body| !has_npcs_below(body)),
            _ @ RoomGraph => None,
            _ @ RoomGraph2D => None,
            _ @ NpcCrowd2D => None,
            _ @ NpcCrowd3D => None,
            _ @ NpcPack3D => None,
            _ => agent_of(node),
        }
    })
}

/// A level may have a tree of its own, and the boards under it are still its NPCs' to share.
fn has_npcs_below(body: &Gd<Node>) -> bool {
    descendants_of::<BehaviourTree>(body).any(|tree| tree.bind().get_agent().as_ref() != Some(body))
}

fn stalker_above(node: &Gd<Node>) -> Option<Gd<Node>> {
    ancestors(node).find(Stalker::is)
}

/// See [`identity::Locator`]. Places are measured from the parent of the level's `RoomGraph`, so
/// that a level may be moved as a whole.
pub fn locate(node: &Gd<Node>) -> (Option<Vec3>, bool) {
    let position = || scene_position(node.clone());
    let in_scene = |middle| match is::<Node2D>(node) {
        true => from_plane(to_pixels(middle)),
        false => middle,
    };
    let (place, is_fixed) = if let Some(room) = RoomNode::of(node) {
        (room.middle().map(in_scene).or_else(position), true)
    } else if DoorNode::of(node).is_some() {
        (position(), true)
    } else {
        let tree = component::<BehaviourTree>(node, Among::Children);
        let tree = tree.filter(|tree| tree.bind().get_agent().as_ref() == Some(node));
        (tree.map_or_else(position, |tree| tree.bind().home()), false)
    };
    let level = graph_node_of(node).and_then(|graph| Spatial::of(&graph.node().get_parent()?));
    let in_level = |place| match level {
        Some(Spatial::Two(level)) => from_plane(level.to_local(to_plane(place))),
        Some(Spatial::Three(level)) => to_core(level.to_local(to_godot(place))),
        None => place,
    };
    // Rooms and doors are told apart by how near they are, in metres.
    let is_scaled = is_fixed && is::<Node2D>(node);
    let scale = if is_scaled { pixels_per_metre() } else { 1.0 };
    (place.map(|place| in_level(place) / scale), is_fixed)
}

fn crowds_under(root: &Gd<Node>) -> Vec<(Gd<Node>, Identity)> {
    [all::<NpcCrowd3D>(root), all::<NpcCrowd2D>(root)].concat()
}
