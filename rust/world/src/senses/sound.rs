//! Sound that travels through doorways, never through walls.
//!
//! A noise loses one decibel with each metre, so a door's loss and a distance can be added up: a
//! noise that carries 25 m in the open carries 15 m through a shut door that takes 10 dB.

use glam::Vec3;

use super::flood::flood;
use crate::rooms::{Door, DoorId, RoomGraph};

/// What doors do to sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Acoustics {
    /// Decibels lost at a wide open door.
    pub open_door_loss: f32,
    /// Decibels lost at a shut door.
    pub closed_door_loss: f32,
}

impl Default for Acoustics {
    fn default() -> Self {
        Self {
            open_door_loss: 1.0,
            closed_door_loss: 10.0,
        }
    }
}

/// The way by which a sound reaches a listener loudest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundPath {
    /// Metres travelled.
    pub distance: f32,
    /// Decibels lost at doors.
    pub loss: f32,
    /// The door of the listener's room that it comes through, if it comes through one.
    pub doorway: Option<DoorId>,
    /// Where it seems to be: as far off as it travelled, in the direction that it comes from.
    pub apparent_position: Vec3,
}

impl SoundPath {
    /// How loud a noise that carries `radius` metres is on arrival: 1 at its source, 0 when it
    /// can just be heard, and `None` when it cannot.
    pub fn loudness(&self, radius: f32) -> Option<f32> {
        let loudness = 1.0 - (self.distance + self.loss) / radius;
        (radius > 0.0 && loudness >= 0.0).then_some(loudness)
    }
}

impl Acoustics {
    /// The loudest way from `source` to `listener`, if any loses at most `limit` decibels to
    /// distance and doors together. With no `graph`, sound goes straight.
    pub fn trace(
        &self,
        graph: Option<&RoomGraph>,
        source: Vec3,
        listener: Vec3,
        limit: f32,
    ) -> Option<SoundPath> {
        let direct = SoundPath {
            distance: source.distance(listener),
            loss: 0.0,
            doorway: None,
            apparent_position: source,
        };
        let direct = (direct.distance <= limit && direct.distance.is_finite()).then_some(direct)?;
        let Some(graph) = graph else {
            return Some(direct);
        };
        let (start, place) = (graph.stop_at(listener), graph.room_at(source));
        if start.place == place {
            return Some(direct);
        }
        let arrival = flood(graph, start, limit, |door, _| Some(self.loss_at(door)))
            .into_iter()
            .filter(|arrival| arrival.place == place && arrival.cost_to(source) <= limit)
            .min_by(|a, b| a.cost_to(source).total_cmp(&b.cost_to(source)))?;
        let distance = arrival.distance + arrival.position.distance(source);
        let door = graph.door(arrival.first_door?)?;
        let opening = door.doorway;
        let towards = opening.centre + Vec3::Y * opening.height / 2.0 - listener;
        Some(SoundPath {
            distance,
            loss: arrival.tolls,
            doorway: (!door.is_open_way()).then_some(door.id),
            apparent_position: listener + towards.normalize_or_zero() * distance,
        })
    }

    pub(super) fn loss_at(&self, door: &Door) -> f32 {
        self.closed_door_loss + (self.open_door_loss - self.closed_door_loss) * door.openness
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::rooms::fixtures::grid;

    fn building(columns: u64, rows: u64, open: &[u64]) -> RoomGraph {
        let (rooms, doors) = grid(columns, rows);
        let mut graph = RoomGraph::new(rooms, doors);
        for &door in open {
            graph.set_door_state(DoorId(door), 1.0, false);
        }
        graph
    }

    fn heard_at_origin(graph: &RoomGraph, source: Vec3, limit: f32) -> Option<SoundPath> {
        Acoustics::default().trace(Some(graph), source, Vec3::ZERO, limit)
    }

    #[test]
    fn a_shut_door_takes_more_than_an_open_one() {
        let path = heard_at_origin(&building(3, 1, &[1]), Vec3::X * 12.0, 25.0).unwrap();
        assert_eq!(
            (path.distance, path.loss, path.doorway),
            (12.0, 11.0, Some(DoorId(1)))
        );
        assert!((path.loudness(25.0).unwrap() - 0.08).abs() < 1e-5);
        assert_eq!(path.loudness(20.0), None);
        assert_eq!(
            heard_at_origin(&building(3, 1, &[]), Vec3::X * 12.0, 25.0),
            None
        );
    }

    #[test]
    fn sound_comes_by_the_open_way_and_seems_to_come_from_there() {
        let source = vec3(6.0, 0.0, 6.0);
        let path = heard_at_origin(&building(2, 2, &[2, 203]), source, 25.0).unwrap();
        assert_eq!((path.doorway, path.loss), (Some(DoorId(2)), 2.0));
        assert!(path.apparent_position.x == 0.0 && path.apparent_position.z > 9.0);
    }

    #[test]
    fn nothing_passes_a_wall() {
        let graph = RoomGraph::new(grid(2, 1).0, Vec::new());
        assert_eq!(heard_at_origin(&graph, Vec3::X * 4.0, f32::INFINITY), None);
        assert_eq!(
            heard_at_origin(&graph, Vec3::X * 2.0, 5.0).unwrap().doorway,
            None
        );
    }

    #[test]
    fn with_no_rooms_sound_goes_straight() {
        let trace = |x| Acoustics::default().trace(None, Vec3::X * x, Vec3::ZERO, 25.0);
        assert_eq!(trace(5.0).unwrap().loudness(25.0), Some(0.8));
        assert_eq!((trace(26.0), trace(f32::NAN)), (None, None));
    }
}
