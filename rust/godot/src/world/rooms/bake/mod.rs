//! Baking a level's rooms: when it is asked for, and by itself in a level that has none.

mod changes;
mod doors;
mod geometry;
mod job;
mod navmesh;
mod navmesh_3d;
mod nodes;
mod plan;
mod thread;

use std::collections::VecDeque;

pub(crate) use changes::Changes;
use geometry::Scenery;
use job::{Job, level_of};
use nodes::Holder;
pub(crate) use nodes::is_baked;

use super::GraphNode;
use super::level::{await_marks, count_marked, graph_node_of};
use super::placing::{map_of, on_server};
use crate::engine::connection::Connection;
use crate::engine::prelude::*;

/// Frames before a level is read. CSG is built on the first.
const SETTLING: u32 = 2;
/// Frames between looks for geometry in an empty level, and for the game's own navmesh.
const LOOK_INTERVAL: u32 = 30;

/// What a graph does unasked.
#[derive(Clone, Copy, Default, PartialEq)]
enum Automatic {
    #[default]
    Waiting,
    /// It has begun a bake within these bounds, when so many doors were marked.
    Begun(Aabb, usize),
    Off,
}

#[derive(Default)]
pub(super) struct Baker {
    /// Each is a part, or the whole level.
    requests: VecDeque<Option<InstanceId>>,
    job: Option<Job>,
    automatic: Automatic,
    /// Since it entered, or was last asked with nothing to do.
    frames: u32,
    /// It goes on while the game is paused, as behind a loading screen. In the editor, where gdext
    /// warns of such connections, the graph's own processing serves.
    clock: Option<Connection>,
    /// It takes the clock's place after an unasked bake, and tells of the game's own navmesh.
    alarm: Option<Connection>,
}

impl Baker {
    pub fn enter(&mut self, graph: &Spatial) {
        if is_editor_hint() {
            self.automatic = Automatic::Off;
        }
        let has_mesh = own_region(&graph.node()).is_some() && graph.dimension() == Dimension::Three;
        if let Some(map) = map_of(graph).filter(|_| has_mesh) {
            navmesh_3d::refine(map);
        }
        self.wake(&graph.node());
    }

    pub fn leave(&mut self) {
        (self.clock, self.alarm) = (None, None);
    }

    pub fn request(&mut self, graph: &Gd<Node>, part: Option<&Gd<Node>>) {
        if self.requests.is_empty() {
            self.frames = 0;
        }
        if std::mem::replace(&mut self.automatic, Automatic::Off) != Automatic::Off {
            self.job = None;
        }
        self.requests.push_back(part.map(Gd::instance_id));
        self.wake(graph);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || !self.requests.is_empty()
    }

    fn wake(&mut self, graph: &Gd<Node>) {
        let id = graph.instance_id();
        self.alarm = None;
        if let Some(tree) = graph
            .get_tree_or_null()
            .filter(|_| self.clock.is_none() && !is_editor_hint())
        {
            self.clock = Some(Connection::new(&tree, "process_frame", move |_| {
                _ = present_graph(id).and_then(advance)
            }));
        }
    }

    /// Does nothing until the game marks a room or a door or, if it `has_navmesh`, a map changes.
    fn sleep(&mut self, graph: &Spatial, has_navmesh: bool) {
        let id = graph.node().instance_id();
        self.clock = None;
        self.alarm = has_navmesh.then(|| {
            on_server!(graph.dimension(), |server| Connection::new(
                &server,
                "map_changed",
                move |_| rouse(id)
            ))
        });
        await_marks(&graph.node());
    }
}

fn present_graph(id: InstanceId) -> Option<GraphNode> {
    GraphNode::of(&present::<Node>(id)?)
}

/// The navigation region that a bake has put under `graph`.
fn own_region(graph: &Gd<Node>) -> Option<Gd<Node>> {
    let is_region = |child: &Gd<Node>| {
        child.is_class("NavigationRegion3D") || child.is_class("NavigationRegion2D")
    };
    graph
        .get_children()
        .iter_shared()
        .filter(is_baked)
        .find(is_region)
}

/// Whether the level of `node` is being baked, or is about to be.
pub(crate) fn is_bake_pending(node: &Gd<Node>) -> bool {
    graph_node_of(node).is_some_and(|graph| {
        let baker = &graph.bind().baker;
        let is_new = baker.automatic == Automatic::Waiting && baker.frames < SETTLING;
        baker.is_busy() || is_new && count_marked(node).0 == 0
    })
}

