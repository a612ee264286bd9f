//! Measures a doorway on the faces themselves, as columns are too coarse to hang a door by.

use glam::{Vec3, Vec3Swizzles};

use super::sites::{bounds, is_upright};
use crate::rooms::{Doorway, Grid, Triangle};

/// Metres beyond a doorway's rough edge within which its jamb is sought.
const SLACK: f32 = 0.25;

/// The upright faces of a level.
pub(super) struct Jambs<'a> {
    faces: &'a [Triangle],
    grid: Grid<u32>,
}

impl<'a> Jambs<'a> {
    pub(super) fn of(faces: &'a [Triangle]) -> Self {
        let upright = (0..).zip(faces).filter(|(_, face)| is_upright(face));
        let boxes: Vec<_> = upright
            .map(|(index, face)| (index, bounds(face).0, bounds(face).1))
            .collect();
        Self {
            faces,
            grid: Grid::new(&boxes),
        }
    }

    /// `rough`, turned square to its jambs and as wide as they are apart, if both are found.
    pub(super) fn fit(&self, rough: Doorway) -> Doorway {
        let Some((_, facing)) = self.narrowest(rough) else {
            return rough;
        };
        let is_square = facing[0].dot(facing[1]) > 0.99 && facing[0].dot(rough.across()) > 0.94;
        let normal = if is_square {
            facing[0].cross(Vec3::Y)
        } else {
            rough.normal
        };
        self.narrowest(Doorway { normal, ..rough })
            .map_or(rough, |(fitted, _)| fitted)
    }

    /// The middle one of the narrowest lines from jamb to jamb near `rough`, and how those face.
    fn narrowest(&self, rough: Doorway) -> Option<(Doorway, [Vec3; 2])> {
        let across = rough.across();
        let line = |step: i8| {
            let centre = rough.centre + rough.normal * f32::from(step) * 0.025;
            let hit = |side: f32| {
                self.first_hit(centre + Vec3::Y, across * side, rough.width / 2.0 + SLACK)
            };
            let ((right, one), (left, other)) = hit(1.0).zip(hit(-1.0))?;
            let facing = [one, other]
                .map(|normal| normal.with_y(0.0).normalize_or_zero() * normal.dot(across).signum());
            let fitted = Doorway {
                centre: centre + across * (right - left) / 2.0,
                width: right + left,
                ..rough
            };
            (fitted.width > rough.width - SLACK).then_some((fitted, facing))
        };
        let mut lines: Vec<_> = (-8..=8).filter_map(line).collect();
        let least = lines.iter().map(|line| line.0.width).reduce(f32::min)?;
        lines.retain(|line| line.0.width < least + 0.01);
        Some(lines[lines.len() / 2])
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
            let is_inside = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|(from, to)| (point - *from).cross(*to - *from).dot(normal) >= -1e-6);
            ((0.0..=reach).contains(&distance) && is_inside).then_some((distance, normal))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
