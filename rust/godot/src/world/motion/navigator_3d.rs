//! Paths for a 3D body, from its `NavigationAgent3D` or past it.

use glam::Vec3Swizzles;
use godot::classes::navigation_path_query_parameters_3d::PathPostProcessing;
use godot::classes::{
    CharacterBody3D, NavigationAgent3D, NavigationServer3D, PhysicsPointQueryParameters3D,
};
use prowl_world::motion::{Destination, Way};

use super::feelers_3d::Feelers;
use super::finder::{Finder, leads_there};
use super::navigator::{self, Agent, hits_a};
use crate::engine::prelude::*;
use crate::world::navmesh::ways::read_way;

pub(super) type Navigator = navigator::Navigator<NavigationAgent3D>;

impl Agent for NavigationAgent3D {
    type Body = Node3D;
    type Vector = Vector3;

    fn units_per_metre() -> f32 {
        1.0
    }

    fn to_metres(vector: Vector3) -> Vec3 {
        to_core(vector)
    }

    fn from_metres(vector: Vec3) -> Vector3 {
        to_godot(vector)
    }

    fn obstacle_height(obstacle: Rid) -> Option<f32> {
        Some(NavigationServer3D::singleton().obstacle_get_height(obstacle))
    }

    fn has_character_at(body: &Gd<Node3D>, point: Vec3) -> bool {
        let mut query = PhysicsPointQueryParameters3D::new_gd();
        query.set_position(to_godot(point + Vec3::Y * 0.25));
        let space = body.get_world_3d().and_then(|world| space_of(&world));
        space.is_some_and(|mut space| hits_a::<CharacterBody3D>(&space.intersect_point(&query)))
    }
}

impl Navigator {
    /// The way to `goal`; empty until there is a navmesh. The agent emits signals meanwhile, so nothing may be bound.
    pub fn plan(
        &mut self,
        body: &Gd<Node3D>,
        goal: &Destination,
        is_map_behind: bool,
        feelers: &mut Feelers,
    ) -> Way {
        if feelers.is_among_many && !self.has_own_ideas() {
            let finder = Finder::new(body, Some(&self.agent));
            if let Some(way) = finder.by_index(goal, feelers) {
                // It finds its own path there if a script asks for one.
                self.agent.set_target_position(to_godot(goal.ground));
                return finder.finish(way, goal, feelers);
            }
        }
        self.set_target(goal.ground);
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
        finder.finish(way, goal, feelers)
    }

    /// Whether the game watches the agent's paths, or has them shaped in its own way.
    fn has_own_ideas(&self) -> bool {
        self.agent.get_debug_enabled()
            || self.agent.has_connections("path_changed")
            || self.agent.get_path_postprocessing() != PathPostProcessing::CORRIDORFUNNEL
    }
}
