//! The building of each world. After a change it is brought up to date when it is next read,
//! or on the next physics frame.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::sync::Arc;

use prowl_world::rooms::{DoorId, RoomGraph, RouteMode};

use super::GraphNode;
use super::bodies::with_agents;
use super::door_links::DoorLinks;
use super::placing::watch_moves;
use super::surveyor::{Surveyor, Touched};
use super::warnings::{misplacement, no_graph};
use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::engine::state;
use crate::tree::behaviour_tree::wake_all;

#[derive(Default)]
struct Level {
    /// Every room and door, in the order in which they came.
    members: BTreeMap<u64, (u64, Role)>,
    /// How many members have ever come.
    arrivals: u64,
    /// The nodes that link them. The first one serves.
    graphs: Vec<u64>,
    graph: Arc<RoomGraph>,
    surveyor: Surveyor,
    door_links: DoorLinks,
    /// The open doors that sleep until an agent comes near: where each is, and within how many metres.
    dozing: BTreeMap<u64, (Vec3, f32)>,
    /// Refreshes it on each physics frame that may need it. Doors join the navmesh even if nobody
    /// reads the graph.
    frames: Option<Connection>,
    /// The nodes that have come, gone, moved or been changed, under the keys that they have or had.
    touched: BTreeMap<u64, u64>,
    /// Whether any has done more than move.
    is_stale: bool,
    /// How many rooms, and how many doors, have come that no bake made.
    marked: (usize, usize),
    /// The graph that is to be roused by the next of those.
    sleeper: Option<InstanceId>,
    has_warned: bool,
    /// Counts the changes that matter only to the warnings, such as a name's.
    remarks: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Graph,
    Room,
    Door,
}

/// A node's place in its world's building. It does nothing while the node is in no world.
#[derive(Default)]
pub(super) struct Membership {
    world: Option<InstanceId>,
    node: u64,
    /// Its key among the members.
    number: u64,
}

impl Membership {
    pub fn join(&mut self, member: &Spatial, role: Role) {
        let node = member.node();
        (self.world, self.node) = (world_id(&node), member.id());
        let Some(world) = self.world else { return };
        if let Some(mistake) = misplacement(member).filter(|_| !is_editor_hint()) {
            godot_error!("{}: {mistake}", describe(&node));
        }
        if !has_any_rooms() {
            wake_all();
        }
        let level = state::of_world(world).get::<Level>();
        let mut level = level.borrow_mut();
        // In the editor the `RoomGraph` looks once a second instead.
        if level.frames.is_none() && !is_editor_hint() {
            let on_frame = move |_: &[&Variant]| _ = begin_frame(world);
            level.frames = Some(Connection::new(&node.get_tree(), "physics_frame", on_frame));
        }
        level.arrivals += 1;
        self.number = level.arrivals;
        if role == Role::Graph {
            level.graphs.push(self.node);
        } else {
            level.members.insert(self.number, (self.node, role));
            watch_moves(member);
        }
        if !super::bake::is_baked(&node) {
            level.marked.0 += usize::from(role == Role::Room);
            level.marked.1 += usize::from(role == Role::Door);
            if let Some(graph) = level.sleeper.take() {
                super::bake::rouse(graph);
            }
        }
        drop(level);
        self.relink();
    }

    pub fn leave(&mut self) {
        self.relink();
        let is_empty = self.edit(|level| {
            level.members.remove(&self.number);
            level.dozing.remove(&self.node);
            level.graphs.retain(|&graph| graph != self.node);
            level.members.is_empty() && level.graphs.is_empty()
        });
        if let (Some(world), Some(true)) = (self.world.take(), is_empty) {
            state::of_world(world).remove::<Level>();
        }
    }

    /// Has a door at `centre` woken when an agent comes within `reach` metres.
    pub fn doze(&self, centre: Vec3, reach: f32) {
        self.edit(|level| level.dozing.insert(self.node, (centre, reach)));
    }

    pub fn note_remark(&self) {
        self.edit(|level| level.remarks += 1);
    }

    pub fn relink(&self) {
        self.note_move();
        self.edit(|level| level.is_stale = true);
    }

    pub fn note_move(&self) {
        self.edit(|level| level.touched.insert(self.number, self.node));
    }

