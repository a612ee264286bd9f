//! Asks a `NavigationAgent3D` for paths.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    NavigationAgent3D, NavigationLink3D, NavigationPathQueryParameters3D,
    NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use prowl_core::motion::keep_to_rooms;

use super::traveller_of;
use crate::convert::{to_core, to_godot};
use crate::rooms::graph_of;
use crate::scene::{child_of, node_of};

/// A `NavigationLink3D` on a path, in the direction of travel.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub id: u64,
    pub waypoint: Vec3,
    pub start: Vector3,
    pub end: Vector3,
}

#[derive(Clone)]
pub(super) struct Navigator {
    agent: Gd<NavigationAgent3D>,
    /// The last answer of the engine's avoidance.
    safe_velocity: Rc<Cell<Vector3>>,
}

impl Navigator {
    /// Uses the body's own agent, or gives it one.
    pub fn of(body: &Gd<Node3D>) -> Self {
        let agent = child_of::<NavigationAgent3D>(&body.clone().upcast()).unwrap_or_else(|| {
            let mut agent = NavigationAgent3D::new_alloc();
            agent.set_name("NavigationAgent3D");
            agent.set_path_search_max_polygons(0);
            body.clone().add_child(&agent);
            agent
        });
        let safe_velocity = Rc::new(Cell::new(Vector3::ZERO));
        let answer = safe_velocity.clone();
        agent
            .signals()
            .velocity_computed()
            .connect(move |velocity| answer.set(velocity));
        Self {
            agent,
            safe_velocity,
        }
    }

    pub fn is_usable(&self) -> bool {
        self.agent.is_instance_valid() && self.agent.is_inside_tree()
    }

    pub fn map_iteration(&self) -> u32 {
        NavigationServer3D::singleton().map_get_iteration_id(self.agent.get_navigation_map())
    }

    pub fn has_regions(&self) -> bool {
        !NavigationServer3D::singleton()
            .map_get_regions(self.agent.get_navigation_map())
            .is_empty()
    }

    /// Metres, seen from above, by which `point` is off the navmesh.
    pub fn overhang(&self, point: Vec3) -> f32 {
        let nearest = NavigationServer3D::singleton()
            .map_get_closest_point(self.agent.get_navigation_map(), to_godot(point));
        (to_core(nearest) - point).with_y(0.0).length()
    }

    /// The velocity that the engine's avoidance allows, if the agent has that switched on.
    pub fn avoid(&mut self, wanted: Vector3) -> Vector3 {
        if !self.agent.get_avoidance_enabled() {
            return wanted;
        }
        self.agent.set_velocity(wanted);
        let safe = self.safe_velocity.take();
        if safe == Vector3::ZERO {
            wanted
        } else {
            Vector3::new(safe.x, 0.0, safe.z)
        }
    }

    /// The path to `goal` and the links on it; empty until there is a navmesh. The agent emits
    /// signals meanwhile, so nothing may be bound.
    pub fn plan(&mut self, body: &Gd<Node3D>, goal: Vec3) -> (Vec<Vec3>, Vec<Link>) {
        if self.map_iteration() == 0 {
            return Default::default();
        }
        self.agent.set_target_position(to_godot(goal));
        self.agent.get_next_path_position();
        if !self.is_usable() {
            return Default::default();
        }
        let path = points(&self.agent.get_current_navigation_path());
        let (links, node) = (self.links(&path), body.clone().upcast());
        let Some(graph) = graph_of(&node) else {
            return (path, links);
        };
        let (map, layers) = (
            self.agent.get_navigation_map(),
            self.agent.get_navigation_layers(),
        );
        let ends = (to_core(body.get_global_position()), goal);
        (
            keep_to_rooms(
                &graph,
                &traveller_of(&node, &graph),
                ends,
                path,
                |from, to| find_path(map, layers, from, to),
            ),
            links,
        )
    }

    fn links(&self, path: &[Vec3]) -> Vec<Link> {
        let Some(result) = self.agent.get_current_navigation_result() else {
            return Vec::new();
        };
        let mut links: Vec<Link> = Vec::new();
        for (&owner, &waypoint) in result.get_path_owner_ids().as_slice().iter().zip(path) {
            let id = owner as u64;
            if let Some(link) =
                node_of::<NavigationLink3D>(id).filter(|_| links.iter().all(|link| link.id != id))
            {
                let mut ends = [
                    link.get_global_start_position(),
                    link.get_global_end_position(),
                ];
                ends.sort_by(|a, b| {
                    to_core(*a)
                        .distance(waypoint)
                        .total_cmp(&to_core(*b).distance(waypoint))
                });
                links.push(Link {
                    id,
                    waypoint,
                    start: ends[0],
                    end: ends[1],
                });
            }
        }
        links
    }
}

/// A path on `map`, which leaves every agent's own path alone.
pub(crate) fn find_path(map: Rid, layers: u32, from: Vec3, to: Vec3) -> Vec<Vec3> {
    let mut server = NavigationServer3D::singleton();
    if server.map_get_iteration_id(map) == 0 {
        return Vec::new();
    }
    let (mut query, result) = (
        NavigationPathQueryParameters3D::new_gd(),
        NavigationPathQueryResult3D::new_gd(),
    );
    query.set_map(map);
    query.set_navigation_layers(layers);
    query.set_start_position(to_godot(from));
    query.set_target_position(to_godot(to));
    // `map_get_path` gives up after 4,096 polygons.
    query.set_path_search_max_polygons(0);
    server.query_path(&query, &result);
    points(&result.get_path())
}

fn points(path: &PackedVector3Array) -> Vec<Vec3> {
    path.as_slice()
        .iter()
        .map(|&point| to_core(point))
        .collect()
}
