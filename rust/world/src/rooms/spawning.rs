//! Where a newcomer may be put down.

use glam::Vec3;
use prowl_random::Random;

use super::{Place, RoomGraph, Traveller};
use crate::bulk::Bulk;
use crate::navmesh::{MeshPoint, NavMesh};

/// Points that are tried before the circle is widened.
const TRIES: usize = 24;
/// Metres that are left between two bodies.
const ELBOW_ROOM: f32 = 0.05;

/// Finds free ground round a point, which could be walked to from there.
pub struct Spawner<'a> {
    mesh: &'a NavMesh,
    centre: MeshPoint,
    /// The building, and the places in it that are allowed.
    rooms: Option<(&'a RoomGraph, Vec<Place>)>,
}

impl<'a> Spawner<'a> {
    /// Leaves out safe rooms, and those that `traveller` could not get to from `centre`.
    pub fn new(
        mesh: &'a NavMesh,
        centre: MeshPoint,
        building: Option<(&'a RoomGraph, &Traveller)>,
    ) -> Self {
        let rooms = building.map(|(graph, traveller)| {
            let mut places = graph.reachable(graph.room_at(centre.position), traveller);
            places.retain(|&place| !graph.is_safe(place));
            (graph, places)
        });
        Self {
            mesh,
            centre,
            rooms,
        }
    }

    /// Where a body of that `size` would be in none of `others`: within `radius` metres if there is
    /// room, and otherwise a little farther. `None` if the ground is full.
    pub fn find(
        &self,
        size: Bulk,
        others: &[Bulk],
        radius: f32,
        random: &mut Random,
    ) -> Option<Vec3> {
        let (least, most) = self.mesh.bounds();
        let widest = least.distance(most);
        let radii = std::iter::successors(Some(radius), |&radius| {
            (radius < widest * 4.0).then_some(radius * 1.25 + 0.5)
        });
        radii
            .flat_map(|radius| std::iter::repeat_n(radius, TRIES))
            .map(|radius| self.mesh.scatter(self.centre, radius, random).position)
            .find(|&feet| {
                let body = Bulk { feet, ..size };
                let is_apart =
                    |other| body.level_gap(other) >= ELBOW_ROOM || body.upright_gap(other) > 0.0;
                self.allows(feet) && others.iter().all(is_apart)
            })
    }

    fn allows(&self, feet: Vec3) -> bool {
        self.rooms.as_ref().is_none_or(|(graph, places)| {
            graph.door_around(feet).is_none() && places.contains(&graph.room_at(feet))
        })
    }
}
