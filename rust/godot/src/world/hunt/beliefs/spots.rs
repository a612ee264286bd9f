//! Keeping a hunter's spots in step with the level. Hunters share the work of making them.

use std::sync::{Arc, Weak};

use prowl_world::hunt::{Beliefs, SpotPlanner};
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::{Place, RoomGraph};

use super::{HuntBeliefs, INTERVAL, turns};
use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::navmesh::navmesh_of;
use crate::world::rooms::graph_of;
use crate::world::roster::members_of;

/// Metres from the navmesh within which the hunter stands on it.
const FOOTING: f32 = 1.5;
/// The frames over which the spots are made ahead of a new hunter's first update.
const PREPARATION: usize = 10;
/// The same in a vast building, where he waits for them.
const LONG_PREPARATION: usize = 30;
/// Seconds after which he waits no longer. A level that keeps changing has them begun again and again.
const PATIENCE: f32 = 1.0;
/// The most kinds of hunter, by their markers and spacing, whose spots are kept.
const MOST_PLANS: usize = 4;

/// Tells when the rooms have changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LevelVersion {
    revision: u64,
    lineage: Place,
    /// The size of the navmesh, which may come later than they do.
    pub triangles: usize,
}

impl LevelVersion {
    fn of(graph: &RoomGraph, mesh: Option<&NavMesh>) -> Self {
        Self {
            revision: graph.revision(),
            lineage: graph.lineage(),
            triangles: mesh.map_or(0, NavMesh::triangle_count),
        }
    }
}

/// A planner, and what it was begun from.
struct Plan {
    level: LevelVersion,
    mesh: Weak<NavMesh>,
    markers: Vec<Vec3>,
    spacing: f32,
    planner: SpotPlanner,
}

/// Those of one world, the latest last.
#[derive(Default)]
struct Plans {
    all: Vec<Plan>,
    /// The physics frame on which one was last advanced ahead of need.
    prepared_on: Option<u64>,
    /// Whether that one then had every room.
    is_prepared: bool,
}

impl Plans {
    fn planner(
        &mut self,
        graph: &RoomGraph,
        mesh: Option<&Arc<NavMesh>>,
        markers: Vec<Vec3>,
        spacing: f32,
    ) -> &mut SpotPlanner {
        let level = LevelVersion::of(graph, mesh.map(Arc::as_ref));
        let mesh = mesh.map(Arc::downgrade).unwrap_or_default();
        (self.all).retain(|plan| plan.level == level && plan.mesh.ptr_eq(&mesh));
        let is_it = |plan: &Plan| plan.spacing == spacing && plan.markers == markers;
        let index = self.all.iter().position(is_it).unwrap_or_else(|| {
            self.all.truncate(MOST_PLANS - 1);
            let planner = SpotPlanner::new(graph, &markers, spacing);
            self.all.push(Plan {
                level,
                mesh,
                markers,
                spacing,
                planner,
            });
            self.all.len() - 1
        });
        &mut self.all[index].planner
    }
}

impl HuntBeliefs {
    /// Whether he has no spots yet, and is to wait for them.
    pub(super) fn awaits_spots(&self) -> bool {
        self.level.is_none() && self.prepare() == Some(false)
    }

    /// Makes some of the spots that he is about to need, unless another hunter has on this frame. Tells
    /// whether all are made, if he has time to wait.
    fn prepare(&self) -> Option<bool> {
        let agent = self.agent()?;
        let graph = graph_of(&agent.node())?;
        let (frames, patience) = match turns::is_vast(&graph) {
            true => (LONG_PREPARATION, PATIENCE),
            false => (PREPARATION, INTERVAL),
        };
        (self.waited < patience).then_some(())?;
        let plans = state::of_world(agent.world()?).get::<Plans>();
        let (mut plans, frame) = (plans.borrow_mut(), physics_frame());
        if plans.prepared_on.replace(frame) != Some(frame) {
            let (mesh, markers) = (navmesh(&agent), self.markers(&agent));
            let planner = plans.planner(&graph, mesh.as_ref(), markers, self.spot_spacing);
            planner.advance(&graph, graph.rooms().len().div_ceil(frames));
            plans.is_prepared = planner.has_covered(&graph);
        }
        Some(plans.is_prepared)
    }

    pub(super) fn fit(&mut self, agent: &Spatial, graph: &RoomGraph) {
        let mesh = navmesh(agent);
        let level = LevelVersion::of(graph, mesh.as_deref());
        let before = self.level.replace(level);
        if before != Some(level) {
            // A large building hears of changes to its navmesh too, and says where they were.
            let is_alike = |old: &LevelVersion| {
                graph.is_large()
                    && old.lineage == level.lineage
                    && old.triangles.min(level.triangles) > 0
            };
            let known = before.filter(|old| is_alike(old) && self.loaded.is_none());
            match known.and_then(|old| graph.changes_since(old.revision)) {
                Some(changes) if changes.clone().next().is_none() => {
                    return self.beliefs.spots_mut().follow(graph);
                }
                Some(changes) => {
                    let layout = (&self.markers(agent)[..], self.spot_spacing);
                    self.beliefs.renew(graph, changes, layout, mesh.as_deref());
                }
                None => self.make_spots(agent, graph, mesh),
            }
            let goal = self.beliefs.goal().map(|spot| spot.place);
            self.settle(agent, graph, goal.as_slice());
        }
        self.beliefs.spots_mut().follow(graph);
    }

    fn make_spots(&mut self, agent: &Spatial, graph: &RoomGraph, mesh: Option<Arc<NavMesh>>) {
        let world = agent.world().map(state::of_world).unwrap_or_default();
        let (plans, markers) = (world.get::<Plans>(), self.markers(agent));
        let spots = (plans.borrow_mut())
            .planner(graph, mesh.as_ref(), markers, self.spot_spacing)
            .finish(graph, mesh.as_deref(), agent.origin());
        let saved = self.loaded.clone().unwrap_or_else(|| self.beliefs.save());
        self.beliefs = Beliefs::restore(spots, &saved);
        self.loaded
            .take_if(|saved| saved.is_whole_in(&self.beliefs));
    }

    fn markers(&self, agent: &Spatial) -> Vec<Vec3> {
        let markers = members_of(agent, &self.spot_group);
        markers.iter().map(Spatial::origin).collect()
    }

    pub(super) fn settle(&mut self, agent: &Spatial, graph: &RoomGraph, places: &[Place]) {
        if let Some(mesh) = navmesh(agent) {
            for &place in places {
                self.beliefs.spots_mut().settle(graph, place, &mesh);
            }
        }
    }

    pub(super) fn has_spots_in_reach(&self, agent: &Spatial) -> bool {
        let Some(mesh) = navmesh(agent) else {
            return true;
        };
        let Some(here) = mesh.nearest(agent.origin(), FOOTING) else {
            return true;
        };
        (self.beliefs.spots()).any(|(spot, _)| {
            mesh.nearest_reachable(here, spot.position, FOOTING)
                .is_some()
        })
    }
}

fn navmesh(agent: &Spatial) -> Option<Arc<NavMesh>> {
    navmesh_of(&agent.node(), u32::MAX)
}