    pub fn set_door_state(&self, door: DoorId, openness: f32, locked: bool) {
        self.edit(|level| {
            let known = level.graph.door(door);
            if known.is_some_and(|known| (known.openness, known.locked) != (openness, locked)) {
                Arc::make_mut(&mut level.graph).set_door_state(door, openness, locked);
                level.door_links.follow_door(door, openness, locked);
            }
        });
    }

    pub fn set_route_mode(&self, mode: RouteMode) {
        self.edit(|level| Arc::make_mut(&mut level.graph).route_mode = mode);
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Level) -> T) -> Option<T> {
        with_level(self.world?, change)
    }
}

fn with_level<T>(world: InstanceId, work: impl FnOnce(&mut Level) -> T) -> Option<T> {
    let level = state::of_world(world).find::<Level>()?;
    Some(work(&mut level.borrow_mut()))
}

/// Whether any world has a part of a building. The first to come wakes all trees.
pub(crate) fn has_any_rooms() -> bool {
    state::any_world_has::<Level>()
}

/// The world of `node`. A game with no rooms is spared the question, and so is a worker thread.
fn world_with_rooms(node: &Gd<Node>) -> Option<InstanceId> {
    has_any_rooms().then(|| world_id(node))?
}

/// The building that `node` is in, or `None` if its world has no `RoomGraph`. Keeping the result
/// makes every moving door copy it.
pub(crate) fn graph_of(node: &Gd<Node>) -> Option<Arc<RoomGraph>> {
    let world = world_with_rooms(node)?;
    with_level(world, |level| !level.graphs.is_empty())?.then(|| current(world))?
}

/// As [`graph_of`], but a door or a room is enough. It is for those whom doors only stop.
pub(crate) fn building_of(node: &Gd<Node>) -> Option<Arc<RoomGraph>> {
    current(world_with_rooms(node)?)
}

fn current(world: InstanceId) -> Option<Arc<RoomGraph>> {
    if with_level(world, |level| !level.touched.is_empty())? {
        refresh(world)?;
    }
    with_level(world, |level| level.graph.clone())
}

/// How many rooms, and how many doors, that no bake made have come to the world of `node`.
pub(super) fn count_marked(node: &Gd<Node>) -> (usize, usize) {
    let marked = world_with_rooms(node).and_then(|world| with_level(world, |level| level.marked));
    marked.unwrap_or_default()
}

/// Has the baker of `graph` roused when [`count_marked`] next changes.
pub(super) fn await_marks(graph: &Gd<Node>) -> Option<()> {
    with_level(world_id(graph)?, |level| {
        level.sleeper = Some(graph.instance_id())
    })
}

/// The `RoomGraph` that serves the world of `node`.
pub(crate) fn graph_node_of(node: &Gd<Node>) -> Option<GraphNode> {
    let first = with_level(world_with_rooms(node)?, |level| {
        level.graphs.first().copied()
    });
    GraphNode::of(&present::<Node>(first??)?)
}

/// A number that changes when a name, or a door's parts, in the world of `node` may have.
pub(super) fn count_remarks(node: &Gd<Node>) -> Option<u64> {
    with_level(world_with_rooms(node)?, |level| level.remarks)
}

/// Warns, once for each level, if the world of `agent` has rooms and doors that nothing links.
pub(crate) fn warn_if_unlinked(agent: &Spatial) {
    let (dimension, agent) = (agent.dimension(), &agent.node());
    let is_due = |level: &mut Level| {
        let has = |role| level.members.values().any(|member| member.1 == role);
        let is_unlinked = level.graphs.is_empty() && has(Role::Room) && has(Role::Door);
        is_unlinked && !replace(&mut level.has_warned, true)
    };
    if world_with_rooms(agent).and_then(|world| with_level(world, is_due)) == Some(true) {
        godot_warn!(
            "{} cannot use doors. {}",
            describe(agent),
            no_graph(dimension)
        );
    }
}

/// Reads the building that `node` is in.
pub(crate) fn with_graph<R>(node: &Gd<Node>, read: impl FnOnce(&RoomGraph) -> R) -> Option<R> {
    if !is_main_thread() && node.is_inside_tree() {
        report_thread(node);
    }
    graph_of(node).map(|graph| read(&graph))
}

