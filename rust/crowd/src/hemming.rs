//! Members stand in a target's way.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowl_tree::NodeRef;

use super::common::Common;
use super::walker::TARGET_RADIUS;

/// Metres that a target may go in a step and still have walked there.
const FARTHEST_STEP: f32 = 0.6;
/// Members narrower than this many metres are trodden on.
const LEAST_RADIUS: f32 = 0.05;

/// Takes back what each target has just walked into members. Gives how far each must be moved.
pub(super) fn hold_back_targets(common: &mut Common) -> Vec<(NodeRef, Vec3)> {
    let (radius, height) = (common.settings.radius, common.settings.height);
    let (clearance, mut moves) = (radius + TARGET_RADIUS, Vec::new());
    for (target, last, now) in common.known.take_steps() {
        if radius >= LEAST_RADIUS && last.distance(now) <= FARTHEST_STEP {
            let near = common.spacing.near(now, clearance + FARTHEST_STEP);
            let near = near.filter(|feet| (feet.y - now.y).abs() < height);
            let end = stopped(
                last.xz(),
                now.xz(),
                clearance,
                &Vec::from_iter(near.map(Vec3::xz)),
            );
            if end != now.xz() {
                let offset = Vec3::new(end.x, now.y, end.y) - now;
                common.known.shift(target, offset);
                moves.push((target, offset));
            }
        }
    }
    moves
}

/// Where a step ends that gets no nearer to any of `members` than `clearance`, or than it was.
fn stopped(from: Vec2, mut to: Vec2, clearance: f32, members: &[Vec2]) -> Vec2 {
    let depth = |to: Vec2, member: Vec2| clearance.min(from.distance(member)) - to.distance(member);
    for &member in members.iter().cycle().take(3 * members.len()) {
        to += (to - member).normalize_or_zero() * depth(to, member).max(0.0);
    }
    let is_wedged = members.iter().any(|&member| depth(to, member) > 1e-3);
    if is_wedged { from } else { to }
}
