//! Finding a 3D body's way: on the map or in the index, within the rooms, and by feel where those fall short.

use std::sync::Arc;

use glam::Vec3Swizzles;
use godot::classes::{GridMap, NavigationAgent3D, NavigationRegion3D, NavigationServer3D};
use prowl_world::motion::{Clearance, Destination, Goal, Origin, Squeeze, Way, way_down};
use prowl_world::navmesh::NavMesh;

use super::feelers_3d::Feelers;
use super::routes::kept_to_rooms;
use super::squeezes;
use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::navmesh::navmesh_of;
use crate::world::navmesh::ways::find_way;

/// Metres from a point within which the ground for it is looked for.
const UNDERFOOT: f32 = 1.5;

/// An iteration of a world's map, and whether all its regions are nodes, and cost the same to walk on.
#[derive(Default)]
struct Evenness(Option<(u32, bool)>);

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

pub(super) fn leads_there(way: &Way, goal: &Destination, feelers: &mut Feelers) -> bool {
    goal.is_reached_along(way, &feelers.standing(), feelers)
}

/// Finds a body's paths, and leaves its agent's own alone.
pub(super) struct Finder {
    body: Gd<Node3D>,
    pub map: Rid,
    layers: u32,
}

impl Finder {
    /// With the map and the layers of the body's agent, if it has one.
    pub fn of(body: &Gd<Node3D>) -> Self {
        Self::new(body, component(body, Among::Children).as_ref())
    }

    pub fn new(body: &Gd<Node3D>, agent: Option<&Gd<NavigationAgent3D>>) -> Self {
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
        // The map's answer costs a search of all its polygons.
        if let Some(way) = self.on_meshes(feelers.standing().feet, goal)
            && leads_there(&way, goal, feelers)
            && leads_there(&self.finish(way, goal, feelers), goal, feelers)
        {
            return true;
        }
        let way = (self.nearest_unlinked(feelers.standing().feet, goal))
            .unwrap_or_else(|| self.find(goal, is_map_behind, feelers));
        leads_there(&self.finish(way, goal, feelers), goal, feelers)
    }

    /// The way that the index finds, if the map would find none better. The map's search reads all its polygons.
    pub fn by_index(&self, goal: &Destination, feelers: &mut Feelers) -> Option<Way> {
        /// The share of a straight line up to which a way is too short for a link to be worth taking.
        const DIRECT: f32 = 1.2;
        let from = self.is_even().then(|| feelers.standing().feet)?;
        let way = self.nearest_unlinked(from, goal);
        way.or_else(|| {
            let way = self.on_meshes(from, goal)?;
            let length: f32 = way
                .points
                .windows(2)
                .map(|leg| leg[0].distance(leg[1]))
                .sum();
            let is_direct = length < DIRECT * from.distance(goal.ground);
            (is_direct && leads_there(&way, goal, feelers)).then_some(way)
        })
    }

    /// Whether the index knows all the ground, and no part of that costs more than another.
    fn is_even(&self) -> bool {
        let Some(world) = world_id(&as_node(&self.body)) else {
            return false;
        };
        let server = NavigationServer3D::singleton();
        let is_plain = |region| {
            let owner = server.region_get_owner_id(region);
            (lookup::<NavigationRegion3D>(owner).is_some() || lookup::<GridMap>(owner).is_some())
                && server.region_get_travel_cost(region) == 1.0
                && server.region_get_enter_cost(region) == 0.0
        };
        self.map == world_map_of(&self.body) && {
            let iteration = server.map_get_iteration_id(self.map);
            let known = state::of_world(world).get::<Evenness>();
            let known = &mut known.borrow_mut().0;
            known.take_if(|(of, _)| *of != iteration);
            let regions = || server.map_get_regions(self.map);
            let find = || (iteration, regions().iter_shared().all(is_plain));
            known.get_or_insert_with(find).1
        }
    }

    /// The way that gets nearest to `goal`, if the map has no links, and so knows no other.
    fn nearest_unlinked(&self, from: Vec3, goal: &Destination) -> Option<Way> {
        /// Metres from the goal beyond which the search of the index would be no quicker.
        const FARTHEST: f32 = 16.0;
        let has_links = !NavigationServer3D::singleton()
            .map_get_links(self.map)
            .is_empty();
        let mesh = self.mesh().filter(|_| !has_links)?;
        let start = mesh.nearest(from, UNDERFOOT)?;
        let end = mesh.nearest_reachable(start, goal.ground, FARTHEST)?;
        mesh.path(start, end).map(Way::from)
    }

