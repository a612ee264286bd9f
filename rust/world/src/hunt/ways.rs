//! How far it is through a building, in metres that could be walked in the same time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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
struct Entrance {
    start: Vec3,
    end: Stop,
    toll: f32,
    /// The junction that it leads to.
    beyond: usize,
}

/// The entrances that lead out of a place, and those that lead in.
#[derive(Default)]
struct Junction {
    exits: SmallVec<[usize; 4]>,
    entrances: SmallVec<[usize; 4]>,
}

/// The doors that a hunter may pass.
#[derive(Default)]
pub(super) struct Ways {
    entrances: Vec<Entrance>,
    junctions: Vec<Junction>,
    junction_indices: HashMap<Place, usize>,
}

/// The entrances to some places.
pub(super) struct Goals {
    is_wanted: Vec<bool>,
    count: usize,
}

/// The shortest ways from one stop.
pub(super) struct Distances<'a> {
    ways: &'a Ways,
    from: Stop,
    /// To the end of each entrance.
    metres: Vec<f32>,
}

impl Ways {
    /// Those doors of `places` that he `passes` from there.
    pub fn new(graph: &RoomGraph, places: &[Place], passes: impl Fn(&Door, Place) -> bool) -> Self {
        let mut ways = Self::default();
        for &near in places {
            for door in graph.doors_of(near).filter(|door| passes(door, near)) {
                let (place, index) = (door.other_side(near), ways.entrances.len());
                let [before, beyond] = [near, place].map(|place| ways.add_junction(place));
                ways.junctions[before].exits.push(index);
                ways.junctions[beyond].entrances.push(index);
                let position = door.entry_in(place);
                ways.entrances.push(Entrance {
                    start: door.entry_in(near),
                    end: Stop { place, position },
                    beyond,
                    toll: match door.openness > 0.5 {
                        true => OPEN_DOOR_TOLL,
                        false => SHUT_DOOR_TOLL,
                    },
                });
            }
        }
        ways
    }

    fn add_junction(&mut self, place: Place) -> usize {
        *self.junction_indices.entry(place).or_insert_with(|| {
            self.junctions.push(Junction::default());
            self.junctions.len() - 1
        })
    }

    fn junction(&self, place: Place) -> Option<&Junction> {
        Some(&self.junctions[*self.junction_indices.get(&place)?])
    }

    /// What [`Self::reach_as_far_as`] takes.
    pub fn goals(&self, places: impl Iterator<Item = Place>) -> Goals {
        let mut is_wanted = vec![false; self.entrances.len()];
        for junction in places.filter_map(|place| self.junction(place)) {
            (junction.entrances.iter()).for_each(|&entrance| is_wanted[entrance] = true);
        }
        let count = is_wanted.iter().filter(|&&is_wanted| is_wanted).count();
        Goals { is_wanted, count }
    }

    pub fn reach(&self, from: Stop) -> Distances<'_> {
        self.search(from, |_| false)
    }

    /// As [`Self::reach`], but true only for `goals`, so that the far parts of a building cost nothing.
    pub fn reach_as_far_as(&self, from: Stop, goals: &Goals) -> Distances<'_> {
        let mut left = goals.count;
        self.search(from, |entrance| {
            left -= usize::from(goals.is_wanted[entrance]);
            left == 0
        })
    }

    /// `is_enough` hears once of each entrance whose distance is known.
    fn search(&self, from: Stop, mut is_enough: impl FnMut(usize) -> bool) -> Distances<'_> {
        let mut metres = vec![f32::INFINITY; self.entrances.len()];
        let mut frontier = BinaryHeap::new();
        let mut next = Some((from.position, self.junction(from.place), 0.0));
        while let Some((here, junction, walked)) = next {
            for &exit in junction.into_iter().flat_map(|junction| &junction.exits) {
                let Entrance {
                    start, end, toll, ..
                } = self.entrances[exit];
                let gap = here.distance(start);
                let toll = if gap < JUST_THROUGH {
                    TURNING_TOLL
                } else {
                    toll
                };
                let whole: f32 = walked + gap + start.distance(end.position) + toll;
                if whole < metres[exit] {
                    metres[exit] = whole;
                    // The bits of floats that are not negative sort as the floats do.
                    frontier.push(Reverse((whole.to_bits(), exit)));
                }
            }
            next = std::iter::from_fn(|| frontier.pop())
                .find(|&Reverse((bits, exit))| bits == metres[exit].to_bits())
                .filter(|&Reverse((_, exit))| !is_enough(exit))
                .map(|Reverse((_, exit))| {
                    let Entrance { end, beyond, .. } = self.entrances[exit];
                    (end.position, Some(&self.junctions[beyond]), metres[exit])
                });
        }
        Distances {
            ways: self,
            from,
            metres,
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
