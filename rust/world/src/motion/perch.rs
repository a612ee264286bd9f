//! Getting down from furniture. A bake gives a table top a navmesh of its own, which leads nowhere.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec3Swizzles};

use super::Clearance;
use crate::navmesh::NavMesh;

/// Metres from a body beyond which its navmesh is a place to be, such as a stage, and not a perch.
const WIDEST: f32 = 3.0;
/// The most metres that it drops.
const HIGHEST: f32 = 1.5;
/// Metres between the places that are tried.
const SPACING: f32 = 0.3;
/// The most metres by which a navmesh floats above its floor.
const FLOAT: f32 = 0.6;

/// If the body at `feet` is on a perch, the nearest floor with a navmesh that it can walk off on to.
pub fn way_down(feet: Vec3, mesh: &NavMesh, level: &mut dyn Clearance) -> Option<Vec3> {
    let own = mesh.nearest(feet, 2.0 * FLOAT)?;
    let ways =
        [0, 1, 2, 3, 4, 5, 6, 7].map(|turn: u8| Vec3::X.rotate_y(f32::from(turn) * FRAC_PI_4));
    let goes_on =
        |&way: &Vec3| (mesh.nearest_reachable(own, feet + way * 2.0 * WIDEST, WIDEST)).is_some();
    if ways.iter().any(goes_on) {
        return None;
    }
    let knee = level.knee_height();
    let landings = ways.into_iter().filter_map(|way| {
        for step in 1..=(WIDEST / SPACING) as u8 {
            let over = feet + way * SPACING * f32::from(step);
            if !level.clears_walls(over, knee) || !level.keeps_to_room(feet, over) {
                break;
            }
            let floor = level.floor(over - Vec3::Y * (HIGHEST - 1.0));
            let has_navmesh = |floor: &Vec3| {
                mesh.nearest(*floor, FLOAT).is_some_and(|point| {
                    point.flat().distance(floor.xz()) < 0.1
                        && mesh.nearest_reachable(own, point.position, 0.05).is_none()
                })
            };
            let landing = floor
                .filter(|floor| floor.y < feet.y - knee)
                .filter(has_navmesh);
            if landing.is_some_and(|floor| level.clears_walls(floor, knee)) {
                return landing;
            }
        }
        None
    });
    landings.min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
}
