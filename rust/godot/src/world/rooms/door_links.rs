//! The navigation links by which doors join a navmesh that the bake has cut at them.

use foldhash::HashMap;
use godot::classes::{NavigationServer2D, NavigationServer3D};
use prowl_world::rooms::{DoorId, RoomGraph, Survey};

use super::leaves::has_collider;
use super::placing::{map_of, on_server};
use crate::engine::prelude::*;

/// Metres by which a link's ends are raised, to where a baked navmesh usually lies.
const LIFT: f32 = 0.3;

struct DoorLink {
    link: Rid,
    dimension: Dimension,
    ends: [Vec3; 2],
    /// Whether the shut door stops a body by itself. The link can then stay, and that matters,
    /// because each change to a map has every agent plan again.
    is_solid: bool,
    is_enabled: bool,
}

impl DoorLink {
    fn new(door: DoorId, dimension: Dimension, map: Rid) -> Self {
        let link = on_server!(dimension, |mut server| {
            let link = server.link_create();
            server.link_set_owner_id(link, door.0);
            server.link_set_navigation_layers(link, u32::MAX);
            server.link_set_map(link, map);
            link
        });
        Self {
            link,
            dimension,
            ends: [Vec3::NAN; 2],
            is_solid: lookup::<Node>(door.0).is_some_and(|door| has_collider(&door)),
            is_enabled: true,
        }
    }

    fn lay(&mut self, ends: [Vec3; 2], one_way: bool) {
        let has_moved = std::mem::replace(&mut self.ends, ends) != ends;
        if has_moved && self.dimension == Dimension::Two {
            let mut server = NavigationServer2D::singleton();
            server.link_set_start_position(self.link, to_pixels(ends[0]));
            server.link_set_end_position(self.link, to_pixels(ends[1]));
        } else if has_moved {
            let mut server = NavigationServer3D::singleton();
            server.link_set_start_position(self.link, to_godot(ends[0] + Vec3::Y * LIFT));
            server.link_set_end_position(self.link, to_godot(ends[1] + Vec3::Y * LIFT));
        }
        on_server!(self.dimension, |mut server| server
            .link_set_bidirectional(self.link, !one_way));
    }

    fn follow_door(&mut self, openness: f32, locked: bool) {
        let is_enabled = openness > 0.0 || self.is_solid && !locked;
        if std::mem::replace(&mut self.is_enabled, is_enabled) != is_enabled {
            on_server!(self.dimension, |mut server| server
                .link_set_enabled(self.link, is_enabled));
        }
    }
}

impl Drop for DoorLink {
    fn drop(&mut self) {
        on_server!(self.dimension, |mut server| server.free_rid(self.link));
    }
}

/// The links of one level.
#[derive(Default)]
pub(super) struct DoorLinks(HashMap<DoorId, DoorLink>);

impl DoorLinks {
    /// Lays, moves and removes links, to match `survey` and where `graph` has moved since.
    pub fn update(&mut self, graph: &RoomGraph, survey: &Survey, anchor: &Spatial) {
        self.0.retain(|&id, _| graph.door(id).is_some());
        for (id, _, doorsteps) in &survey.doorsteps {
            self.lay(graph, *id, doorsteps.bridge, anchor);
        }
        if survey.doorsteps.is_empty() {
            self.0.clear();
        }
    }

    /// Gives one door a link between the ends of its `bridge`, or none.
    pub fn lay(
        &mut self,
        graph: &RoomGraph,
        id: DoorId,
        bridge: Option<[Vec3; 2]>,
        anchor: &Spatial,
    ) {
        let Some(((door, ends), map)) = graph
            .door(id)
            .zip(bridge)
            .and_then(|both| Some((both, map_of(anchor)?)))
        else {
            self.0.remove(&id);
            return;
        };
        let link = (self.0.entry(id)).or_insert_with(|| DoorLink::new(id, anchor.dimension(), map));
        link.lay(
            ends.map(|end| graph.placement().transform_point3(end)),
            door.one_way,
        );
        link.follow_door(door.openness, door.locked);
    }

    pub fn follow_door(&mut self, door: DoorId, openness: f32, locked: bool) {
        if let Some(link) = self.0.get_mut(&door) {
            link.follow_door(openness, locked);
        }
    }
}
