//! Ducking unasked. A tall character leans, reels and wears a hat, so his head can reach a lintel
//! while his body is well clear of it. The reflex therefore goes by the pose, whatever plays.

use glam::{Affine3A, Vec3};

use super::duck::fists;
use super::{Humanoid, Pose, SkinOutline, approach, duck, ease};
use crate::rooms::{Doorway, RoomGraph};

/// Seconds that such a duck takes.
const REFLEX_TIME: f32 = 0.15;
/// Metres from a doorway's plane that its wall may fill, with some to spare.
const WALL: f32 = 0.22;
/// Metres from a doorway beyond which no lean reaches it.
const FARTHEST_LEAN: f32 = 2.5;
/// Metres that the duck itself takes his head forward, before it is low enough.
const OWN_LEAN: f32 = 0.3;
/// Metres beside a jamb from which a hat still reaches into the opening.
const BRIM: f32 = 0.2;
/// Metres between two frames that only a teleport covers.
const LEAP: f32 = 1.0;
/// The progress that is added at a time to a duck that has come too late.
const HURRY: f32 = 0.125;

/// The top of a doorway that a body stands before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lintel {
    /// The middle of its underside.
    centre: Vec3,
    /// The level unit vector to the body's side.
    outward: Vec3,
}

impl Lintel {
    /// Those that a body at `position` might lean into.
    pub fn around(graph: &RoomGraph, position: Vec3) -> Vec<Self> {
        let doors = graph.doors_of(graph.room_at(position));
        doors
            .filter(|door| !door.is_open_way())
            .filter_map(|door| Self::of(door.doorway, position))
            .collect()
    }

    fn of(doorway: Doorway, position: Vec3) -> Option<Self> {
        let wide = Doorway {
            width: doorway.width + 2.0 * BRIM,
            ..doorway
        };
        wide.contains(position, FARTHEST_LEAN).then(|| Self {
            centre: doorway.centre + Vec3::Y * doorway.height,
            outward: doorway.side_of(position),
        })
    }

    /// Metres to its wall from the nearest of `points` that is too high to pass under it.
    fn gap(&self, points: &[Vec3]) -> Option<f32> {
        let too_high = points.iter().filter(|point| point.y > self.centre.y);
        too_high
            .map(|&point| (point - self.centre).dot(self.outward) - WALL)
            .reduce(f32::min)
    }
}

/// A character as the reflex finds him on one frame.
#[derive(Clone, Copy)]
pub struct Bearing<'a> {
    /// His bones.
    pub body: &'a Humanoid,
    /// His flesh.
    pub outline: &'a SkinOutline,
    /// From his skeleton's space.
    pub to_world: Affine3A,
    /// Metres that he keeps between himself and a lintel.
    pub margin: f32,
    /// Seconds that he takes to straighten.
    pub rise_time: f32,
}

impl Bearing<'_> {
    /// The least gap to any of `lintels`, and the height of the lowest that he is too tall for.
    fn threat(&self, pose: &Pose, lintels: &[Lintel]) -> Option<(f32, f32)> {
        if lintels.is_empty() {
            return None;
        }
        let skull = pose
            .global(self.body.head)
            .transform_point3(self.body.crown);
        let has_head = self.outline.flesh(self.body.head).next().is_some();
        let points: Vec<Vec3> = (self.outline.points(pose, self.to_world))
            .chain(fists(pose, self.body, self.to_world))
            .chain((!has_head).then(|| self.to_world.transform_point3(skull)))
            .collect();
        lintels
            .iter()
            .filter_map(|lintel| Some((lintel.gap(&points)?, lintel.centre.y)))
            .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))
    }
}

/// Keeps one character's head out of the lintels around him.
#[derive(Clone, Debug, Default)]
pub struct Reflex {
    /// From 0, upright, to 1.
    progress: f32,
    /// The world height of the lintel that he ducks for.
    height: f32,
    /// Where he was on the last frame, and his gap then.
    last: Option<(Vec3, Option<f32>)>,
}

impl Reflex {
    /// How much of the duck is applied, from 0 to 1.
    pub fn weight(&self) -> f32 {
        ease(self.progress)
    }

    /// Whether there is nothing to do until he comes to a lintel.
    pub fn is_at_rest(&self) -> bool {
        self.progress == 0.0 && self.last.is_none_or(|(_, gap)| gap.is_none())
    }

