//! Surveying again only the surroundings of a change.

use std::sync::Arc;

use glam::Vec3;

use super::{Doorsteps, Link, Survey, Zones};
use crate::navmesh::{NavMesh, Soup};
use crate::rooms::{Door, DoorId, Extent, Floor, Place, Room, RoomGraph, RoomId, Triangle};

/// Metres from a change within which a room is fitted again.
const TOUCHED: f32 = 1.0;
/// Metres round those rooms that are surveyed with them, so that their borders are seen from both sides.
const SURROUNDINGS: f32 = 4.0;
/// Metres from those rooms beyond which what is found may be cut short.
const TRUSTED: f32 = 3.0;

impl RoomGraph {
    /// Fits the rooms and doors round `changed` to the navmesh again, and gives those doors' doorsteps.
    ///
    /// It changes nothing, and gives `None`, if only a [`Survey`] of the whole can tell: most of the
    /// building is touched, or unmarked ground leads far off, or the level `has_terrain` and may need trails there.
    pub fn resurvey(
        &mut self,
        changed: Extent,
        mesh: Option<&NavMesh>,
        links: &[Link],
        has_terrain: bool,
    ) -> Option<Vec<(DoorId, Doorsteps)>> {
        let touched = self.rooms_in(changed.grown(TOUCHED));
        let inner =
            (touched.iter().filter_map(|room| room.floor.extent())).fold(changed, Extent::with);
        let (window, touched) = (
            inner.grown(SURROUNDINGS),
            Vec::from_iter(touched.iter().map(|room| room.id)),
        );
        let has_trail = self
            .trails
            .points
            .iter()
            .any(|&point| inner.contains(point));
        if touched.len() * 2 > self.rooms.len() || has_trail {
            return None;
        }
        let faces = mesh.map_or_else(Vec::new, |mesh| mesh.corners_in(window.least, window.most));
        let seen =
            Extent::round(faces.iter().flatten().copied()).map_or(window, |own| own.with(window));
        let marked = self.marked_in(seen.grown(TOUCHED));
        let mut survey = Survey::default();
        if let Some(mesh) = excerpt(&faces) {
            let zones;
            (survey, zones) = Survey::walked(&marked, &mesh, links, None);
            let is_cut_off = |room: &RoomId| {
                zones
                    .as_ref()
                    .is_some_and(|zones| lacks_way(*room, &marked, &survey, zones))
            };
            if has_terrain && touched.iter().any(is_cut_off) {
                return None;
            }
        }
        let leads_off = |(place, ground): &(Place, Triangle)| {
            place.is_some_and(|room| touched.contains(&room))
                && !inner.grown(TRUSTED).contains(middle(ground))
        };
        if survey.ground.iter().any(leads_off) {
            return None;
        }
        self.take_ground(&survey, &touched, inner);
        self.take_ways(&survey, &touched);
        self.relink_doors(inner);
        survey
            .doorsteps
            .retain(|door| inner.grown(TOUCHED).contains(door.1.centre));
        for (id, _, doorsteps) in &survey.doorsteps {
            self.doors[self.door_indices[id]].entries = doorsteps.entries;
        }
        self.note(inner, touched);
        Some(
            survey
                .doorsteps
                .iter()
                .map(|door| (door.0, door.2))
                .collect(),
        )
    }

    fn marked_in(&self, window: Extent) -> Self {
        let room = |room: &Room| Room {
            floor: room.floor.marked().into(),
            ..*room
        };
        let door = |index: usize| Door::new(self.doors[index].id, self.doors[index].doorway);
        Self::new(
            self.rooms_in(window).into_iter().map(room).collect(),
            self.doors_in(window).into_iter().map(door).collect(),
        )
    }

    fn take_ground(&mut self, survey: &Survey, rooms: &[RoomId], inner: Extent) {
        let found = |place: Place| {
            (survey.ground.iter())
                .filter(move |ground| ground.0 == place)
                .map(|ground| ground.1)
        };
        for &room in rooms {
            let index = self.room_indices[&room];
            let mut floor = self.rooms[index].floor.marked();
            found(Some(room)).for_each(|ground| floor.add_found(ground));
            self.set_floor(index, floor.into());
        }
        let is_inner = |ground: &Triangle| inner.contains(middle(ground));
        if self
            .outside
            .triangles()
            .chain(found(None))
            .any(|ground| is_inner(&ground))
        {
            let mut outside = Floor::default();
            let kept = self.outside.triangles().filter(|ground| !is_inner(ground));
            (kept.chain(found(None).filter(is_inner))).for_each(|ground| outside.add_found(ground));
            self.set_outside(outside);
        }
    }

    fn take_ways(&mut self, survey: &Survey, rooms: &[RoomId]) {
        rooms.iter().for_each(|&room| self.remove_ways(room));
        for way in &survey.ways {
            if rooms.iter().any(|&room| way.touches(Some(room))) {
                let id = DoorId::of_open_way(self.ways_made);
                self.ways_made += 1;
                self.push_door(Door { id, ..way.clone() });
            }
        }
    }
}

fn middle(ground: &Triangle) -> Vec3 {
    ground.iter().sum::<Vec3>() / 3.0
}

fn excerpt(faces: &[Triangle]) -> Option<Arc<NavMesh>> {
    let mut soup = Soup::default();
    faces.iter().for_each(|corners| soup.add(0, corners));
    soup.build(0.0).map(Arc::new)
}

