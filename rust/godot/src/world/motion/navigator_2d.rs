//! Paths for a 2D body, from its `NavigationAgent2D` or past it.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use glam::Vec3Swizzles;
use godot::classes::{
    CharacterBody2D, NavigationAgent2D, NavigationPathQueryResult2D, NavigationServer2D,
    PhysicsPointQueryParameters2D,
};
use prowl_world::motion::{Destination, Way};

use super::colliders_2d::SharedAtlas;
use super::feelers_2d::Feelers;
use super::navigator::{self, Agent, hits_a};
use super::routes::kept_to_rooms;
use crate::engine::prelude::*;
use crate::world::navmesh::ways::{find_way_2d, way_in};

#[derive(Clone)]
pub(super) struct Navigator {
    shared: navigator::Navigator<NavigationAgent2D>,
    /// Set while the level has no navigation, and paths are found among its colliders.
    atlas: Rc<RefCell<Option<SharedAtlas>>>,
}

impl Deref for Navigator {
    type Target = navigator::Navigator<NavigationAgent2D>;

    fn deref(&self) -> &Self::Target {
        &self.shared
    }
}

impl Agent for NavigationAgent2D {
    type Body = Node2D;
    type Vector = Vector2;

    fn units_per_metre() -> f32 {
        pixels_per_metre()
    }

    fn to_metres(vector: Vector2) -> Vec3 {
        to_metres(vector)
    }

    fn from_metres(vector: Vec3) -> Vector2 {
        to_pixels(vector)
    }

    fn obstacle_height(_: Rid) -> Option<f32> {
        None
    }

    fn has_character_at(body: &Gd<Node2D>, point: Vec3) -> bool {
        let mut query = PhysicsPointQueryParameters2D::new_gd();
        query.set_position(to_pixels(point));
        let space = (body.get_world_2d()).and_then(|world| world.get_direct_space_state());
        space.is_some_and(|mut space| hits_a::<CharacterBody2D>(&space.intersect_point(&query)))
    }
}

impl Navigator {
    /// As [`navigator::Navigator::of`].
    pub fn of(body: &Gd<Node2D>, known: Option<Self>) -> Self {
        let (shared, atlas) = known.map(|known| (known.shared, known.atlas)).unzip();
        Self {
            shared: navigator::Navigator::<NavigationAgent2D>::of(body, shared),
            atlas: atlas.unwrap_or_default(),
        }
    }

    /// The agent's map, once that has been built.
    pub fn map(&self) -> Option<Rid> {
        (self.map_state().0 > 0 && self.atlas.borrow().is_none())
            .then(|| self.agent.get_navigation_map())
    }

    /// The way to `goal`; empty until there is a navmesh. The agent emits signals meanwhile, so nothing may be bound.
    pub fn plan(&mut self, goal: &Destination, feelers: &mut Feelers) -> Way {
        self.shared.set_target(goal.ground);
        if !self.is_usable() {
            return Way::default();
        }
        let own = self
            .agent
            .get_current_navigation_result()
            .map(|result| self.read(&result));
        // It starts from the body's origin, and has limits.
        let bulk = feelers.bulk;
        let is_underfoot = |start: &Vec3| start.distance(bulk.feet) < 0.01;
        let way = own
            .filter(|way| way.points.first().is_some_and(is_underfoot))
            .filter(|way| goal.is_reached_along(way, &bulk, feelers))
            .unwrap_or_else(|| self.query(bulk.feet, goal.ground, feelers));
        self.keep_to_rooms(way, goal, feelers)
    }

    fn keep_to_rooms(&self, way: Way, goal: &Destination, feelers: &Feelers) -> Way {
        let ends = (feelers.bulk.feet, goal.ground);
        kept_to_rooms(&feelers.body(), way, ends, |from, to| {
            self.query(from, to, feelers)
        })
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub fn can_reach(&self, goal: &Destination, feelers: &mut Feelers) -> bool {
        let bulk = feelers.bulk;
        let way = self.keep_to_rooms(self.query(bulk.feet, goal.ground, feelers), goal, feelers);
        goal.is_reached_along(&way, &bulk, feelers)
    }

    fn query(&self, from: Vec3, to: Vec3, feelers: &Feelers) -> Way {
        let (map, layers) = (
            self.agent.get_navigation_map(),
            self.agent.get_navigation_layers(),
        );
        let way = find_way_2d(map, layers, from, to);
        let is_bare = way.points.is_empty()
            && NavigationServer2D::singleton()
                .map_get_regions(map)
                .is_empty();
        let atlas = is_bare.then(|| feelers.atlas());
        self.atlas.replace(atlas.clone());
        atlas.map_or(way, |atlas| {
            let points = atlas.ask(&feelers.body, |course| {
                course.way_across(from.xz(), to.xz())
            });
            Vec::from_iter(points.into_iter().map(on_plane)).into()
        })
    }

    fn read(&self, result: &Gd<NavigationPathQueryResult2D>) -> Way {
        let map = self.agent.get_navigation_map();
        way_in!(result, NavigationServer2D, map, to_metres)
    }
}
