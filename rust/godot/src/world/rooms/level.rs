//! The building of each `World3D`. After a change it is brought up to date when it is next read,
//! or on the next physics frame.

use std::cell::RefCell;
use std::mem::take;
use std::sync::Arc;

use foldhash::HashMap;
use godot::classes::{Engine, World3D};
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_world::rooms::{DoorId, RoomGraph, RouteMode};

use super::bridges::Bridges;
use super::site::Site;
use super::warnings::NO_GRAPH;
use crate::engine::checks::report_thread;
use crate::engine::scene::{describe, is_present, lookup};

#[derive(Default)]
struct Level {
    /// Every `RoomGraph`, `Room3D` and `Door`, in the order in which they came.
    members: Vec<(InstanceId, Role)>,
    graph: Arc<RoomGraph>,
    site: Site,
    bridges: Bridges,
    watch: Option<Watch>,
    /// Whether it has a `RoomGraph`.
    is_active: bool,
    /// Whether a member has come, gone or been changed.
    is_stale: bool,
    has_moved: bool,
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
                // In the editor the `RoomGraph` looks once a second instead.
                if level.watch.is_none() && !Engine::singleton().is_editor_hint() {
                    level.watch = Some(Watch::start(node.get_tree(), world));
                }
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

    pub fn note_move(&self) {
        self.edit(|level| level.has_moved = true);
    }

    pub fn set_door_state(&self, door: DoorId, openness: f32, locked: bool) {
        self.edit(|level| {
            let known = level.graph.door(door);
            if known.is_some_and(|known| (known.openness, known.locked) != (openness, locked)) {
                Arc::make_mut(&mut level.graph).set_door_state(door, openness, locked);
                level.bridges.follow_door(door, openness, locked);
            }
        });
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
    let read = || {
        LEVELS.with_borrow(|levels| {
            let level = levels.get(&world).filter(|level| level.is_active)?;
            Some((level.graph.clone(), level.is_stale || level.has_moved))
        })
    };
    match read()? {
        (graph, false) => Some(graph),
        _ => refresh(world).and_then(|()| Some(read()?.0)),
    }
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

/// Brings the graph of `world` up to date, and its doors' links with it.
fn refresh(world: InstanceId) -> Option<()> {
    let map = lookup::<World3D>(world)?.get_navigation_map();
    let membership = Membership { world: Some(world) };
    // Reading the nodes may mark the level again, so it is not borrowed meanwhile.
    let (mut site, graph, members, is_stale) = LEVELS.with_borrow_mut(|levels| {
        let level = levels.get_mut(&world)?;
        let members = level
            .members
            .iter()
            .filter(|member| member.1 != Role::Graph);
        let members: Vec<Gd<Node3D>> = members
            .filter_map(|member| lookup(member.0))
            .filter(is_present)
            .collect();
        level.has_moved = false;
        Some((
            take(&mut level.site),
            level.graph.clone(),
            members,
            take(&mut level.is_stale),
        ))
    })?;
    let graph = site.update(graph, &members, map, is_stale);
    membership.edit(|level| {
        if !Engine::singleton().is_editor_hint() {
            level.bridges.update(&graph, &site.survey, map);
        }
        (level.site, level.graph) = (site, graph);
    });
    Some(())
}

/// Calls [`refresh`] on each physics frame that may need it, until it is dropped. Doors join the
/// navmesh even if nobody reads the graph.
struct Watch {
    tree: InstanceId,
    callable: Callable,
}

impl Watch {
    fn start(mut tree: Gd<SceneTree>, world: InstanceId) -> Self {
        let callable = Callable::from_fn("Prowl", move |_| Self::look(world));
        tree.connect("physics_frame", &callable);
        Self {
            tree: tree.instance_id(),
            callable,
        }
    }

    fn look(world: InstanceId) {
        let Some(map) = lookup::<World3D>(world).map(|world| world.get_navigation_map()) else {
            return;
        };
        let mut is_due = false;
        Membership { world: Some(world) }.edit(|level| {
            is_due = level.site.is_in_doubt(map) || level.is_stale || level.has_moved;
        });
        if is_due {
            refresh(world);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(mut tree) = lookup::<SceneTree>(self.tree) {
            tree.disconnect("physics_frame", &self.callable);
        }
    }
}
