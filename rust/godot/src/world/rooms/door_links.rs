//! The navigation links by which doors join a navmesh that the bake has cut at them.

use foldhash::HashMap;
use godot::classes::NavigationServer3D;
use prowl_world::rooms::{DoorId, RoomGraph, Survey};

use super::leaves::has_collider;
use crate::engine::prelude::*;

/// Metres by which a link's ends are raised, to where a baked navmesh usually lies.
const LIFT: f32 = 0.3;

struct DoorLink {
    link: Rid,
    ends: [Vec3; 2],
    /// Whether the shut door stops a body by itself. The link can then stay, and that matters,
    /// because each change to a map has every agent plan again.
    is_solid: bool,
    is_enabled: bool,
}

impl DoorLink {
    fn new(door: DoorId, map: Rid) -> Self {
        let mut server = NavigationServer3D::singleton();
        let link = server.link_create();
        server.link_set_owner_id(link, door.0);
        server.link_set_navigation_layers(link, u32::MAX);
        server.link_set_map(link, map);
        Self {
            link,
            ends: [Vec3::NAN; 2],
            is_solid: lookup::<Node>(door.0).is_some_and(|door| has_collider(&door)),
            is_enabled: true,
        }
    }

    fn lay(&mut self, ends: [Vec3; 2], one_way: bool) {
        let mut server = NavigationServer3D::singleton();
        if std::mem::replace(&mut self.ends, ends) != ends {
            server.link_set_start_position(self.link, to_godot(ends[0] + Vec3::Y * LIFT));
            server.link_set_end_position(self.link, to_godot(ends[1] + Vec3::Y * LIFT));
        }
        server.link_set_bidirectional(self.link, !one_way);
    }

    fn follow_door(&mut self, openness: f32, locked: bool) {
        let is_enabled = openness > 0.0 || self.is_solid && !locked;
        if std::mem::replace(&mut self.is_enabled, is_enabled) != is_enabled {
            NavigationServer3D::singleton().link_set_enabled(self.link, is_enabled);
        }
    }
}

impl Drop for DoorLink {
    fn drop(&mut self) {
        NavigationServer3D::singleton().free_rid(self.link);
    }
}

/// The links of one level.
#[derive(Default)]
pub(super) struct DoorLinks(HashMap<DoorId, DoorLink>);

impl DoorLinks {
    /// Lays, moves and removes links, to match `survey` and where `graph` has moved since.
    pub fn update(&mut self, graph: &RoomGraph, survey: &Survey, map: Rid) {
        let mut old = std::mem::take(&mut self.0);
        for (id, _, doorsteps) in &survey.doorsteps {
            let Some((door, ends)) = graph.door(*id).zip(doorsteps.bridge) else {
                continue;
            };
            let mut link = old.remove(id).unwrap_or_else(|| DoorLink::new(*id, map));
            link.lay(
                ends.map(|end| graph.placement().transform_point3(end)),
                door.one_way,
            );
            link.follow_door(door.openness, door.locked);
            self.0.insert(*id, link);
        }
    }

    pub fn follow_door(&mut self, door: DoorId, openness: f32, locked: bool) {
        if let Some(link) = self.0.get_mut(&door) {
            link.follow_door(openness, locked);
        }
    }
}
