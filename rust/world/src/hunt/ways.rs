//! How far it is through a building, in metres that could be walked in the same time.

use std::hint::select_unpredictable;
use std::ops::Range;

use foldhash::HashMap;
use glam::Vec3;
use smallvec::SmallVec;

use crate::rooms::{Door, Place, RoomGraph, Stop};

/// Metres that could be walked in the time that a shut door takes, beyond walking through it.
const SHUT_DOOR_TOLL: f32 = 3.0;
/// The same for an open one.
const OPEN_DOOR_TOLL: f32 = 1.0;
/// The same for turning back through the door that he has just come by.
const TURNING_TOLL: f32 = 2.5;
/// Metres from a door's entry point within which he has just come by it.
const JUST_THROUGH: f32 = 0.3;

/// A door, in one direction.
#[derive(Clone, Debug)]
struct Entrance {
    start: Vec3,
    end: Stop,
    /// Metres from the one to the other.
    length: f32,
    toll: f32,
    /// The junction that it leads to.
    beyond: usize,
}

/// The entrances that lead out of a place, and those that lead in.
#[derive(Clone, Debug, Default)]
struct Junction {
    exits: Range<usize>,
    entrances: SmallVec<[usize; 4]>,
}

/// The doors that a hunter may pass.
#[derive(Clone, Debug, Default)]
pub(super) struct Ways {
    /// Those that he can get to, the fewest doors away first.
    pub places: Vec<Place>,
    entrances: Vec<Entrance>,
    /// For each of the places.
    junctions: Vec<Junction>,
    junction_indices: HashMap<Place, usize>,
}

/// The entrances to some places.
pub(super) struct Goals(Vec<usize>);

/// The shortest ways from one stop.
pub(super) struct Distances<'a> {
    ways: &'a Ways,
    from: Stop,
    /// To the end of each entrance.
    metres: Vec<f32>,
}

impl Ways {
    /// The doors that he `passes`, from `start` and from every place that they lead to.
    pub fn new(graph: &RoomGraph, start: Place, passes: impl Fn(&Door, Place) -> bool) -> Self {
        let mut ways = Self::default();
        let mut next = ways.add_junction(start);
        while let Some(&near) = ways.places.get(next) {
            let first = ways.entrances.len();
            for door in graph.doors_of(near).filter(|door| passes(door, near)) {
                let (place, index) = (door.other_side(near), ways.entrances.len());
                let beyond = ways.add_junction(place);
                ways.junctions[beyond].entrances.push(index);
                let [start, position] = [near, place].map(|side| door.entry_in(side));
                ways.entrances.push(Entrance {
                    start,
                    end: Stop { place, position },
                    length: start.distance(position),
                    beyond,
                    toll: match door.openness > 0.5 {
                        true => OPEN_DOOR_TOLL,
                        false => SHUT_DOOR_TOLL,
                    },
                });
            }
            ways.junctions[next].exits = first..ways.entrances.len();
            next += 1;
        }
        ways
    }

    fn add_junction(&mut self, place: Place) -> usize {
        *self.junction_indices.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.junctions.push(Junction::default());
            self.junctions.len() - 1
        })
    }

    fn junction(&self, place: Place) -> Option<&Junction> {
        Some(&self.junctions[*self.junction_indices.get(&place)?])
    }

    /// What [`Self::reach_as_far_as`] takes.
    pub fn goals(&self, places: impl Iterator<Item = Place>) -> Goals {
        let junctions = places.filter_map(|place| self.junction(place));
        Goals(Vec::from_iter(
            junctions.flat_map(|one| one.entrances.clone()),
        ))
    }

    pub fn reach(&self, from: Stop) -> Distances<'_> {
        self.search(from, |_| f32::INFINITY)
    }

    /// As [`Self::reach`], but true only for `goals`, so that the far parts of a building cost nothing.
    pub fn reach_as_far_as(&self, from: Stop, goals: &Goals) -> Distances<'_> {
        self.search(from, |metres| {
            let farthest = goals.0.iter().try_fold(0.0, |farthest: f32, &goal| {
                metres[goal].is_finite().then(|| farthest.max(metres[goal]))
            });
            farthest.unwrap_or(f32::INFINITY)
        })
    }

    /// Goes outwards a door at a time, and on again from an entrance to which it has found a shorter way.
    /// Few are, so this is quicker than keeping them in order. `limit` gives the metres beyond which
    /// no way matters, by those found so far.
    fn search(&self, from: Stop, limit: impl Fn(&[f32]) -> f32) -> Distances<'_> {
        let count = self.entrances.len();
        let mut front = Front {
            metres: vec![f32::INFINITY; count],
            is_due: vec![false; count],
            due: vec![0; count + 1],
            count: 0,
        };
        if let Some(junction) = self.junction(from.place) {
            front.go_on(self, junction, from.position, 0.0);
        }
        let mut layer = Vec::new();
        while front.count > 0 {
            layer.clear();
            layer.extend_from_slice(&front.due[..std::mem::take(&mut front.count)]);
            let limit = limit(&front.metres);
            for index in layer.iter().map(|&index| index as usize) {
                let (entrance, walked) = (&self.entrances[index], front.metres[index]);
                front.is_due[index] = false;
                if walked < limit {
                    let junction = &self.junctions[entrance.beyond];
                    front.go_on(self, junction, entrance.end.position, walked);
                }
            }
        }
        Distances {
            ways: self,
            from,
            metres: front.metres,
        }
    }
}