/// It is deferred, as the graph may be bound.
pub(super) fn rouse(graph: InstanceId) {
    let wake = move |_: &[&Variant]| {
        if let Some(mut graph) = present_graph(graph) {
            let node = graph.node();
            graph.bind_mut().baker.wake(&node);
        }
    };
    Callable::from_sync_fn("Prowl", wake).call_deferred(&[]);
}

/// The doorway that `point` is in or beside, in the level of `node`.
pub(crate) fn opening_near(node: &Gd<Node>, point: Vec3) -> Option<prowl_world::rooms::Doorway> {
    const REACH: f32 = 0.8;
    if is::<Node2D>(node) {
        let scenery = plan::scenery(&level_of(node)?, node);
        let drawing = plan::Drawing::of(scenery.iter().filter(|it| !is_baked(it)), u32::MAX);
        return drawing.plan().doorway_near(point, REACH);
    }
    let around = Aabb::new(to_godot(point), Vector3::ZERO).grow(prowl_world::bake::DOORWAY_VIEW);
    let faces = Scenery::under(&level_of(node)?, node, u32::MAX, &[])
        .near(around)
        .faces();
    prowl_world::bake::doorway_near(&faces, point, REACH)
}

/// The graph is never bound while nodes are added, as that runs scripts.
pub(super) fn advance(mut graph: GraphNode) -> Option<()> {
    let node = graph.node();
    let (frames, done) = {
        let baker = &mut graph.bind_mut().baker;
        baker.frames = baker.frames.wrapping_add(1);
        if !baker.is_busy() && baker.automatic == Automatic::Off {
            baker.clock = None;
        }
        (baker.frames, baker.job.take_if(|job| job.is_done()))
    };
    let done = done.filter(|_| !gives_way(&mut graph));
    if let Some(job) = done {
        job.finish(&graph);
        emit(&node, "baked", &[]);
        return None;
    }
    if graph.bind().baker.job.is_some() || frames < SETTLING {
        return None;
    }
    let request = graph.bind_mut().baker.requests.pop_front();
    let Some(part) = request else {
        return look_unasked(graph, frames);
    };
    // A part may have been streamed out again.
    let part = part.map_or(Some(None), |part| present(part).map(Some));
    let job = part.clone().and_then(|part| Job::start(&graph, part));
    if job.is_none() {
        if part.is_some() {
            godot_warn!(
                "{} has nothing to bake. Give the level's floors and walls colliders, on a layer of bake_collision_mask.",
                describe(&node)
            );
        }
        emit(&node, "baked", &[]);
    } else {
        graph.bind_mut().baker.job = job;
    }
    None
}

/// Takes back what was baked unasked, if the game has gone on to add a room of its own.
fn gives_way(graph: &mut GraphNode) -> bool {
    let (node, automatic) = (graph.node(), graph.bind().baker.automatic);
    let (rooms, _) = count_marked(&node);
    if automatic == Automatic::Off || rooms == 0 {
        return false;
    }
    graph.bind_mut().baker.automatic = Automatic::Off;
    if let Some(level) = level_of(&node).filter(|_| automatic != Automatic::Waiting) {
        let (holder, mut changes) = (Holder::of(graph.spatial(), &level), Changes::default());
        holder.set_navmesh(None, Transform3D::IDENTITY, &mut changes);
        holder.set_found(
            &[],
            Transform3D::IDENTITY,
            &Default::default(),
            &mut changes,
        );
        changes.apply("", &node);
    }
    true
}

fn look_unasked(mut graph: GraphNode, frames: u32) -> Option<()> {
    if gives_way(&mut graph) || frames % LOOK_INTERVAL != SETTLING {
        return None;
    }
    let (node, automatic) = (graph.node(), graph.bind().baker.automatic);
    let (_, doors) = count_marked(&node);
    match automatic {
        Automatic::Off => {}
        Automatic::Waiting if !super::graph_of(&node)?.rooms().is_empty() => {
            graph.bind_mut().baker.automatic = Automatic::Off
        }
        Automatic::Begun(bounds, known) if known == doors => {
            let (region, spatial) = (own_region(&node), graph.spatial());
            graph.bind_mut().baker.sleep(&spatial, region.is_some());
            let mut region = region?;
            if navmesh::is_covered(&spatial, bounds, |other| !is_baked(other)) {
                region.queue_free();
            }
        }
        _ => {
            let job = Job::start(&graph, None)?;
            let baker = &mut graph.bind_mut().baker;
            (baker.automatic, baker.job) = (Automatic::Begun(job.bounds(), doors), Some(job));
        }
    }
    None
}