    /// Keeps a way over the navmesh to the rooms, and goes on by feel where it falls short.
    pub fn finish(&self, way: Way, goal: &Destination, feelers: &mut Feelers) -> Way {
        let ends = (feelers.standing().feet, goal.ground);
        let way = (self.by_way_back(&way, goal, feelers))
            .unwrap_or_else(|| self.keep_to_rooms(way, ends));
        let Some(&end) = way.points.last() else {
            return way;
        };
        let arrives = leads_there(&way, goal, feelers);
        let is_beside = end.xz().distance(goal.ground.xz()) > feelers.bulk.radius;
        if arrives && !(is_beside && feelers.is_walled(end, goal.ground)) {
            return way;
        }
        let searches = [Squeeze::out_of_nook, Squeeze::after];
        let better = searches[..if arrives { 1 } else { 2 }]
            .iter()
            .find_map(|search| {
                let mesh = self.mesh()?;
                let squeeze = search(end, feelers.standing(), goal, &mesh, feelers)?;
                let felt = squeezes::find(&squeeze, &self.body, &mesh, feelers)?;
                let whole = self.join(&way, squeeze.origin, felt, goal, feelers);
                Some(self.keep_to_rooms(whole, ends))
                    .filter(|whole| leads_there(whole, goal, feelers))
            });
        let down = || (!arrives).then(|| self.by_way_down(goal, feelers))?;
        better.or_else(down).unwrap_or(way)
    }

    /// The way to `goal`, for a body that has come to be on top of something.
    fn by_way_down(&self, goal: &Destination, feelers: &mut Feelers) -> Option<Way> {
        let feet = feelers.standing().feet;
        let landing = way_down(feet, &*self.mesh()?, feelers)?;
        let way = self.on_from(vec![feet, landing], goal)?;
        leads_there(&way, goal, feelers).then_some(way)
    }

    /// The way to `goal`, for a body whose nearest navmesh, where `way` starts, is behind a wall.
    fn by_way_back(&self, way: &Way, goal: &Destination, feelers: &mut Feelers) -> Option<Way> {
        let squeeze = Squeeze::back_to_navmesh(*way.points.first()?, feelers.standing(), feelers)?;
        let felt = squeezes::find(&squeeze, &self.body, &*self.mesh()?, feelers)?;
        self.on_from(felt, goal)
    }

    /// The way to `goal` that begins with a stretch off the navmesh.
    fn on_from(&self, stretch: Vec<Vec3>, goal: &Destination) -> Option<Way> {
        let exit = *stretch.last()?;
        let onward = find_way(self.map, self.layers, exit, goal.ground);
        let mut way = self.keep_to_rooms(onward, (exit, goal.ground));
        way.points.splice(..0, stretch);
        Some(way)
    }

    /// The whole way to `goal`, with the stretch that was `felt` from `origin` in it.
    fn join(
        &self,
        short: &Way,
        origin: Origin,
        mut felt: Vec<Vec3>,
        goal: &Destination,
        feelers: &mut Feelers,
    ) -> Way {
        let (body, exit) = (feelers.standing(), felt[felt.len() - 1]);
        let mut whole = match origin {
            Origin::PathEnd => short.clone(),
            Origin::Goal if exit.distance(body.feet) > body.radius => {
                find_way(self.map, self.layers, body.feet, exit)
            }
            Origin::Goal | Origin::Body | Origin::Stray => Way::default(),
        };
        if origin == Origin::Goal {
            felt.reverse();
        }
        whole.points.extend(felt);
        if !leads_there(&whole, goal, feelers) {
            let onward = find_way(self.map, self.layers, exit, goal.ground);
            whole.points.extend(onward.points);
            whole.links.extend(onward.links);
        }
        whole
    }

    /// The index of its navmesh, which only a world's own map has.
    fn mesh(&self) -> Option<Arc<NavMesh>> {
        (self.map == world_map_of(&self.body)).then(|| navmesh_of(&self.body, self.layers))?
    }

    /// The map is built on a thread, some frames after the level changes or moves. Where it has no way,
    /// or is known to be behind, the regions' own meshes are asked, which know no links or costs.
    pub fn find(&self, goal: &Destination, is_map_behind: bool, feelers: &mut Feelers) -> Way {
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
        let mesh = self.mesh()?;
        let start = mesh.nearest(from, UNDERFOOT)?;
        let end = mesh.nearest_reachable(start, goal.ground, goal.within + UNDERFOOT)?;
        // Near the goal but apart from it, there may be a link to take.
        let is_nearest = mesh.nearest(goal.ground, goal.within + UNDERFOOT) == Some(end);
        is_nearest.then(|| mesh.path(start, end))?.map(Way::from)
    }

    fn keep_to_rooms(&self, way: Way, ends: (Vec3, Vec3)) -> Way {
        let find = |from, to| find_way(self.map, self.layers, from, to);
        kept_to_rooms(&self.body.clone().upcast(), way, ends, find)
    }
}

pub(super) fn world_map_of(body: &Gd<Node3D>) -> Rid {
    body.get_world_3d()
        .map_or(Rid::Invalid, |world| world.get_navigation_map())
}
