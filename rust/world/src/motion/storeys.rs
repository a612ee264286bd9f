//! Checking a path against the floor. Where stairs are stacked, a bake can give polygons the height of
//! another storey, and join them to it. A path over those leads through a rail or a ceiling.

use glam::Vec3;

use super::Clearance;
use super::path::{Mark, length, marks_along};

/// Metres of height that cannot be a navmesh's roughness.
const STOREY: f32 = 1.5;
/// The most metres by which a sound path is above or below its floor.
const ROUGHNESS: f32 = 1.0;
/// Metres of the longest path that is worth the rays.
const LONGEST: f32 = 200.0;

/// If one who walks from `feet` along `waypoints` would be a storey from them at any point, the last
/// stretch of them that lies on the floor.
pub(super) fn sound_end(
    feet: Vec3,
    waypoints: &[Vec3],
    level: &mut dyn Clearance,
) -> Option<Vec<Mark>> {
    let end = *waypoints.last()?;
    let is_level = waypoints.iter().all(|to| (to.y - feet.y).abs() < STOREY);
    if is_level || !(0.0..LONGEST).contains(&(feet.distance(waypoints[0]) + length(waypoints))) {
        return None;
    }
    let mut marks = marks_along(feet, waypoints, 0.0..=LONGEST);
    marks.push((end, waypoints.len() - 1));
    let mut floor_at = |point: Vec3, height| Some(level.floor(point.with_y(height))?.y);
    let (mut height, mut strays) = (feet.y, false);
    for &(point, _) in &marks {
        if let Some(floor) = floor_at(point, height) {
            height = floor;
            strays |= (floor - point.y).abs() > STOREY;
        }
    }
    if !strays && (height - end.y).abs() < STOREY {
        return None;
    }
    let sound = marks.iter().rev().scan(end.y, |height, &(point, _)| {
        *height = floor_at(point, *height)?;
        ((*height - point.y).abs() < ROUGHNESS).then_some(())
    });
    let first = marks.len() - sound.count();
    Some(marks.split_off(first))
}
