//! Making a level's spots a few rooms at a time, once for all of its hunters.

use foldhash::HashMap;
use glam::Vec3;

use super::Spots;
use super::spots::{FOOTING, by_place, open_ground};
use crate::navmesh::{MeshPoint, NavMesh};
use crate::rooms::{Floor, Place, RoomGraph};

/// The spots of one graph and navmesh, as far as they have been made.
#[derive(Debug)]
pub struct SpotPlanner {
    marked: HashMap<Place, Vec<Vec3>>,
    spacing: f32,
    indoors: Spots,
    rooms_done: usize,
    /// All of them, for a hunter who stood there, if outside.
    whole: Option<(Option<MeshPoint>, Spots)>,
}

impl SpotPlanner {
    /// It adds to `markers` until no floor is much more than `spacing` metres from a spot.
    pub fn new(graph: &RoomGraph, markers: &[Vec3], spacing: f32) -> Self {
        Self {
            marked: by_place(graph, markers),
            spacing,
            indoors: Spots::none(graph),
            rooms_done: 0,
            whole: None,
        }
    }

    /// Whether every room of `graph` is covered.
    pub fn has_covered(&self, graph: &RoomGraph) -> bool {
        self.rooms_done >= graph.rooms().len()
    }

    /// Covers so many more rooms.
    pub fn advance(&mut self, graph: &RoomGraph, rooms: usize) {
        self.indoors.follow(graph);
        for room in graph.rooms().iter().skip(self.rooms_done).take(rooms) {
            let marked = self.marked.remove(&Some(room.id)).unwrap_or_default();
            self.indoors.add_room(graph, room, &marked, self.spacing);
            self.rooms_done += 1;
        }
    }

    /// Those of every room, and of the open ground of `mesh` that can be walked to from an outer door,
    /// or from a hunter who stands `at` a point outside.
    pub fn finish(&mut self, graph: &RoomGraph, mesh: Option<&NavMesh>, at: Vec3) -> Spots {
        self.advance(graph, usize::MAX);
        let outside = mesh.filter(|_| graph.room_at(at).is_none());
        let stand = outside.and_then(|mesh| mesh.nearest(at, FOOTING));
        let is_same_ground = |then: Option<MeshPoint>| match (mesh, then, stand) {
            (Some(mesh), Some(then), Some(now)) => {
                mesh.nearest_reachable(then, now.position, 0.01).is_some()
            }
            _ => then == stand,
        };
        self.whole.take_if(|whole| !is_same_ground(whole.0));
        let (_, spots) = self.whole.get_or_insert_with(|| {
            let grounds = mesh.map_or_else(Floor::default, |mesh| open_ground(graph, mesh, stand));
            let (mut spots, marked) = (self.indoors.copied(), self.marked.get(&None));
            spots.add_outside(
                graph,
                marked.map_or(&[], Vec::as_slice),
                self.spacing,
                &grounds,
            );
            (stand, spots)
        });
        spots.follow(graph);
        spots.copied()
    }
}
