//! Going into a hiding place, and coming out.

use glam::{Quat, Vec3};

/// The awareness below which a hider has not caught the eye.
const UNNOTICED: f32 = 0.15;
/// How sure someone is who could only just hear the hider go in.
const FAINTLY_HEARD: f32 = 0.5;
/// Metres from a hiding place within which a body would still be inside it.
const DEPTH: f32 = 0.6;
/// Metres between the points that are tried on the way out.
const STEP: f32 = 0.1;
/// Metres from the slot at which a hider comes out beside whoever stands there.
const ASIDE: f32 = 0.9;
/// Degrees from the hiding place, as seen from the slot, at which it may do so.
const SIDES: [f32; 7] = [50.0, -50.0, 85.0, -85.0, 130.0, -130.0, 180.0];

/// What an agent made out as someone went in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Witness {
    /// Its awareness of the hider, from 0 to 1, if that was in view.
    pub awareness: Option<f32>,
    /// How loud the noise was where it stood, from 0 to 1, if it heard that.
    pub loudness: Option<f32>,
}

impl Witness {
    /// The chance that it comes to look, if it noticed anything. Sight and sound add up.
    pub fn certainty(self) -> Option<f32> {
        let seen = self.awareness.filter(|&awareness| awareness >= UNNOTICED);
        let heard =
            (self.loudness).map(|loudness| FAINTLY_HEARD + (1.0 - FAINTLY_HEARD) * loudness);
        (seen.into_iter().chain(heard)).reduce(|one, other| 1.0 - (1.0 - one) * (1.0 - other))
    }
}

/// Where a hider may come out, the best first: on the way from `inside` to `slot`, and else round that.
pub fn ways_out(inside: Vec3, slot: Vec3) -> impl Iterator<Item = Vec3> {
    let back = (inside - slot).with_y(0.0);
    let direction = back.normalize_or(Vec3::NEG_Z);
    let steps = ((back.length() - DEPTH) / STEP).clamp(0.0, 20.0).round() as usize;
    let ahead = (0..=steps)
        .rev()
        .map(move |step| direction * STEP * step as f32);
    let round = SIDES.map(|side| Quat::from_rotation_y(side.to_radians()) * direction * ASIDE);
    ahead.chain(round).map(move |offset| slot + offset)
}

/// Where a hider may come out when the way to `slot` is blocked: round `inside`, the nearest first.
pub fn ways_round(inside: Vec3, slot: Vec3) -> impl Iterator<Item = Vec3> {
    let front = (slot - inside).with_y(0.0).normalize_or(Vec3::Z);
    let turns = (1..=24).flat_map(|step| [7.5, -7.5].map(|degrees| degrees * step as f32));
    let ways = turns.map(move |turn| Quat::from_rotation_y(turn.to_radians()) * front);
    let distances = (2..=8).map(|halves| ASIDE * halves as f32 / 2.0);
    distances.flat_map(move |distance| {
        (ways.clone()).map(move |way| inside.with_y(slot.y) + way * distance)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeing_is_surer_than_hearing_and_both_are_surer_than_either() {
        let certainty = |awareness, loudness| {
            Witness {
                awareness,
                loudness,
            }
            .certainty()
        };
        assert_eq!(certainty(Some(1.0), None), Some(1.0));
        assert_eq!(certainty(None, Some(0.5)), Some(0.75));
        assert_eq!(certainty(Some(0.5), Some(0.0)), Some(0.75));
        assert_eq!(certainty(Some(0.1), None), None);
        assert_eq!(certainty(None, None), None);
    }

    #[test]
    fn the_way_out_starts_just_outside_and_at_the_height_of_the_slot() {
        let slot = Vec3::new(0.0, 0.0, 1.5);
        let ways = Vec::from_iter(ways_out(Vec3::NEG_Y, slot));
        assert!(ways[0].abs_diff_eq(Vec3::Z * 0.6, 1e-4), "{ways:?}");
        assert!(ways.contains(&slot) && ways.iter().all(|way| way.y == 0.0));
        assert_eq!(ways_out(slot, slot).next(), Some(slot));
    }
}
