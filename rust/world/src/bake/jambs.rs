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
        // A line that is askew may meet only one jamb of a thin wall, so each is sought by itself.
        let facing = |side: f32| {
            let normals = lines_near(rough)
                .filter_map(|line| self.jamb(&line, side))
                .map(|(_, normal)| normal);
            let mut level = normals.map(|normal| {
                normal.with_y(0.0).normalize_or_zero() * normal.dot(rough.across()).signum()
            });
            level.find(|facing| facing.dot(rough.across()) > 0.94)
        };
        let square = facing(1.0)
            .zip(facing(-1.0))
            .filter(|(one, other)| one.dot(*other) > 0.99);
        let normal = square.map_or(rough.normal, |(one, _)| one.cross(Vec3::Y));
        let fitted = |line: Doorway| {
            let (right, left) = (self.jamb(&line, 1.0)?.0, self.jamb(&line, -1.0)?.0);
            let centre = line.centre + line.across() * (right - left) / 2.0;
            (right + left > rough.width - SLACK).then_some(Doorway {
                centre,
                width: right + left,
                ..line
            })
        };
        let mut lines: Vec<_> = lines_near(Doorway { normal, ..rough })
            .filter_map(fitted)
            .collect();
        let least = lines.iter().map(|line| line.width).fold(f32::MAX, f32::min);
        lines.retain(|line| line.width < least + 0.01);
        lines.get(lines.len() / 2).copied().unwrap_or(rough)
    }

    fn jamb(&self, line: &Doorway, side: f32) -> Option<(f32, Vec3)> {
        self.first_hit(
            line.centre + Vec3::Y,
            line.across() * side,
            line.width / 2.0 + SLACK,
        )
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

/// `doorway` at each depth at which its wall may be, from back to front.
fn lines_near(doorway: Doorway) -> impl Iterator<Item = Doorway> {
    let depths = (-8..=8i8).map(|step| f32::from(step) * 0.025);
    depths.map(move |depth| Doorway {
        centre: doorway.centre + doorway.normal * depth,
        ..doorway
    })
}
