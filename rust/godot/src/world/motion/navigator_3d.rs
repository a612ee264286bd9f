//! A body's `NavigationAgent3D`: its paths, its avoidance and the obstacles on its map.

use std::cell::Cell;
use std::rc::Rc;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{
    CharacterBody3D, NavigationAgent3D, NavigationServer3D, PhysicsPointQueryParameters3D,
};
use godot::prelude::*;
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Destination, Goal, Obstacle, Way, keep_to_rooms};

use super::feelers_3d::Feelers;
use super::traveller_of;
use crate::engine::convert::{to_core, to_godot};
use crate::engine::scene::{Among, component, is_present};
use crate::engine::shapes::{bulk_of, space_of};
use crate::world::navmesh::navmesh_of;
use crate::world::navmesh::ways::{find_way, lack_of_navmesh, read_way};
use crate::world::rooms::graph_of;

/// Metres from a point within which the ground for it is looked for.
const UNDERFOOT: f32 = 1.5;

#[derive(Clone)]
pub(super) struct Navigator {
    agent: Gd<NavigationAgent3D>,
    /// The last answer of the engine's avoidance.
    safe_velocity: Rc<Cell<Option<Vector3>>>,
}

impl Navigator {
    /// Uses the body's own agent, or gives it one.
    pub fn of(body: &Gd<Node3D>) -> Self {
        let agent = component::<NavigationAgent3D>(&body, Among::Children).unwrap_or_else(|| {
            let mut agent = NavigationAgent3D::new_alloc();
            agent.set_name("NavigationAgent3D");
            agent.set_path_search_max_polygons(0);
            body.clone().add_child(&agent);
            agent
        });
        let safe_velocity = Rc::new(Cell::new(None));
        let answer = safe_velocity.clone();
        agent
            .signals()
            .velocity_computed()
            .connect(move |velocity| answer.set(Some(velocity)));
        Self {
            agent,
            safe_velocity,
        }
    }

    pub fn is_usable(&self) -> bool {
        self.agent.is_instance_valid() && self.agent.is_inside_tree()
    }

    /// The map's iteration and the agent's layers. A path is outdated when either changes.
    pub fn map_state(&self) -> (u32, u32) {
        let iteration =
            NavigationServer3D::singleton().map_get_iteration_id(self.agent.get_navigation_map());
        (iteration, self.agent.get_navigation_layers())
    }

    pub fn lack_of_navmesh(&self) -> Option<&'static str> {
        let server = NavigationServer3D::singleton();
        let regions: Vec<Rid> = server
            .map_get_regions(self.agent.get_navigation_map())
            .iter_shared()
            .collect();
        let layers = regions
            .into_iter()
            .map(|region| server.region_get_navigation_layers(region));
        lack_of_navmesh(self.agent.get_navigation_layers(), layers)
    }

    /// Tells the engine's avoidance what the body wants. Gives what that allowed on the last frame, if it is on.
    pub fn avoid(&self, wanted: Vec3) -> Option<Vec3> {
        if !self.is_usable() || !self.agent.get_avoidance_enabled() {
            return None;
        }
        // The agent itself passes a velocity on only while it believes that it has a way to go.
        NavigationServer3D::singleton().agent_set_velocity(self.agent.get_rid(), to_godot(wanted));
        self.safe_velocity
            .take()
            .map(|safe| to_core(safe).with_y(0.0))
    }

    /// The obstacles near `bulk`, but for those that characters carry, who are solid already.
    pub fn obstacles(&self, body: &Gd<Node3D>, bulk: &Bulk) -> Vec<Obstacle> {
        let server = NavigationServer3D::singleton();
        let own = if self.agent.get_avoidance_enabled() {
            self.agent.get_radius()
        } else {
            0.0
        };
        let is_heeded = |&rid: &Rid| {
            server.obstacle_get_avoidance_enabled(rid)
                && server.obstacle_get_avoidance_layers(rid) & self.agent.get_avoidance_mask() != 0
        };
        let rids = server.map_get_obstacles(self.agent.get_navigation_map());
        let obstacles = rids.iter_shared().filter(is_heeded).flat_map(|rid| {
            let (centre, corners) = (
                to_core(server.obstacle_get_position(rid)),
                server.obstacle_get_vertices(rid),
            );
            let corners = corners
                .as_slice()
                .iter()
                .map(|&corner| centre + to_core(corner).with_y(0.0))
                .collect();
            let (radius, height) = (
                server.obstacle_get_radius(rid),
                server.obstacle_get_height(rid),
            );
            Obstacle::near(bulk, own, centre, radius, corners, height)
                .filter(move |_| !is_carried(body, centre))
        });
        obstacles.collect()
    }

    /// The way to `goal`; empty until there is a navmesh. The agent emits signals meanwhile, so nothing may be bound.
    pub fn plan(
        &mut self,
        body: &Gd<Node3D>,
        goal: &Destination,
        is_map_behind: bool,
        feelers: &mut Feelers,
    ) -> Way {
        // It is asked even where its answer will not do, as it draws its path and signals the change.
        if self.map_state().0 > 0 {
            self.agent.set_target_position(to_godot(goal.ground));
            self.agent.get_next_path_position();
        }
        if !self.is_usable() || !is_present(body) {
            return Way::default();
        }
        let (finder, bulk) = (Finder::new(body, Some(&self.agent)), feelers.standing());
        let own = self
            .agent
            .get_current_navigation_result()
            .filter(|_| !is_map_behind)
            .map(|result| read_way(finder.map, &result));
        // It starts from the body's origin, which may be nearer to a table than to the floor, and has limits.
        let is_underfoot = |start: &Vec3| {
            start.xz().distance(bulk.feet.xz()) < 0.01 && (start.y - bulk.feet.y).abs() < 0.6
        };
        let own = own.filter(|way| {
            way.points.first().is_some_and(is_underfoot) && leads_there(way, goal, feelers)
        });
        let way = own.unwrap_or_else(|| finder.find(goal, is_map_behind, feelers));
        finder.keep_to_rooms(way, (bulk.feet, goal.ground))
    }
}

