//! The building of each `World3D`. It is linked afresh when it is next read after a change.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_core::rooms::{self, DoorId, RoomGraph, RouteMode};

use super::warnings::NO_GRAPH;
use super::{Door, Room3D};
use crate::checks::report_thread;
use crate::scene::describe;

#[derive(Default)]
struct Level {
    /// Every `RoomGraph`, `Room3D` and `Door`, in the order in which they came.
    members: Vec<(InstanceId, Role)>,
    graph: Arc<RoomGraph>,
    is_active: bool,
    is_stale: bool,
    has_warned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Graph,
    Room,
    Door,
}

thread_local! {
    static LEVELS: RefCell<HashMap<InstanceId, Level>> = RefCell::default();
}

/// A node's place in its world's building. It does nothing while the node is in no world.
#[derive(Default)]
pub(super) struct Membership {
    world: Option<InstanceId>,
}

impl Membership {
    pub fn join(&mut self, node: &Gd<Node>, role: Role) {
        self.world = world_of(node);
        if let Some(world) = self.world {
            LEVELS.with_borrow_mut(|levels| {
                let level = levels.entry(world).or_default();
                level.members.push((node.instance_id(), role));
                level.is_active |= role == Role::Graph;
                level.is_stale = true;
            });
        }
    }

    pub fn leave(&mut self, node: InstanceId) {
        self.edit(|level| {
            level.members.retain(|member| member.0 != node);
            level.is_active = level.members.iter().any(|member| member.1 == Role::Graph);
            level.is_stale = true;
        });
        LEVELS.with_borrow_mut(|levels| levels.retain(|_, level| !level.members.is_empty()));
        self.world = None;
    }

    pub fn relink(&self) {
        self.edit(|level| level.is_stale = true);
    }

    pub fn set_door_state(&self, door: DoorId, openness: f32, locked: bool) {
        self.edit(|level| Arc::make_mut(&mut level.graph).set_door_state(door, openness, locked));
    }

    pub fn set_route_mode(&self, mode: RouteMode) {
        self.edit(|level| Arc::make_mut(&mut level.graph).route_mode = mode);
    }

    fn edit(&self, change: impl FnOnce(&mut Level)) {
        if let Some(world) = self.world {
            LEVELS.with_borrow_mut(|levels| levels.get_mut(&world).map(change));
        }
    }
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}

/// The building that `node` is in, or `None` if its world has no `RoomGraph`. Keeping the result
/// makes every moving door copy it.
pub(crate) fn graph_of(node: &Gd<Node>) -> Option<Arc<RoomGraph>> {
    if LEVELS.with_borrow(HashMap::is_empty) {
        return None;
    }
    let world = world_of(node)?;
    let (graph, stale_members) = LEVELS.with_borrow_mut(|levels| {
        let level = levels.get_mut(&world).filter(|level| level.is_active)?;
        let stale_members = std::mem::take(&mut level.is_stale).then(|| level.members.clone());
        Some((level.graph.clone(), stale_members))
    })?;
    let Some(members) = stale_members else {
        return Some(graph);
    };
    let graph = relink(graph, &members);
    Membership { world: Some(world) }.edit(|level| level.graph = graph.clone());
    Some(graph)
}

/// Warns, once for each level, if the world of `agent` has rooms and doors that nothing links.
pub(crate) fn warn_if_unlinked(agent: &Gd<Node>) {
    if LEVELS.with_borrow(HashMap::is_empty) {
        return;
    }
    let mut is_news = false;
    let world = world_of(agent);
    Membership { world }.edit(|level| {
        let has = |role| level.members.iter().any(|member| member.1 == role);
        is_news = !level.has_warned && !level.is_active && has(Role::Room) && has(Role::Door);
        level.has_warned |= is_news;
    });
    if is_news {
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

fn relink(old: Arc<RoomGraph>, members: &[(InstanceId, Role)]) -> Arc<RoomGraph> {
    fn living<T: GodotClass>(
        members: &[(InstanceId, Role)],
        role: Role,
    ) -> impl Iterator<Item = Gd<T>> {
        let ids = members.iter().filter(move |member| member.1 == role);
        ids.filter_map(|member| Gd::try_from_instance_id(member.0).ok())
    }
    let rooms: Vec<rooms::Room> = living::<Room3D>(members, Role::Room)
        .map(|room| room.bind().describe())
        .collect();
    let doors = living::<Door>(members, Role::Door)
        .map(|door| door.bind().describe())
        .collect();
    let new = old.relinked(rooms, doors);
    // An unchanged building keeps its revision, so that nothing made from it is made again.
    if new.rooms() == old.rooms() && new.doors() == old.doors() {
        old
    } else {
        Arc::new(new)
    }
}
