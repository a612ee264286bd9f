//! What one member sees and hears.

use glam::{Vec3, Vec3Swizzles};
use prowl_tree::blackboard::NodeRef;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::step::Scene;
use super::walker::Walker;

/// The share of its range within which a member keeps a target in sight.
pub(super) const LOSING_RANGE: f32 = 1.25;
/// A rival must be this share of the present target's distance away to take its place.
const RIVALRY: f32 = 0.7;
/// Metres within which a target is sensed from behind.
const TOUCH: f32 = 1.5;
/// Seconds for which a noise is remembered.
pub(super) const ECHO: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Noise {
    pub source: Option<NodeRef>,
    pub position: Vec3,
    /// Metres within which it is heard.
    pub radius: f32,
    pub made_at: f64,
}

impl Noise {
    pub fn reaches(&self, walker: &Walker) -> bool {
        self.position.distance(walker.spot.position) <= self.radius
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Eyes {
    /// The target that is in view or remembered.
    pub seen: Option<NodeRef>,
    in_view_at: f64,
}

impl Eyes {
    /// Looks for the nearest target. Gives the position of the one in view, and whether every ray
    /// that it needed had an answer.
    pub fn look(&mut self, walker: &Walker, scene: &Scene) -> (Option<Vec3>, bool) {
        let (settings, mut is_answered) = (scene.settings, true);
        let mut nearest: Option<(f32, NodeRef, Vec3)> = None;
        let landmarks = scene.landmarks;
        for (&(target, position), figure) in landmarks.targets.iter().zip(&landmarks.figures) {
            let Some(offset) = line_from(figure.head, walker, settings) else {
                continue;
            };
            let (distance, is_held) = (offset.length(), self.seen == Some(target));
            let rank = if is_held {
                distance * RIVALRY
            } else {
                distance
            };
            let is_noticed = is_held
                || (distance <= settings.sight_range && is_ahead(-offset, walker, settings));
            if is_noticed && nearest.is_none_or(|(best, ..)| rank < best) {
                match scene.sightlines.is_open(target, offset) {
                    Some(true) => nearest = Some((rank, target, position)),
                    Some(false) => {}
                    None => is_answered = false,
                }
            }
        }
        if let Some((_, target, _)) = nearest {
            (self.seen, self.in_view_at) = (Some(target), scene.now);
        }
        let is_remembered = scene.now - self.in_view_at <= f64::from(settings.sight_memory) + 1e-4;
        self.seen = self.seen.filter(|seen| {
            is_remembered
                && scene
                    .landmarks
                    .targets
                    .iter()
                    .any(|(target, _)| target == seen)
        });
        (nearest.map(|(.., position)| position), is_answered)
    }
}

/// From a target's `head` to a member's eyes, if the one could be seen so far off.
#[inline]
pub(super) fn line_from(head: Vec3, walker: &Walker, settings: &Settings) -> Option<Vec3> {
    let offset = walker.spot.position + Vec3::Y * settings.eye_height() - head;
    (offset.length_squared() <= (settings.sight_range * LOSING_RANGE).powi(2)).then_some(offset)
}

fn is_ahead(towards: Vec3, walker: &Walker, settings: &Settings) -> bool {
    settings.field_of_view >= std::f32::consts::TAU - 1e-3
        || towards.length() <= TOUCH
        || walker.heading.angle_to(towards.xz()).abs() <= settings.field_of_view / 2.0
}
