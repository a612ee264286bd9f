//! Keeping a hunter's spots and beliefs through a change to part of the building.

use std::ops::Range;

use glam::Vec3;

use super::beliefs::{Chance, name_of};
use super::spots::marked_in;
use super::{Beliefs, SearchSpot, Spots};
use crate::navmesh::NavMesh;
use crate::rooms::{Change, Place, RoomGraph};

impl Beliefs {
    /// Makes the spots anew only where there were `changes`. `markers` and `spacing` are as for [`Spots::new`].
    pub fn renew<'a>(
        &mut self,
        graph: &RoomGraph,
        changes: impl Iterator<Item = &'a Change>,
        (markers, spacing): (&[Vec3], f32),
        mesh: Option<&NavMesh>,
    ) {
        let (mut rooms, mut extents, mut has_changed) = (Vec::new(), Vec::new(), false);
        for change in changes {
            for &id in &change.rooms {
                if !rooms.contains(&id) {
                    rooms.push(id);
                    let mut spots = Spots::none(graph);
                    if let Some(room) = graph.room(id) {
                        let marked = marked_in(graph, Some(id), room.floor.extent(), markers);
                        spots.add_room(graph, room, &marked, spacing);
                    }
                    has_changed |= self.replace(Some(id), spots.all());
                }
            }
            if !extents.contains(&change.extent) {
                extents.push(change.extent);
                let spots = self
                    .spots
                    .outside_after(graph, change.extent, markers, spacing, mesh);
                has_changed |= self.replace(None, spots.all());
            }
        }
        if has_changed {
            self.on_every_trail(Self::normalise);
        }
    }

    /// Gives `place` these spots, unless it has them. Each new one shares the chance of the nearest old one.
    fn replace(&mut self, place: Place, new: &[SearchSpot]) -> bool {
        let old = self.spots.all()[self.spots.indices_in(place)].to_vec();
        let name = |spot: &SearchSpot| (name_of(spot.origin), spot.marked);
        if old.iter().map(name).eq(new.iter().map(name)) {
            self.spots.unsettle(place);
            return false;
        }
        let sources: Vec<Source> = new.iter().map(|spot| Source::of(spot, &old)).collect();
        self.choice = None;
        let range = self.spots.replace(place, new);
        let areas = self.spots.areas.len() as f32;
        self.on_every_trail(|beliefs| {
            let chances = &beliefs.chances[range.clone()];
            let chance = |(spot, source): (&SearchSpot, &Source)| {
                let Some(index) = source.nearest else {
                    return Chance::hiding(spot.share / areas);
                };
                let heirs = sources
                    .iter()
                    .filter(|other| other.nearest == source.nearest);
                let mut chance = chances[index];
                chance.scale(1.0 / heirs.count() as f32);
                chance
            };
            let chances: Vec<_> = new.iter().zip(&sources).map(chance).collect();
            beliefs.chances.splice(range.clone(), chances);
        });
        carry(&mut self.searched, &range, &sources);
        if let Some(notes) = &mut self.notes {
            carry(&mut notes.spots, &range, &sources);
        }
        self.goal = self.goal.and_then(|mut goal| {
            if range.contains(&goal.spot) {
                let is_it = |source: &Source| source.same() == Some(goal.spot - range.start);
                goal.spot = range.start + sources.iter().position(is_it)?;
            } else if goal.spot >= range.end {
                goal.spot = goal.spot - range.len() + new.len();
            }
            Some(goal)
        });
        true
    }
}

/// What a new spot comes from, among the old ones of its place.
struct Source {
    /// `None` if it starts as one that nothing is known of.
    nearest: Option<usize>,
    is_same: bool,
}

impl Source {
    fn of(spot: &SearchSpot, old: &[SearchSpot]) -> Self {
        let gap = |&index: &usize| old[index].origin.distance_squared(spot.origin);
        let nearest = (0..old.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let is_same =
            nearest.is_some_and(|index| name_of(old[index].origin) == name_of(spot.origin));
        let inherits = is_same || !spot.marked && spot.place.is_some();
        Self {
            nearest: nearest.filter(|_| inherits),
            is_same,
        }
    }

    fn same(&self) -> Option<usize> {
        self.nearest.filter(|_| self.is_same)
    }
}

/// Keeps what is known of each spot that stays.
fn carry<T: Copy + Default>(all: &mut Vec<T>, range: &Range<usize>, sources: &[Source]) {
    let kept = |source: &Source| {
        source
            .same()
            .map_or_else(T::default, |index| all[range.start + index])
    };
    let new: Vec<T> = sources.iter().map(kept).collect();
    all.splice(range.clone(), new);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::fixtures::grid;
    use crate::rooms::{RoomId, Traveller};

    #[test]
    fn a_room_that_goes_and_comes_back_leaves_the_rest_of_a_search_as_it_was() {
        let (rooms, doors) = grid(6, 6);
        let mut graph = RoomGraph::new(rooms.clone(), doors);
        let markers = [rooms[7].floor.centre() + Vec3::X];
        let mut beliefs = Beliefs::new(Spots::new(&graph, &markers, 1.2));
        let [from, far] = [0, 35].map(|room| graph.stop_at(rooms[room].floor.centre()));
        beliefs.suspect_of(1, from, 0.5);
        beliefs.suspect_of(2, far, 0.99);
        let goal = beliefs.choose(&graph, far, &Traveller::ANYONE).unwrap();
        for is_back in [false, true] {
            let before = graph.revision();
            let changed = match is_back {
                false => graph.remove_room(RoomId(7)),
                true => graph.put_room(rooms[7].clone()),
            };
            graph.resurvey(changed.unwrap(), None, &[], true).unwrap();
            beliefs.renew(
                &graph,
                graph.changes_since(before).unwrap(),
                (&markers, 1.2),
                None,
            );
            let names = |spots: &Spots| {
                let name =
                    |spot: &SearchSpot| (spot.place, name_of(spot.origin).to_array(), spot.marked);
                std::collections::BTreeSet::from_iter(spots.all().iter().map(name))
            };
            assert_eq!(
                names(&beliefs.spots),
                names(&Spots::new(&graph, &markers, 1.2))
            );
            assert_eq!(beliefs.chance_in(Some(RoomId(7))) > 0.01, is_back);
            assert!(beliefs.chance_in(far.place) > 0.9);
            assert!((beliefs.places().map(|place| place.1).sum::<f32>() - 1.0).abs() < 1e-3);
            assert_eq!(beliefs.goal(), Some(goal));
        }
        beliefs.forget(2);
        assert!(beliefs.chance_in(from.place) > 0.45);
    }
}
