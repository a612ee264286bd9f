//! Pacing: sends a hunter away after sustained pressure, and gives it a hint after a long quiet.

use prowl_random::Random;
use serde::{Deserialize, Serialize};

use crate::rooms::{Place, RoomGraph, RoomId};

/// The rhythm of a hunt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pacing {
    /// Metres within which the hunter's presence is felt.
    pub near_distance: f32,
    /// Seconds of full pressure that fill the menace gauge.
    pub pressure_time: f32,
    /// Seconds without pressure that empty a full gauge.
    pub relief_time: f32,
    /// Seconds for which the hunter stays away.
    pub retreat_time: f32,
    /// Seconds without pressure after which it gets a hint. 0 gives none.
    pub hint_time: f32,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            near_distance: 15.0,
            pressure_time: 45.0,
            relief_time: 60.0,
            retreat_time: 30.0,
            hint_time: 45.0,
        }
    }
}

/// How hard the hunter is pressing its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pressure {
    /// Metres between them, by way of the doors.
    pub distance: f32,
    /// Whether the hunter sees the target.
    pub seen: bool,
}

/// What the director wants done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Send the hunter away.
    Retreat,
    /// Let it hunt again.
    Return,
    /// Tell it roughly where the target is.
    Hint,
}

/// The state of the pacing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Director {
    menace: f32,
    quiet_for: f32,
    retreat_left: Option<f32>,
    hints_given: u64,
}

impl Director {
    /// Lets `seconds` pass under `pressure`.
    pub fn advance(&mut self, pacing: &Pacing, pressure: Pressure, seconds: f32) -> Option<Cue> {
        if let Some(left) = self.retreat_left {
            self.retreat_left = Some(left - seconds).filter(|&left| left > 0.0);
            self.menace = (self.menace * self.retreat_left.unwrap_or(0.0) / left).max(0.0);
            return self.retreat_left.is_none().then_some(Cue::Return);
        }
        let weight = if pressure.seen {
            1.0
        } else {
            1.0 - pressure.distance / pacing.near_distance
        };
        if weight > 0.0 {
            self.quiet_for = 0.0;
            self.menace =
                (self.menace + weight * seconds / pacing.pressure_time.max(1e-3)).min(1.0);
            self.retreat_left = (self.menace >= 1.0).then_some(pacing.retreat_time);
            return self.retreat_left.map(|_| Cue::Retreat);
        }
        self.menace = (self.menace - seconds / pacing.relief_time.max(1e-3)).max(0.0);
        self.quiet_for += seconds;
        let due = pacing.hint_time > 0.0 && self.quiet_for >= pacing.hint_time;
        due.then(|| {
            self.quiet_for = 0.0;
            self.hints_given += 1;
            Cue::Hint
        })
    }

    /// The room that the latest hint names for a target in `place`: that one, or a neighbour.
    pub fn hint(&self, graph: &RoomGraph, place: Place, seed: u64) -> Option<RoomId> {
        let near = graph.neighbours(place).into_iter().chain([place]).flatten();
        let rooms: Vec<RoomId> = near
            .filter(|&id| graph.room(id).is_some_and(|room| !room.safe))
            .collect();
        let mut random = Random::new(seed).fork(self.hints_given);
        (!rooms.is_empty()).then(|| rooms[random.index(rooms.len())])
    }

    /// The gauge, from 0 to 1.
    pub fn menace(&self) -> f32 {
        self.menace
    }

    /// Whether the hunter has been sent away.
    pub fn is_retreating(&self) -> bool {
        self.retreat_left.is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::rooms::fixtures::grid;

    const FAR: Pressure = Pressure {
        distance: f32::INFINITY,
        seen: false,
    };

    fn next_cue(director: &mut Director, pressure: Pressure) -> (u32, Cue) {
        let cue_at = |second| Some((second, director.advance(&Pacing::default(), pressure, 1.0)?));
        (1..1000).find_map(cue_at).unwrap()
    }

    #[test]
    fn sustained_sight_sends_him_away_for_a_while() {
        let (mut director, seen) = (Director::default(), Pressure { seen: true, ..FAR });
        assert!(matches!(
            next_cue(&mut director, seen),
            (45..=46, Cue::Retreat)
        ));
        assert_eq!(next_cue(&mut director, seen), (30, Cue::Return));
        assert_eq!(director.menace(), 0.0);
    }

    #[test]
    fn mere_nearness_presses_more_slowly() {
        let near = Pressure {
            distance: 7.5,
            seen: false,
        };
        assert!(matches!(
            next_cue(&mut Director::default(), near),
            (90..=91, Cue::Retreat)
        ));
    }

    #[test]
    fn quiet_drains_the_gauge_and_brings_hints_that_are_vague_and_never_safe() {
        let (mut rooms, doors) = grid(3, 3);
        rooms[1].safe = true;
        let graph = RoomGraph::new(rooms, doors);
        let mut director = Director::default();
        director.advance(&Pacing::default(), Pressure { seen: true, ..FAR }, 20.0);
        let mut named = BTreeSet::new();
        for _ in 0..40 {
            assert_eq!(next_cue(&mut director, FAR), (45, Cue::Hint));
            named.insert(director.hint(&graph, Some(RoomId(4)), 1).unwrap().0);
        }
        assert_eq!(
            (director.menace(), named),
            (0.0, BTreeSet::from([3, 4, 5, 7]))
        );
    }
}
