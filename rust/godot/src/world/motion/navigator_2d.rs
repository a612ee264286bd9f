//! A body's `NavigationAgent2D`: its paths, its avoidance and the obstacles on its map.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    CharacterBody2D, NavigationAgent2D, NavigationPathQueryParameters2D,
    NavigationPathQueryResult2D, NavigationServer2D, PhysicsPointQueryParameters2D,
};
use godot::prelude::*;
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Destination, Obstacle, Way};

use super::feelers_2d::Feelers;
use super::plane::{PIXELS_PER_METRE, to_metres, to_pixels};
use crate::engine::scene::{Among, component};
use crate::world::navmesh::ways::{Answer, lack_of_navmesh};

#[derive(Clone)]
pub(super) struct Navigator {
    agent: Gd<NavigationAgent2D>,
    /// The last answer of the engine's avoidance.
    safe_velocity: Rc<Cell<Option<Vector2>>>,
}

impl Navigator {
    /// Uses the body's own agent, or gives it one.
    pub fn of(body: &Gd<Node2D>) -> Self {
        let agent = component::<NavigationAgent2D>(&body, Among::Children).unwrap_or_else(|| {
            let mut agent = NavigationAgent2D::new_alloc();
            agent.set_name("NavigationAgent2D");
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

    /// The agent's map, once that has been built.
    pub fn map(&self) -> Option<Rid> {
        (self.map_state().0 > 0).then(|| self.agent.get_navigation_map())
    }

    /// The map's iteration and the agent's layers. A path is outdated when either changes.
    pub fn map_state(&self) -> (u32, u32) {
        let iteration =
            NavigationServer2D::singleton().map_get_iteration_id(self.agent.get_navigation_map());
        (iteration, self.agent.get_navigation_layers())
    }

    pub fn lack_of_navmesh(&self) -> Option<&'static str> {
        let server = NavigationServer2D::singleton();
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
        NavigationServer2D::singleton().agent_set_velocity(self.agent.get_rid(), to_pixels(wanted));
        self.safe_velocity.take().map(to_metres)
    }

    /// The obstacles on the map, but for those that characters carry, who are solid already.
    pub fn obstacles(&self, body: &Gd<Node2D>, bulk: &Bulk) -> Vec<Obstacle> {
        let server = NavigationServer2D::singleton();
        let own = if self.agent.get_avoidance_enabled() {
            self.agent.get_radius() / PIXELS_PER_METRE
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
                server.obstacle_get_position(rid),
                server.obstacle_get_vertices(rid),
            );
            let corners = corners
                .as_slice()
                .iter()
                .map(|&corner| to_metres(centre + corner))
                .collect();
            let radius = server.obstacle_get_radius(rid) / PIXELS_PER_METRE;
            let shapes = Obstacle::near(bulk, own, to_metres(centre), radius, corners, bulk.height);
            shapes.filter(move |_| !is_carried(body, centre))
        });
        obstacles.collect()
    }

    /// The way to `goal`; empty until there is a navmesh. The agent emits signals meanwhile, so nothing may be bound.
    pub fn plan(&mut self, goal: &Destination, feelers: &mut Feelers) -> Way {
        if self.map().is_some() {
            self.agent.set_target_position(to_pixels(goal.ground));
            self.agent.get_next_path_position();
        }
        if !self.is_usable() {
            return Way::default();
        }
        let own = self
            .agent
            .get_current_navigation_result()
            .map(|result| self.read(&result));
        // It starts from the body's origin, and has limits.
        let own = own.filter(|way| {
            way.points
                .first()
                .is_some_and(|start| start.distance(feelers.bulk.feet) < 0.01)
        });
        own.filter(|way| leads_there(way, goal, feelers))
            .unwrap_or_else(|| self.query(feelers.bulk.feet, goal.ground))
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub fn can_reach(&self, goal: &Destination, feelers: &mut Feelers) -> bool {
        leads_there(&self.query(feelers.bulk.feet, goal.ground), goal, feelers)
    }

    fn query(&self, from: Vec3, to: Vec3) -> Way {
        let Some(map) = self.map() else {
            return Way::default();
        };
        let (mut query, result) = (
            NavigationPathQueryParameters2D::new_gd(),
            NavigationPathQueryResult2D::new_gd(),
        );
        query.set_map(map);
        query.set_navigation_layers(self.agent.get_navigation_layers());
        query.set_start_position(to_pixels(from));
        query.set_target_position(to_pixels(to));
        query.set_path_search_max_polygons(0);
        NavigationServer2D::singleton().query_path(&query, &result);
        self.read(&result)
    }

    fn read(&self, result: &Gd<NavigationPathQueryResult2D>) -> Way {
        let server = NavigationServer2D::singleton();
        let answer = Answer {
            points: result
                .get_path()
                .as_slice()
                .iter()
                .copied()
                .map(to_metres)
                .collect(),
            types: result.get_path_types(),
            rids: result.get_path_rids(),
            owners: result.get_path_owner_ids(),
        };
        answer.into_way(|link| {
            let ends = || {
                [
                    server.link_get_start_position(link),
                    server.link_get_end_position(link),
                ]
                .map(to_metres)
            };
            server
                .map_get_links(self.agent.get_navigation_map())
                .contains(link)
                .then(ends)
        })
    }
}

fn is_carried(body: &Gd<Node2D>, centre: Vector2) -> bool {
    let mut query = PhysicsPointQueryParameters2D::new_gd();
    query.set_position(centre);
    body.get_world_2d()
        .and_then(|world| world.get_direct_space_state())
        .is_some_and(|mut space| {
            let is_character = |collider: Variant| collider.try_to::<Gd<CharacterBody2D>>().is_ok();
            space
                .intersect_point(&query)
                .iter_shared()
                .any(|hit| hit.get("collider").is_some_and(is_character))
        })
}

fn leads_there(way: &Way, goal: &Destination, feelers: &mut Feelers) -> bool {
    let bulk = feelers.bulk;
    way.points
        .last()
        .is_some_and(|&end| goal.is_reached_from(end, &bulk, feelers))
}
