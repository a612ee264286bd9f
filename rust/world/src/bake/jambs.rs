//! Measures a doorway on the faces themselves, as columns are too coarse to hang a door by.

use glam::{Vec3, Vec3Swizzles};

use super::sites::{bounds, is_upright};
use crate::rooms::{Doorway, Grid, Triangle};

/// Metres beyond a doorway's rough edge within which its jamb is sought.
const SLACK: f32 = 0.25;

/// The upright faces of a level.
pub struct Jambs<'a> {
    faces: &'a [Triangle],
    grid: Grid<u32>,
}

impl<'a> Jambs<'a> {
    pub(super) fn of(faces: &'a [Triangle]) -> Self {
        let upright = (0..).zip(faces).filter(|(_, face)| is_upright(face));
        let boxes: Vec<_> = upright.map(|(index, face)| (index, bounds(face).0, bounds(face).1)).collect();
        Self { faces, grid: Grid::new(&boxes) }
    }

    /// `rough`, turned square to its jambs and as wide as they are apart, if both are found.
    pub(super) fn fit(&self, rough: Doorway) -> Doorway {
        let hits = |doorway: &Doorway| {
            let hit = |side: f32| self.first_hit(doorway.centre + Vec3::Y, doorway.across() * side, doorway.width / 2.0 + SLACK);
            hit(1.0).zip(hit(-1.0))
        };
        let Some(((_, one), (_, other))) = hits(&rough) else {
            return rough;
        };
        let facing = [one, other].map(|normal| normal.with_y(0.0).normalize_or_zero() * normal.dot(rough.across()).signum());
        let is_square = facing[0].dot(facing[1]) > 0.99 && facing[0].dot(rough.across()) > 0.94;
        let normal = if is_square { facing[0].cross(Vec3::Y) } else { rough.normal };
        let turned = Doorway { normal, ..rough };
        match hits(&turned) {
            Some(((right, _), (left, _))) if right + left > rough.width - SLACK => Doorway {
                centre: turned.centre + turned.across() * (right - left) / 2.0,
                width: right + left,
                ..turned
            },
            _ => rough,
        }
    }

    /// The metres to the first face along `way`, and its normal.
    fn first_hit(&self, start: Vec3, way: Vec3, reach: f32) -> Option<(f32, Vec3)> {
        let end = start + way * reach;
        let near = self.grid.within(start.min(end).xz(), start.max(end).xz());
        let hits = near.filter_map(|index| {
            let [a, b, c] = self.faces[index as usize];
            let normal = (c - a).cross(b - a);
            let distance = (a - start).dot(normal) / way.dot(normal);
            let point = start + way * distance;
            let is_inside = [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (point - *from).cross(*to - *from).dot(normal) >= -1e-6);
            ((0.0..=reach).contains(&distance) && is_inside).then_some((distance, normal))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
