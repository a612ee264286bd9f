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
    junctions: HashMap<Place, Junction>,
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
                ways.junctions.entry(near).or_default().exits.push(index);
                (ways.junctions.entry(place).or_default().entrances).push(index);
                let position = door.entry_in(place);
                ways.entrances.push(Entrance {
                    start: door.entry_in(near),
                    end: Stop { place, position },
                    toll: match door.openness > 0.5 {
                        true => OPEN_DOOR_TOLL,
                        false => SHUT_DOOR_TOLL,
                    },
                });
            }
        }
        ways
    }

    pub fn reach(&self, from: Stop) -> Distances<'_> {
        let mut metres = vec![f32::INFINITY; self.entrances.len()];
        let mut frontier = BinaryHeap::new();
        let mut next = Some((from, 0.0));
        while let Some((here, walked)) = next {
            let junction = self.junctions.get(&here.place);
            for &exit in junction.into_iter().flat_map(|junction| &junction.exits) {
                let Entrance { start, end, toll } = self.entrances[exit];
                let gap = here.position.distance(start);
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
                .map(|Reverse((_, exit))| (self.entrances[exit].end, metres[exit]));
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
        let junction = self.ways.junctions.get(&place);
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