    /// Bends `pose`, `delta` seconds after the last one, so that it is clear of `lintels`.
    pub fn apply(&mut self, pose: &mut Pose, bearing: Bearing, lintels: &[Lintel], delta: f32) {
        let position = Vec3::from(bearing.to_world.translation);
        let threat = bearing.threat(pose, lintels);
        let gap = threat.map(|(gap, _)| gap);
        let last = self.last.replace((position, gap));
        let last = last.filter(|(was_at, _)| was_at.distance(position) < LEAP);
        if last.is_none() {
            self.progress = 0.0;
        }
        let gained = (last.and_then(|(_, gap)| gap).zip(gap)).map_or(0.0, |(was, is)| was - is);
        let closing = (gained * REFLEX_TIME / delta.max(1e-4)).max(0.0);
        let foreseen = closing + closing.min(OWN_LEAN);
        let before = self.progress;
        self.height = threat.map_or(self.height, |(_, height)| height);
        self.progress = match gap.is_some_and(|gap| gap < foreseen) {
            true => approach(before, 1.0, delta, REFLEX_TIME),
            false => approach(before, 0.0, delta, bearing.rise_time),
        };
        // Half a duck leans him further in. So he stays down, or hurries, rather than touch.
        while self.progress > 0.0 {
            let mut bent = pose.clone();
            duck(
                &mut bent,
                bearing.body,
                bearing.outline,
                bearing.to_world,
                self.height - bearing.margin,
                self.weight(),
            );
            let touches = |(gap, _)| gap < 0.0;
            if self.progress >= 1.0 || !bearing.threat(&bent, lintels).is_some_and(touches) {
                *pose = bent;
                return;
            }
            self.progress = match self.progress < before {
                true => before,
                false => (self.progress + HURRY).min(1.0),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use proptest::prelude::*;

    use super::*;
    use crate::rig::test_rigs::{Build, Rig, any_rig, quick};

    const FRAME: f32 = 1.0 / 60.0;

    /// A rig that is too tall for a doorway, which it faces.
    struct Scene {
        rig: Rig,
        body: Humanoid,
        reflex: Reflex,
    }

    impl Scene {
        fn new(rig: Rig) -> Self {
            Self {
                body: rig.humanoid(),
                reflex: Reflex::default(),
                rig,
            }
        }

        /// One frame at `distance` from the door, leaning by `lean` radians. Gives his gap.
        fn play(&mut self, distance: f32, lean: f32) -> f32 {
            let (rig, body) = (&self.rig, &self.body);
            let doorway = Doorway {
                height: rig.top(&rig.rest) * 0.8,
                ..Doorway::new(rig.front * distance, rig.front)
            };
            let lintels = Vec::from_iter(Lintel::of(doorway, Vec3::ZERO));
            let bearing = Bearing {
                body,
                outline: &rig.outline,
                to_world: rig.to_world,
                margin: 0.05,
                rise_time: 0.45,
            };
            let mut pose = rig.rest.clone();
            let axis = body.up.cross(body.forward).normalize();
            pose.rotate(body.spine[0], Quat::from_axis_angle(axis, lean));
            self.reflex.apply(&mut pose, bearing, &lintels, FRAME);
            let threat = bearing.threat(&pose, &lintels);
            threat.map_or(f32::INFINITY, |(gap, _)| gap)
        }
    }

    proptest! {
        #![proptest_config(quick())]

        #[test]
        fn no_lean_however_sudden_puts_any_head_in_a_lintel(
            rig in any_rig(),
            distance in 0.0f32..1.5,
            frames in 1u8..8,
        ) {
            let mut scene = Scene::new(rig);
            for frame in (0..=frames).chain((0..frames).rev()) {
                let gap = scene.play(distance, 0.6 * f32::from(frame) / f32::from(frames));
                prop_assert!(gap >= 0.0, "{gap} on frame {frame}");
            }
        }
    }

    #[test]
    fn he_ducks_by_degrees_on_walking_up_and_straightens_once_clear() {
        let mut scene = Scene::new(Rig::new(Build::PLAIN, 1));
        let mut weights = vec![0.0];
        for step in (0..50).rev().chain(0..80) {
            assert!(scene.play(step as f32 * 0.04, 0.0) >= 0.0);
            weights.push(scene.reflex.weight());
        }
        assert_eq!([weights[5], weights[50]], [0.0, 1.0]);
        assert!(
            weights.windows(2).all(|w| (w[0] - w[1]).abs() < 0.4),
            "{weights:?}"
        );
        assert!(scene.reflex.is_at_rest());
    }

    #[test]
    fn he_stays_upright_beside_a_lintel_that_he_gets_no_nearer_to() {
        let mut scene = Scene::new(Rig::new(Build::PLAIN, 1));
        let close = 2.0 - scene.play(2.0, 0.0) + 0.05;
        scene.reflex = Reflex::default();
        for _ in 0..10 {
            scene.play(close, 0.0);
            assert_eq!(scene.reflex.weight(), 0.0);
        }
    }
}
