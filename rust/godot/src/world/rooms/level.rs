//! The building of each `World3D`. After a change it is brought up to date when it is next read,
//! or on the next physics frame.

use std::mem::{replace, take};
use std::sync::Arc;

use godot::classes::World3D;
use prowl_world::rooms::{DoorId, RoomGraph, RouteMode};

use super::door_links::DoorLinks;
use super::surveyor::Surveyor;
use super::warnings::NO_GRAPH;
use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::engine::state;

#[derive(Default)]
struct Level {
    /// Every `RoomGraph`, `Room3D` and `Door`, in the order in which they came.
    members: Vec<(InstanceId, Role)>,
    graph: Arc<RoomGraph>,
    surveyor: Surveyor,
    door_links: DoorLinks,
    /// Refreshes it on each physics frame that may need it. Doors join the navmesh even if nobody
    /// reads the graph.
    frames: Option<Connection>,
    /// Whether it has a `RoomGraph`.
    is_active: bool,
    /// Whether a member has come, gone or been changed.
    is_stale: bool,
    has_moved: bool,
    /// How many rooms, and how many doors, have come that no bake made.
    marked: (usize, usize),
    /// The graph that is to be roused by the next of those.
    sleeper: Option<InstanceId>,
    has_warned: bool,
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
}

impl Membership {
    pub fn join(&mut self, node: &Gd<Node>, role: Role) {
        self.world = world_id(node);
        let Some(world) = self.world else { return };
        let level = state::of_world(world).get::<Level>();
        let mut level = level.borrow_mut();
        // In the editor the `RoomGraph` looks once a second instead.
        if level.frames.is_none() && !is_editor_hint() {
            let on_frame = move |_: &[&Variant]| _ = refresh_if_due(world);
            level.frames = Some(Connection::new(&node.get_tree(), "physics_frame", on_frame));
        }
        level.members.push((node.instance_id(), role));
        if !super::bake::is_baked(node) {
            level.marked.0 += usize::from(role == Role::Room);
            level.marked.1 += usize::from(role == Role::Door);
            if let Some(graph) = level.sleeper.take() {
                super::bake::rouse(graph);
            }
        }
        level.is_active |= role == Role::Graph;
        level.is_stale = true;
    }

    pub fn leave(&mut self, node: InstanceId) {
        let is_empty = self.edit(|level| {
            level.members.retain(|member| member.0 != node);
            level.is_active = level.members.iter().any(|member| member.1 == Role::Graph);
            level.is_stale = true;
            level.members.is_empty()
        });
        if let (Some(world), Some(true)) = (self.world.take(), is_empty) {
            state::of_world(world).remove::<Level>();
        }
    }

    pub fn relink(&self) {
        self.edit(|level| level.is_stale = true);
    }

    pub fn note_move(&self) {
        self.edit(|level| level.has_moved = true);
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

/// The world of `node`. A game with no rooms is spared the question, and so is a worker thread.
fn world_with_rooms(node: &Gd<Node>) -> Option<InstanceId> {
    state::any_world_has::<Level>().then(|| world_id(node))?
}

/// The building that `node` is in, or `None` if its world has no `RoomGraph`. Keeping the result
/// makes every moving door copy it.
pub(crate) fn graph_of(node: &Gd<Node>) -> Option<Arc<RoomGraph>> {
    let world = world_with_rooms(node)?;
    let is_outdated =
        |level: &mut Level| level.is_active.then_some(level.is_stale || level.has_moved);
    if with_level(world, is_outdated)?? {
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
pub(crate) fn graph_node_of(node: &Gd<Node>) -> Option<Gd<super::RoomGraph>> {
    let find = |level: &mut Level| {
        let graph = level.members.iter().find(|member| member.1 == Role::Graph);
        graph.map(|member| member.0)
    };
    lookup(with_level(world_with_rooms(node)?, find)??).filter(is_present)
}

/// Warns, once for each level, if the world of `agent` has rooms and doors that nothing links.
pub(crate) fn warn_if_unlinked(agent: &Gd<Node>) {
    let is_due = |level: &mut Level| {
        let has = |role| level.members.iter().any(|member| member.1 == role);
        let is_unlinked = !level.is_active && has(Role::Room) && has(Role::Door);
        is_unlinked && !replace(&mut level.has_warned, true)
    };
    if world_with_rooms(agent).and_then(|world| with_level(world, is_due)) == Some(true) {
        godot_warn!("{} cannot use doors. {NO_GRAPH}", describe(agent));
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
    let map = lookup::<World3D>(world)?.get_navigation_map();
    // Reading the nodes may mark the level again, so it is not borrowed meanwhile.
    let (mut surveyor, graph, members, is_stale) = with_level(world, |level| {
        let parts = level.members.iter().filter(|one| one.1 != Role::Graph);
        let parts: Vec<Gd<Node3D>> = parts.filter_map(|one| present(one.0)).collect();
        level.has_moved = false;
        let (surveyor, is_stale) = (take(&mut level.surveyor), take(&mut level.is_stale));
        (surveyor, level.graph.clone(), parts, is_stale)
    })?;
    let graph = surveyor.update(graph, &members, map, is_stale);
    with_level(world, |level| {
        if !is_editor_hint() {
            level.door_links.update(&graph, &surveyor.survey, map);
        }
        (level.surveyor, level.graph) = (surveyor, graph);
    })
}

fn refresh_if_due(world: InstanceId) -> Option<()> {
    let map = lookup::<World3D>(world)?.get_navigation_map();
    let is_due =
        |level: &mut Level| level.surveyor.is_in_doubt(map) || level.is_stale || level.has_moved;
    with_level(world, is_due)?.then(|| refresh(world))?
}
