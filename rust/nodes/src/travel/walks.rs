//! How far it is to walk somewhere.

use std::sync::Arc;

use prowl_tree::prelude::*;
use prowl_world::motion::Goal;
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::{RoomGraph, Traveller};

use super::location::traveller;
use crate::parts::{Body, Building, Ground};

/// Metres from a point within which the ground under it is looked for.
const UNDERFOOT: f32 = 2.0;

/// The level as the agent may walk it.
pub(crate) struct Walks {
    mesh: Option<Arc<NavMesh>>,
    graph: Option<Arc<RoomGraph>>,
    traveller: Traveller,
}

impl Walks {
    pub fn of(cx: &mut Look) -> Self {
        let footing = cx.part::<dyn Ground>().and_then(|ground| ground.footing());
        let building = cx.part::<dyn Building>();
        Self {
            mesh: footing.map(|footing| footing.mesh),
            graph: building.and_then(|building| building.graph()),
            traveller: traveller(cx),
        }
    }

    /// Whether two points are in one room. Without rooms, all are.
    pub fn share_a_room(&self, one: Vec3, other: Vec3) -> bool {
        (self.graph.as_ref()).is_none_or(|graph| graph.room_at(one) == graph.room_at(other))
    }

    /// How many doors are on the way from one point to another, if the agent may use them.
    pub fn doors(&self, from: Vec3, to: Vec3) -> Option<usize> {
        self.graph.as_ref().map_or(Some(0), |graph| {
            let doors = graph.route(graph.stop_at(from), graph.stop_at(to), &self.traveller);
            doors.map(|doors| doors.len())
        })
    }

    /// Metres from one point to `within` so far of another, by the doors that the agent may use.
    /// A stretch that only a link spans counts as straight.
    pub fn length(&self, cx: &mut Look, from: Vec3, to: Vec3, within: f32) -> Option<f32> {
        let (mut at, mut length) = (from, 0.0);
        if let Some(graph) = &self.graph {
            let doors = graph.route(graph.stop_at(from), graph.stop_at(to), &self.traveller)?;
            for door in doors.into_iter().filter_map(|door| graph.door(door)) {
                let entry = door.entry_near(at);
                let exit = door.entries[usize::from(door.entries[0] == entry)];
                length += self
                    .over_mesh(at, entry, UNDERFOOT)
                    .unwrap_or(at.distance(entry));
                length += entry.distance(exit);
                at = exit;
            }
        }
        let last = self.over_mesh(at, to, within).or_else(|| {
            let body = cx.part::<dyn Body>()?;
            body.can_reach(Goal::Point(to), to, within)
                .then(|| at.distance(to))
        });
        Some(length + last?)
    }

    fn over_mesh(&self, from: Vec3, to: Vec3, within: f32) -> Option<f32> {
        let mesh = self.mesh.as_ref()?;
        let start = mesh.nearest(from, UNDERFOOT)?;
        let end = mesh.nearest_reachable(start, to, UNDERFOOT)?;
        if (end.position - to).with_y(0.0).length() > within {
            return None;
        }
        let path = mesh.path(start, end)?;
        Some(path.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }
}