/// How far a search has come.
struct Front {
    /// To the end of each entrance.
    metres: Vec<f32>,
    /// Whether the search has yet to go on from each.
    is_due: Vec<bool>,
    /// The first `count` are those that have become so in this round.
    due: Vec<u32>,
    count: usize,
}

impl Front {
    /// Tries the exits of `junction`, having `walked` so many metres to `here`. It has no branch to mispredict.
    #[inline]
    fn go_on(&mut self, ways: &Ways, junction: &Junction, here: Vec3, walked: f32) {
        for index in junction.exits.clone() {
            let exit = &ways.entrances[index];
            let gap = here.distance(exit.start);
            let toll = select_unpredictable(gap < JUST_THROUGH, TURNING_TOLL, exit.toll);
            let (whole, known) = (walked + gap + exit.length + toll, self.metres[index]);
            let is_shorter = whole < known;
            self.metres[index] = select_unpredictable(is_shorter, whole, known);
            self.due[self.count] = index as u32;
            self.count += usize::from(is_shorter & !self.is_due[index]);
            self.is_due[index] |= is_shorter;
        }
    }
}

impl Distances<'_> {
    /// The metres to `goal` in `place`, or with none, to just inside it. Also where he then stands.
    pub fn way_to(&self, place: Place, goal: Option<Vec3>) -> Option<(f32, Stop)> {
        let inside = (place == self.from.place).then_some((0.0, self.from));
        let junction = self.ways.junction(place);
        let entering = (junction
            .into_iter()
            .flat_map(|junction| &junction.entrances))
        .map(|&entrance| (self.metres[entrance], self.ways.entrances[entrance].end));
        let finish = |(metres, stop): (f32, Stop)| {
            let position = goal.unwrap_or(stop.position);
            (
                metres + stop.position.distance(position),
                Stop { place, position },
            )
        };
        (inside.into_iter().chain(entering).map(finish))
            .filter(|(metres, _)| metres.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::*;
    use crate::rooms::fixtures::grid;

    #[test]
    fn a_search_that_stops_early_leaves_no_shorter_way_to_its_goals() {
        let ((rooms, mut doors), mut random) = (grid(9, 9), Random::new(1));
        for door in &mut doors {
            (door.openness, door.locked) = (random.unit() as f32, random.unit() < 0.2);
        }
        let graph = RoomGraph::new(rooms.clone(), doors);
        let ways = Ways::new(&graph, Some(rooms[40].id), |door, _| !door.locked);
        for room in &rooms {
            let from = graph.stop_at(room.floor.centre());
            let goals = [(); 3].map(|()| ways.places[random.index(ways.places.len())]);
            let whole = ways.reach(from);
            for (entrance, &walked) in ways.entrances.iter().zip(&whole.metres) {
                let is_no_shorter = |exit: usize| {
                    let Entrance { start, length, .. } = ways.entrances[exit];
                    let onward = entrance.end.position.distance(start) + length + SHUT_DOOR_TOLL;
                    whole.metres[exit] <= walked + onward + 1e-3
                };
                assert!(
                    ways.junctions[entrance.beyond]
                        .exits
                        .clone()
                        .all(is_no_shorter)
                );
            }
            let near = ways.reach_as_far_as(from, &ways.goals(goals.into_iter()));
            let [near, whole] = [near, whole].map(|all| goals.map(|goal| all.way_to(goal, None)));
            assert_eq!(near, whole);
        }
    }
}