/// Whether an agent that has no mover is at `goal`.
pub(crate) fn stands_at(agent: &Gd<Node3D>, goal: Goal, within: f32) -> bool {
    let feelers = Feelers::new(agent, bulk_of(agent), 0.0);
    feelers
        .destination(goal, within)
        .is_some_and(|goal| goal.is_reached_by(&feelers.standing()))
}

/// Whether an agent that has no mover would get to `goal`, if it had.
pub(crate) fn could_reach(agent: &Gd<Node3D>, goal: Goal, within: f32) -> bool {
    let mut feelers = Feelers::new(agent, bulk_of(agent), 0.0);
    feelers
        .destination(goal, within)
        .is_some_and(|goal| Finder::of(agent).can_reach(&goal, false, &mut feelers))
}

fn is_carried(body: &Gd<Node3D>, centre: Vec3) -> bool {
    let mut query = PhysicsPointQueryParameters3D::new_gd();
    query.set_position(to_godot(centre + Vec3::Y * 0.25));
    body.get_world_3d()
        .and_then(|world| space_of(&world))
        .is_some_and(|mut space| {
            let is_character = |collider: Variant| collider.try_to::<Gd<CharacterBody3D>>().is_ok();
            space
                .intersect_point(&query)
                .iter_shared()
                .any(|hit| hit.get("collider").is_some_and(is_character))
        })
}

fn leads_there(way: &Way, goal: &Destination, feelers: &mut Feelers) -> bool {
    let bulk = feelers.standing();
    way.points
        .last()
        .is_some_and(|&end| goal.is_reached_from(end, &bulk, feelers))
}

/// Finds a body's paths, and leaves its agent's own alone.
pub(super) struct Finder {
    body: Gd<Node3D>,
    map: Rid,
    layers: u32,
}

impl Finder {
    /// With the map and the layers of the body's agent, if it has one.
    pub fn of(body: &Gd<Node3D>) -> Self {
        Self::new(body, component(&body, Among::Children).as_ref())
    }

    fn new(body: &Gd<Node3D>, agent: Option<&Gd<NavigationAgent3D>>) -> Self {
        Self {
            body: body.clone(),
            map: agent.map_or_else(|| world_map_of(body), |agent| agent.get_navigation_map()),
            layers: agent.map_or(1, |agent| agent.get_navigation_layers()),
        }
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub fn can_reach(
        &self,
        goal: &Destination,
        is_map_behind: bool,
        feelers: &mut Feelers,
    ) -> bool {
        let way = self.find(goal, is_map_behind, feelers);
        let way = self.keep_to_rooms(way, (feelers.standing().feet, goal.ground));
        leads_there(&way, goal, feelers)
    }

    /// The map is built on a thread, some frames after the level changes or moves. Where it has no way,
    /// or is known to be behind, the regions' own meshes are asked, which know no links or costs.
    fn find(&self, goal: &Destination, is_map_behind: bool, feelers: &mut Feelers) -> Way {
        let from = feelers.standing().feet;
        let on_map = find_way(self.map, self.layers, from, goal.ground);
        if !is_map_behind && leads_there(&on_map, goal, feelers) {
            return on_map;
        }
        let on_meshes = self.on_meshes(from, goal);
        on_meshes
            .filter(|way| leads_there(way, goal, feelers))
            .unwrap_or(on_map)
    }

    fn on_meshes(&self, from: Vec3, goal: &Destination) -> Option<Way> {
        let mesh = (self.map == world_map_of(&self.body))
            .then(|| navmesh_of(&self.body, self.layers))??;
        let start = mesh.nearest(from, UNDERFOOT)?;
        let end = mesh.nearest_reachable(start, goal.ground, goal.within + UNDERFOOT)?;
        // Near the goal but apart from it, there may be a link to take.
        let is_nearest = mesh.nearest(goal.ground, goal.within + UNDERFOOT) == Some(end);
        is_nearest.then(|| mesh.path(start, end))?.map(Way::from)
    }

    fn keep_to_rooms(&self, Way { points, mut links }: Way, ends: (Vec3, Vec3)) -> Way {
        let node = self.body.clone().upcast();
        let Some(graph) = graph_of(&node) else {
            return Way { points, links };
        };
        let points = keep_to_rooms(
            &graph,
            &traveller_of(&node, &graph),
            ends,
            points,
            |from, to| {
                let way = find_way(self.map, self.layers, from, to);
                links.extend(way.links);
                way.points
            },
        );
        links.retain(|link| points.windows(2).any(|leg| *leg == [link.start, link.end]));
        Way { points, links }
    }
}

pub(super) fn world_map_of(body: &Gd<Node3D>) -> Rid {
    body.get_world_3d()
        .map_or(Rid::Invalid, |world| world.get_navigation_map())
}
