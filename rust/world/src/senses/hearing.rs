//! Hearing: which noises reach an ear, and which of them it remembers.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Acoustics;
use crate::rooms::RoomGraph;

/// A noise, as it is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    /// The id of whoever made it.
    pub source: Option<u64>,
    /// In world space.
    pub position: Vec3,
    /// Metres that it carries in the open.
    pub radius: f32,
}

/// A noise that was heard and is still remembered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    /// Where it was made.
    pub position: Vec3,
    /// From 0, just audible, to 1.
    pub loudness: f32,
    /// The id of whoever made it.
    #[serde(skip)]
    pub source: Option<u64>,
    /// The id of the door that it came in by.
    #[serde(skip)]
    pub doorway: Option<u64>,
    /// Seconds since it was made.
    pub age: f32,
    /// Whether the hunter's beliefs have taken it in.
    pub is_considered: bool,
}

/// What a pair of ears is capable of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hearing {
    /// Scales how far every noise carries.
    pub sensitivity: f32,
    /// Seconds for which a noise is remembered.
    pub memory: f32,
    /// What doors take from a noise.
    pub acoustics: Acoustics,
}

impl Default for Hearing {
    fn default() -> Self {
        Self {
            sensitivity: 1.0,
            memory: 1.0,
            acoustics: Acoustics::default(),
        }
    }
}

impl Hearing {
    /// What reaches `ear` of `noise`, if anything does. With no `graph`, sound goes straight.
    pub fn hear(&self, graph: Option<&RoomGraph>, noise: &Noise, ear: Vec3) -> Option<Heard> {
        let radius = noise.radius * self.sensitivity;
        let path = self.acoustics.trace(graph, noise.position, ear, radius)?;
        Some(Heard {
            position: noise.position,
            loudness: path.loudness(radius)?,
            source: noise.source,
            doorway: path.doorway.map(|door| door.0),
            age: 0.0,
            is_considered: false,
        })
    }

    /// Whether `old`, which has been fading, was still louder than `new` when that was made.
    pub fn drowns(&self, old: &Heard, new: &Heard) -> bool {
        new.loudness < old.loudness * (1.0 - (old.age - new.age) / self.memory)
    }

    /// How loud a remembered noise still is.
    pub fn faded(&self, heard: &Heard) -> f32 {
        heard.loudness * (1.0 - heard.age / self.memory.max(1e-3))
    }

    /// Whether a noise is remembered `age` seconds on. Each lasts at least a frame of `delta` seconds.
    pub fn remembers(&self, age: f32, delta: f32) -> bool {
        age <= self.memory.max(delta)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard_from(hearing: &Hearing, metres: f32) -> Option<Heard> {
        let noise = Noise {
            source: None,
            position: Vec3::X * metres,
            radius: 10.0,
        };
        hearing.hear(None, &noise, Vec3::ZERO)
    }

    #[test]
    fn keen_ears_hear_farther() {
        let keen = Hearing {
            sensitivity: 2.0,
            ..Hearing::default()
        };
        assert_eq!(heard_from(&Hearing::default(), 15.0), None);
        assert_eq!(heard_from(&keen, 15.0).unwrap().loudness, 0.25);
    }

    #[test]
    fn a_loud_noise_drowns_a_faint_one_until_it_has_faded() {
        let hearing = Hearing::default();
        let [loud, faint] = [2.0, 8.0].map(|metres| heard_from(&hearing, metres).unwrap());
        assert!(hearing.drowns(&Heard { age: 0.7, ..loud }, &faint));
        assert!(!hearing.drowns(&Heard { age: 0.8, ..loud }, &faint));
    }
}
