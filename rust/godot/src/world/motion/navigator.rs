//! A body's navigation agent, in 2D or 3D: its map, its avoidance and the obstacles near it.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use godot::classes::{
    NavigationAgent2D, NavigationAgent3D, NavigationServer2D, NavigationServer3D,
};
use prowl_world::bulk::Bulk;
use prowl_world::motion::Obstacle;

use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::navmesh::ways::lack_of_navmesh;

/// What differs between the two kinds of agent, apart from their paths.
pub(super) trait Agent: GodotClass {
    type Body: GodotClass;
    type Vector;

    fn units_per_metre() -> f32;

    fn to_metres(vector: Self::Vector) -> Vec3;

    fn from_metres(vector: Vec3) -> Self::Vector;

    /// In metres. `None` if it stops a body of any height.
    fn obstacle_height(obstacle: Rid) -> Option<f32>;

    /// Whether a character in the world of `body` stands at `point`.
    fn has_character_at(body: &Gd<Self::Body>, point: Vec3) -> bool;
}

/// Whether any of a physics query's `hits` is on a `T`.
pub(super) fn hits_a<T: GodotClass>(hits: &Array<VarDictionary>) -> bool {
    let mut colliders = hits.iter_shared().filter_map(|hit| hit.get("collider"));
    colliders.any(|collider| collider.try_to::<Gd<T>>().is_ok())
}

/// A `NavigationObstacle`, in metres.
struct MapObstacle {
    layers: u32,
    centre: Vec3,
    corners: Vec<Vec3>,
    radius: f32,
    /// `None` if it stops a body of any height.
    height: Option<f32>,
}

/// What every walker asks of its map on every frame. The server changes it only between frames.
#[derive(Default)]
struct Survey {
    /// The map and the physics frame.
    of: Option<(Rid, u64)>,
    iteration: u32,
    obstacles: Vec<MapObstacle>,
}

pub(super) struct Navigator<A: Agent> {
    pub agent: Gd<A>,
    /// The last answer of the engine's avoidance.
    safe_velocity: Rc<Cell<Option<Vec3>>>,
    /// That of the world that the body is in.
    survey: Rc<RefCell<Survey>>,
}

impl<A: Agent> Clone for Navigator<A> {
    fn clone(&self) -> Self {
        Self {
            agent: self.agent.clone(),
            safe_velocity: self.safe_velocity.clone(),
            survey: self.survey.clone(),
        }
    }
}

/// The two agents and the two servers have methods of the same names, but no class in common.
macro_rules! navigator {
    ($Agent:ident, $Server:ident) => {
        impl Navigator<$Agent> {
            /// The `known` one if it is still usable. Otherwise it uses the body's own agent, or gives it
            /// one. That runs scripts, so nothing may be bound.
            pub fn of(body: &Gd<<$Agent as Agent>::Body>, known: Option<Self>) -> Self {
                if let Some(known) = known.filter(Self::is_usable) {
                    return known;
                }
                let agent = component(body, Among::Children).unwrap_or_else(|| {
                    let mut agent = $Agent::new_alloc();
                    agent.set_name(stringify!($Agent));
                    agent.set_path_search_max_polygons(0);
                    body.clone().add_child(&agent);
                    agent
                });
                let safe_velocity = Rc::new(Cell::new(None));
                let answer = safe_velocity.clone();
                let note = move |safe| answer.set(Some($Agent::to_metres(safe).with_y(0.0)));
                agent.signals().velocity_computed().connect(note);
                let world = world_id(&as_node(body)).map(state::of_world);
                Self {
                    agent,
                    safe_velocity,
                    survey: world.unwrap_or_default().get(),
                }
            }

            pub fn is_usable(&self) -> bool {
                is_present(&self.agent)
            }

            /// The map's iteration and the agent's layers. A path is outdated when either changes.
            pub fn map_state(&self) -> (u32, u32) {
                let layers = direct(&self.agent).get_navigation_layers();
                (self.survey().iteration, layers as u32)
            }

            pub fn lack_of_navmesh(&self) -> Option<&'static str> {
                let server = $Server::singleton();
                let regions = server.map_get_regions(self.agent.get_navigation_map());
                let layers = regions
                    .iter_shared()
                    .map(|rid| server.region_get_navigation_layers(rid));
                lack_of_navmesh(self.agent.get_navigation_layers(), &Vec::from_iter(layers))
            }

            /// Has the agent find its own path, which it draws. It emits signals meanwhile, so nothing may be bound.
            pub fn set_target(&mut self, target: Vec3) {
                if $Server::singleton().map_get_iteration_id(self.agent.get_navigation_map()) > 0 {
                    self.agent.set_target_position($Agent::from_metres(target));
                    self.agent.get_next_path_position();
                }
            }

            /// Tells the engine's avoidance what the body wants. Gives what that allowed on the last frame, if it is on.
            pub fn avoid(&self, wanted: Vec3) -> Option<Vec3> {
                if !direct(&self.agent).get_avoidance_enabled() || !self.is_usable() {
                    return None;
                }
                // The agent itself passes a velocity on only while it believes that it has a way to go.
                let wanted = $Agent::from_metres(wanted);
                $Server::singleton().agent_set_velocity(self.agent.get_rid(), wanted);
                self.safe_velocity.take()
            }

            /// The obstacles near `bulk`, but for those that characters carry, who are solid already.
            pub fn obstacles(
                &self,
                body: &Gd<<$Agent as Agent>::Body>,
                bulk: &Bulk,
            ) -> Vec<Obstacle> {
                let (survey, agent) = (self.survey(), &self.agent);
                if survey.obstacles.is_empty() {
                    return Vec::new();
                }
                let own = match agent.get_avoidance_enabled() {
                    true => agent.get_radius() / $Agent::units_per_metre(),
                    false => 0.0,
                };
                let mask = agent.get_avoidance_mask();
                let heeded = survey.obstacles.iter().filter(|it| it.layers & mask != 0);
                let near = heeded.flat_map(|it| {
                    let (corners, height) = (it.corners.clone(), it.height.unwrap_or(bulk.height));
                    Obstacle::near(bulk, own, it.centre, it.radius, corners, height)
                        .filter(move |_| !$Agent::has_character_at(body, it.centre))
                });
                near.collect()
            }

            /// The agent's map, as it is on this frame.
            fn survey(&self) -> RefMut<'_, Survey> {
                let map = Rid::new(direct(&self.agent).get_navigation_map());
                let (mut survey, of) = (self.survey.borrow_mut(), Some((map, physics_frame())));
                if std::mem::replace(&mut survey.of, of) == of {
                    return survey;
                }
                let server = $Server::singleton();
                let read = |rid| {
                    let centre = $Agent::to_metres(server.obstacle_get_position(rid));
                    let place = |&corner| centre + $Agent::to_metres(corner).with_y(0.0);
                    let corners = server.obstacle_get_vertices(rid);
                    MapObstacle {
                        layers: server.obstacle_get_avoidance_layers(rid),
                        centre,
                        corners: corners.as_slice().iter().map(place).collect(),
                        radius: server.obstacle_get_radius(rid) / $Agent::units_per_metre(),
                        height: $Agent::obstacle_height(rid),
                    }
                };
                let rids = server.map_get_obstacles(map);
                let enabled =
                    (rids.iter_shared()).filter(|&rid| server.obstacle_get_avoidance_enabled(rid));
                survey.obstacles = enabled.map(read).collect();
                survey.iteration = server.map_get_iteration_id(map);
                survey
            }
        }
    };
}

navigator!(NavigationAgent2D, NavigationServer2D);
navigator!(NavigationAgent3D, NavigationServer3D);
