//! What the overlay draws of an agent's last position query.

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::scouting::Scouted;

const DROPPED: Color = Color::from_rgba(0.6, 0.6, 0.65, 0.55);
const WORST: Color = Color::from_rgb(1.0, 0.35, 0.2);
const BEST: Color = Color::from_rgb(0.3, 1.0, 0.4);
/// Seconds for which a result shows.
const SHOWN_FOR: f32 = 5.0;
/// The best so many points have their scores written, where there is room.
const MOST_LABELS: usize = 40;

/// A grey cross for each point that was dropped, and for the rest a tile that is larger and greener the
/// more it scored. `elapsed` is the seconds since the last call.
pub(super) fn query(agent: &Spatial, elapsed: f32, sketch: &mut Sketch) -> Option<()> {
    let scouted = Scouted::near(agent.id());
    let results = &mut scouted.borrow_mut().results;
    let result = results
        .iter_mut()
        .find(|result| result.agent == agent.id() && result.shown_for < SHOWN_FOR)?;
    result.shown_for += elapsed;
    let mut left = Vec::new();
    for (index, candidate) in result.candidates.iter().enumerate() {
        let at = candidate.position;
        if candidate.is_dropped {
            for arm in [Vec3::new(0.12, 0.0, 0.12), Vec3::new(0.12, 0.0, -0.12)] {
                sketch.ribbon(&[at - arm, at + arm], 0.05, DROPPED);
            }
        } else {
            left.push((candidate.score, at, Some(index) == result.picked));
        }
    }
    left.sort_by(|a, b| b.2.cmp(&a.2).then(b.0.total_cmp(&a.0)));
    let scores = || left.iter().map(|(score, ..)| *score);
    let (lowest, highest) = (
        scores().fold(f32::MAX, f32::min),
        scores().fold(f32::MIN, f32::max),
    );
    for (rank, &(score, at, is_picked)) in left.iter().enumerate() {
        let share = if highest > lowest {
            (score - lowest) / (highest - lowest)
        } else {
            1.0
        };
        let (colour, half) = (WORST.lerp(BEST, share.into()), 0.12 + 0.16 * share);
        sketch.ribbon(
            &[at - Vec3::X * half, at + Vec3::X * half],
            2.0 * half,
            colour,
        );
        if is_picked {
            sketch.ring(at, 0.6, 0.1, Color::WHITE);
        }
        if rank < MOST_LABELS {
            sketch.tag(at, format!("{score:.2}"), colour.lerp(Color::WHITE, 0.25));
        }
    }
    Some(())
}
