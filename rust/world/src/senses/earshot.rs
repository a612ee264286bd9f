//! All the places that one noise gets to, for many ears at once.

use glam::Vec3;

use super::flood::{Arrival, flood};
use super::{Acoustics, Heard, Noise};
use crate::rooms::RoomGraph;

/// A noise that has spread. It is as loud at any ear as [`Hearing::hear`](super::Hearing::hear) has it.
#[derive(Clone, Debug)]
pub struct Earshot {
    /// As it was made.
    pub noise: Noise,
    /// The source's own place comes first. There are none without a building.
    arrivals: Vec<Arrival>,
}

impl Earshot {
    /// Spreads `noise` through the doors as they stand now. With no `graph`, it goes straight.
    pub fn new(acoustics: &Acoustics, graph: Option<&RoomGraph>, noise: Noise) -> Self {
        let spread = |graph: &RoomGraph| {
            let start = graph.stop_at(noise.position);
            flood(graph, start, noise.radius, |door, _| {
                Some(acoustics.loss_at(door))
            })
        };
        let arrivals = graph.map(spread).unwrap_or_default();
        Self { noise, arrivals }
    }

    /// What reaches `ear`, if anything does. It does not tell by which door.
    #[inline]
    pub fn hear(&self, graph: Option<&RoomGraph>, ear: Vec3) -> Option<Heard> {
        let radius = self.noise.radius;
        let straight =
            Some(self.noise.position.distance(ear)).filter(|&metres| metres <= radius)?;
        let cost = match graph.filter(|_| !self.arrivals.is_empty()) {
            Some(graph) => {
                let place = graph.room_at(ear);
                let here = self
                    .arrivals
                    .iter()
                    .filter(|arrival| arrival.place == place);
                here.map(|arrival| arrival.cost_to(ear)).reduce(f32::min)?
            }
            None => straight,
        };
        (radius > 0.0 && cost <= radius).then(|| Heard {
            position: self.noise.position,
            loudness: 1.0 - cost / radius,
            source: self.noise.source,
            doorway: None,
            age: 0.0,
            is_considered: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::*;
    use crate::rooms::DoorId;
    use crate::rooms::fixtures::grid;
    use crate::senses::Hearing;

    #[test]
    fn every_ear_hears_what_it_would_alone() {
        let (rooms, doors) = grid(4, 4);
        let mut graph = RoomGraph::new(rooms, doors);
        for door in [1, 105, 506, 610] {
            graph.set_door_state(DoorId(door), 1.0, false);
        }
        let (hearing, mut random, mut heard) = (Hearing::default(), Random::new(1), 0);
        let mut point =
            || Vec3::from([20.0, 0.0, 20.0].map(|most| random.between(0.0, most) as f32));
        for _ in 0..500 {
            let (position, ear) = (point(), point());
            let noise = Noise {
                source: None,
                position,
                radius: 25.0,
            };
            let shared = Earshot::new(&hearing.acoustics, Some(&graph), noise);
            let [shared, own] = [
                shared.hear(Some(&graph), ear),
                hearing.hear(Some(&graph), &noise, ear),
            ]
            .map(|heard| heard.map_or(-1.0, |heard| heard.loudness));
            assert!((shared - own).abs() < 1e-4, "{shared} {own}");
            heard += usize::from(own >= 0.0);
        }
        assert!((100..400).contains(&heard), "{heard}");
    }
}