/// The rooms or doors of that building whose ids `pick` gives.
pub(super) fn nodes_in<T: Inherits<Node>>(
    node: Gd<Node>,
    pick: impl FnOnce(&RoomGraph) -> Vec<u64>,
) -> Array<Gd<T>> {
    let ids = with_graph(&node, pick).unwrap_or_default();
    ids.into_iter().filter_map(lookup::<T>).collect()
}

/// Brings the graph of `world` up to date, and its doors' links with it.
fn refresh(world: InstanceId) -> Option<()> {
    let anchor = anchor_of(world)?;
    // Reading the nodes may mark the level again, so it is not borrowed meanwhile.
    let (mut surveyor, touched, is_stale) = with_level(world, |level| {
        let touched = take(&mut level.touched);
        let is_few = level
            .surveyor
            .can_amend(&level.graph, touched.len(), level.members.len());
        let describe = |(number, id)| Touched {
            id,
            node: level
                .members
                .get(&number)
                .and_then(|_| Spatial::present(id)),
        };
        let touched = is_few.then(|| Vec::from_iter(touched.into_iter().map(describe)));
        (
            take(&mut level.surveyor),
            touched,
            take(&mut level.is_stale),
        )
    })?;
    if let Some(touched) = touched
        && amend(world, &mut surveyor, &touched, &anchor, is_stale).is_some()
    {
        return with_level(world, |level| level.surveyor = surveyor);
    }
    let (graph, members) = with_level(world, |level| {
        let members = level
            .members
            .values()
            .filter_map(|one| Spatial::present(one.0));
        (level.graph.clone(), Vec::from_iter(members))
    })?;
    let graph = surveyor.update(graph, &members, &anchor, is_stale);
    with_level(world, |level| {
        if !is_editor_hint() {
            level.door_links.update(&graph, &surveyor.survey, &anchor);
        }
        (level.surveyor, level.graph) = (surveyor, graph);
    })
}

/// As [`refresh`], for a few changes. `None` if that was not enough.
fn amend(
    world: InstanceId,
    surveyor: &mut Surveyor,
    touched: &[Touched],
    anchor: &Spatial,
    is_stale: bool,
) -> Option<()> {
    // The level lets go of it, or it would be copied.
    let mut graph = with_level(world, |level| take(&mut level.graph))?;
    let fitted = surveyor.amend(Arc::make_mut(&mut graph), touched, anchor, is_stale);
    with_level(world, |level| {
        let gone = touched
            .iter()
            .filter(|one| graph.door(DoorId(one.id)).is_none());
        let bridges = fitted
            .iter()
            .flatten()
            .map(|(id, doorsteps)| (*id, doorsteps.bridge));
        for (id, bridge) in gone
            .map(|one| (DoorId(one.id), None))
            .chain(bridges)
            .filter(|_| !is_editor_hint())
        {
            level.door_links.lay(&graph, id, bridge, anchor);
        }
        level.graph = graph;
    });
    fitted.map(drop)
}

/// Any node of the level, by which to reach its world.
fn anchor_of(world: InstanceId) -> Option<Spatial> {
    with_level(world, |level| {
        let members = level.members.values().map(|member| member.0);
        (level.graphs.iter().copied().chain(members)).find_map(Spatial::present)
    })?
}

fn wake_doors(level: &mut Level, anchor: &Spatial) {
    if level.dozing.is_empty() {
        return;
    }
    with_agents(&anchor.node(), |agents| {
        level.dozing.retain(|&door, &mut (centre, reach)| {
            let is_near = agents
                .iter()
                .any(|agent| agent.1.distance_squared(centre) <= reach * reach);
            if let Some(mut door) = is_near.then(|| present::<Node>(door)).flatten() {
                door.set_physics_process_internal(true);
            }
            !is_near
        });
    });
}

fn begin_frame(world: InstanceId) -> Option<()> {
    let anchor = anchor_of(world)?;
    with_level(world, |level| wake_doors(level, &anchor));
    let is_due =
        |level: &mut Level| level.surveyor.is_in_doubt(&anchor) || !level.touched.is_empty();
    with_level(world, is_due)?.then(|| refresh(world))?
}