/// Whether `room` is on the navmesh, but that leaves its doors apart or joins it to no neighbour.
fn lacks_way(room: RoomId, marked: &RoomGraph, survey: &Survey, zones: &Zones) -> bool {
    let place = Some(room);
    if !(zones.cells.all.iter()).any(|cell| cell.marking.place == place) {
        return false;
    }
    let doors = marked.doors().iter().zip(&survey.doorsteps);
    let mut grounds = doors
        .filter(|(door, _)| door.touches(place))
        .map(|(door, steps)| {
            let entry = steps.2.entries[usize::from(door.front != place)];
            zones.spot_over(entry).map(|spot| zones.at(spot))
        });
    match grounds.next() {
        Some(first) => first.is_none() || grounds.any(|other| other != first),
        None => marked.rooms().len() > 1 && !survey.ways.iter().any(|way| way.touches(place)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use glam::{Vec2, vec3};
    use prowl_random::Random;

    use super::*;
    use crate::navmesh::fixtures::rectangle;
    use crate::rooms::fixtures::grid;
    use crate::rooms::{Terrain, Traveller};

    struct Nothing;

    impl Terrain for Nothing {
        fn stand(&mut self, _: Vec3, _: f32) -> Option<Vec3> {
            None
        }
    }

    /// The floor of each room, and a strip through each doorway.
    fn mesh_under(rooms: &[Room], doors: &[Door]) -> Arc<NavMesh> {
        let mut soup = Soup::default();
        let mut add = |centre: Vec3, half: Vec2| {
            let (least, most) = (
                Vec2::new(centre.x, centre.z) - half,
                Vec2::new(centre.x, centre.z) + half,
            );
            soup.add(0, &rectangle(least.into(), most.into(), 0.0));
        };
        rooms
            .iter()
            .for_each(|room| add(room.floor.centre(), Vec2::splat(2.5)));
        doors
            .iter()
            .for_each(|door| add(door.doorway.centre, Vec2::splat(0.5)));
        soup.build(0.0).unwrap().into()
    }

    fn whole(rooms: Vec<Room>, doors: Vec<Door>, mesh: &Arc<NavMesh>) -> RoomGraph {
        let marked = RoomGraph::new(rooms, doors);
        marked.fitted(&Survey::of(&marked, mesh, &[], &mut Nothing))
    }

    /// What each room and the outside lead to, and by which placed door.
    fn exits(graph: &RoomGraph) -> BTreeSet<(Place, Place, Option<DoorId>)> {
        let places = graph.rooms().iter().map(|room| Some(room.id)).chain([None]);
        let exits = places.flat_map(|place| {
            graph.doors_of(place).map(move |door| {
                assert_eq!(graph.door(door.id), Some(door));
                (
                    place,
                    door.other_side(place),
                    (!door.is_open_way()).then_some(door.id),
                )
            })
        });
        exits.collect()
    }

    #[test]
    fn a_building_that_is_changed_piece_by_piece_is_as_if_it_were_linked_anew() {
        let (rooms, doors) = grid(7, 7);
        let mesh = mesh_under(&rooms, &doors);
        let (mut graph, mut random) = (whole(rooms.clone(), doors.clone(), &mesh), Random::new(3));
        let mut local = 0;
        for _ in 0..60 {
            let (room, door) = (
                &rooms[random.index(rooms.len())],
                &doors[random.index(doors.len())],
            );
            let changed = match (random.index(2), graph.room(room.id), graph.door(door.id)) {
                (0, Some(_), _) => graph.remove_room(room.id),
                (0, None, _) => graph.put_room(room.clone()),
                (_, _, Some(_)) => graph.remove_door(door.id),
                _ => graph.put_door(door.clone()),
            };
            let (mut marked_rooms, mut marked_doors) = (rooms.clone(), doors.clone());
            marked_rooms.retain(|room| graph.room(room.id).is_some());
            marked_doors.retain(|door| graph.door(door.id).is_some());
            let anew = whole(marked_rooms, marked_doors, &mesh);
            if graph
                .resurvey(changed.unwrap(), Some(&mesh), &[], true)
                .is_none()
            {
                graph = anew;
                continue;
            }
            local += 1;
            assert_eq!(&exits(&graph) ^ &exits(&anew), BTreeSet::new());
            for centre in rooms.iter().map(|room| room.floor.centre()) {
                assert_eq!(graph.room_at(centre), anew.room_at(centre));
            }
        }
        assert!(local > 40, "{local}");
    }

    #[test]
    fn a_building_may_grow_far_beyond_where_it_began() {
        let (rooms, doors) = grid(40, 2);
        let mut graph = RoomGraph::new(rooms[..1].to_vec(), Vec::new());
        rooms
            .iter()
            .for_each(|room| _ = graph.put_room(room.clone()));
        doors
            .iter()
            .for_each(|door| _ = graph.put_door(door.clone()));
        assert_eq!(graph.put_room(rooms[5].clone()), None);
        let [from, to] = [0.0, 234.0].map(|x| graph.stop_at(vec3(x, 0.0, 0.0)));
        assert_eq!(graph.route(from, to, &Traveller::ANYONE).unwrap().len(), 39);
        assert_eq!(exits(&graph), exits(&RoomGraph::new(rooms, doors)));
    }
}
