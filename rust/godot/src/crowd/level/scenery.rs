//! The links and obstacles of a world's navigation map.

use godot::classes::{NavigationServer2D, NavigationServer3D};
use prowl_crowd::{Crowd, Link, Obstacle};
use prowl_world::rooms::{DoorId, RoomGraph};

use super::colliders::Colliders;
use super::{CrowdHost, Outlook};
use crate::engine::prelude::*;
use crate::world::rooms::building_of;

/// Metres that a 2D obstacle is taken to be tall.
pub(super) const FLAT_HEIGHT: f32 = 2.0;
/// Metres from a target within which an obstacle is taken to be its own, which keeps no attacker off.
const CARRIED: f32 = 0.5;
/// How many links are read for each frame that passes, while the map keeps changing.
const LINKS_A_FRAME: usize = 64;

/// What a crowd remembers of its level.
#[derive(Default)]
pub struct Scenery {
    links: Vec<Link>,
    /// The map's iteration, its number of links, the crowd's layers and the building's revision, when they were read.
    links_read_at: Option<(u32, usize, u32, u64)>,
    /// Frames since then.
    links_age: usize,
    colliders: Colliders,
}

/// The two servers have methods of the same names, but no class in common.
macro_rules! read_map {
    ($scenery:ident, $Server:ident, $map:expr, $outlook:ident, $building:ident, $to_metres:ident, $units:expr, $height:expr) => {{
        let (server, map, layers) = ($Server::singleton(), $map, $outlook.navigation_layers);
        let links = server.map_get_links(map);
        let revision = $building.map_or(0, RoomGraph::revision);
        if $scenery.are_links_due((
            server.map_get_iteration_id(map),
            links.len(),
            layers,
            revision,
        )) {
            // The navmesh may have been laid on the floor, below the ends.
            let reach = server.map_get_link_connection_radius(map) / $units + 0.5;
            let link = |link: Rid| {
                let owner = server.link_get_owner_id(link);
                // A locked door turns its link off, but members still go there to batter it.
                let is_door = $building.is_some_and(|graph| graph.door(DoorId(owner)).is_some());
                let is_on = is_door || server.link_get_enabled(link);
                (is_on && server.link_get_navigation_layers(link) & layers != 0).then(|| Link {
                    owner,
                    ends: [
                        server.link_get_start_position(link),
                        server.link_get_end_position(link),
                    ]
                    .map($to_metres),
                    reach,
                    is_two_way: server.link_is_bidirectional(link),
                    travel_cost: server.link_get_travel_cost(link),
                    enter_cost: server.link_get_enter_cost(link) / $units,
                })
            };
            let links = links.iter_shared().filter_map(link);
            $scenery.links = links
                .filter(|link| link.ends.iter().all(|end| end.is_finite()))
                .collect();
        }
        let is_heeded = |&rid: &Rid| {
            server.obstacle_get_avoidance_enabled(rid)
                && server.obstacle_get_avoidance_layers(rid) & $outlook.avoidance_mask != 0
        };
        let obstacle = |rid: Rid| {
            let (centre, height) = (
                $to_metres(server.obstacle_get_position(rid)),
                $height(&server, rid),
            );
            let corners = server.obstacle_get_vertices(rid);
            let corners = corners
                .as_slice()
                .iter()
                .map(|&at| centre + $to_metres(at).with_y(0.0));
            let radius = server.obstacle_get_radius(rid) / $units;
            let pillar = (radius > 0.0)
                .then(|| Obstacle::upright(&[centre], radius, height))
                .flatten();
            (
                rid.to_u64(),
                centre,
                [
                    pillar,
                    Obstacle::upright(&Vec::from_iter(corners), 0.0, height),
                ],
            )
        };
        Vec::from_iter(
            server
                .map_get_obstacles(map)
                .iter_shared()
                .filter(is_heeded)
                .map(obstacle),
        )
    }};
}

impl Scenery {
    /// Tells `crowd` of the links, the obstacles and the colliders that its navmesh does not know of.
    pub fn update(
        &mut self,
        crowd: &mut Crowd,
        level: &CrowdHost,
        outlook: &Outlook,
    ) -> Option<()> {
        crowd.mesh()?;
        let building = building_of(&level.crowd().node());
        let building = building.as_deref();
        let mut obstacles = match level.crowd() {
            Spatial::Two(node) => {
                let (map, height) = (node.get_world_2d()?.get_navigation_map(), |_, _| {
                    FLAT_HEIGHT
                });
                read_map!(
                    self,
                    NavigationServer2D,
                    map,
                    outlook,
                    building,
                    to_metres,
                    pixels_per_metre(),
                    height
                )
            }
            Spatial::Three(node) => {
                let (map, height) = (
                    node.get_world_3d()?.get_navigation_map(),
                    NavigationServer3D::obstacle_get_height,
                );
                read_map!(
                    self,
                    NavigationServer3D,
                    map,
                    outlook,
                    building,
                    to_core,
                    1.0,
                    height
                )
            }
        };
        crowd.set_links(&self.links);
        if !obstacles.is_empty() {
            let targets = level.target_positions();
            obstacles.retain(|(_, centre, _)| {
                targets
                    .iter()
                    .all(|at| at.with_y(centre.y).distance(*centre) > CARRIED)
            });
        }
        let shapes = obstacles.iter().flat_map(|(rid, _, shapes)| {
            let numbered = (0..).zip(shapes);
            numbered.filter_map(|(part, shape): (u64, _)| {
                Some((*rid ^ (part + 1) << 29, shape.as_ref()?))
            })
        });
        self.colliders
            .update(crowd, level, building, outlook.collision_mask);
        crowd.set_obstacles(shapes.chain(self.colliders.obstacles()));
        Some(())
    }

    fn are_links_due(&mut self, now: (u32, usize, u32, u64)) -> bool {
        self.links_age += 1;
        let is_due = self.links_read_at.is_none_or(|last| {
            let is_stale = last != now && self.links_age * LINKS_A_FRAME >= now.1;
            // The map is built on another thread, so a few are simply read each time.
            is_stale || (last.1, last.2) != (now.1, now.2) || now.1 <= LINKS_A_FRAME / 4
        });
        if is_due {
            (self.links_read_at, self.links_age) = (Some(now), 0);
        }
        is_due
    }
}
