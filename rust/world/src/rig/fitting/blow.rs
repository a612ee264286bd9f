//! Finding the moment at which an attack's clip strikes.

use glam::Vec3;

use super::Rigging;
use crate::rig::Pose;

/// The share of the figure's height that a thrust must cover to be one.
const SHORTEST_THRUST: f32 = 0.08;
/// The share of its way that a fist has come when it meets someone. It slows over the rest.
const CONTACT: f32 = 0.9;

/// The share of a clip after which the part that thrusts furthest towards `front` gets there.
/// `poses` are evenly spaced from its start to its end. `None` if nothing thrusts.
pub fn blow_share(rigging: Rigging, poses: &[Pose], front: Vec3, height: f32) -> Option<f64> {
    let reaches = |pose| {
        let points = rigging.outline.points(pose, rigging.to_body);
        points.map(|point| point.dot(front)).collect::<Vec<_>>()
    };
    let frames: Vec<_> = poses.iter().map(reaches).collect();
    // A score, the point, and the frames in which it is drawn back and thrust out.
    let mut best = (f32::NEG_INFINITY, None);
    for point in 0..frames.first()?.len() {
        let mut drawn = 0;
        for (frame, reaches) in frames.iter().enumerate() {
            let thrust = reaches[point] - frames[drawn][point];
            if thrust <= 0.0 {
                drawn = frame;
            } else if thrust > height * SHORTEST_THRUST && reaches[point] + thrust > best.0 {
                // Reach counts too, or an arm that swings back to rest would pass for the blow.
                best = (reaches[point] + thrust, Some((point, drawn, frame)));
            }
        }
    }
    let (point, drawn, out) = best.1?;
    let (from, to) = (frames[drawn][point], frames[out][point]);
    let contact =
        (drawn..=out).find(|&frame| frames[frame][point] >= from + (to - from) * CONTACT)?;
    Some(contact as f64 / (frames.len() - 1) as f64)
}
