//! A way among the colliders of a level that is seen from above, and has no navigation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use glam::Vec2;

use super::atlas::{Course, FARTHEST, HORIZON, OVERHEAD};
use super::floors::outwards;

/// A stretch of a column where the body can be: from its top to its bottom.
type Gap = (f32, f32);

#[derive(Clone, Copy)]
struct Visit {
    column: i32,
    gap: Gap,
    /// Where the way enters it.
    y: f32,
    cost: f32,
    before: Option<usize>,
}

impl Course<'_> {
    fn gaps(&mut self, column: i32) -> Vec<Gap> {
        let walls = &self.column(column).walls;
        let tops = [f32::NEG_INFINITY]
            .into_iter()
            .chain(walls.iter().map(|wall| wall.1));
        tops.zip(walls.iter().map(|wall| wall.0).chain([f32::INFINITY]))
            .collect()
    }

    /// The corners of a way from `from` to `to`, or to as near as the body can get.
    pub fn way_across(&mut self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        if !from.is_finite() || !to.is_finite() {
            return Vec::new();
        }
        let (first, spacing) = (self.column_at(from.x), self.atlas.spacing);
        let last = self
            .column_at(to.x)
            .clamp(first - OVERHEAD * FARTHEST, first + OVERHEAD * FARTHEST);
        let columns = first.min(last) - OVERHEAD * HORIZON..=first.max(last) + OVERHEAD * HORIZON;
        let place = |column: i32, (top, bottom): Gap, y: f32| {
            Vec2::new(column as f32 * spacing, y.max(top).min(bottom))
        };
        // A body that touches a wall is just inside it here.
        let near: Vec<_> = outwards(2)
            .flat_map(|offset| {
                self.gaps(first + offset)
                    .into_iter()
                    .map(move |gap| (first + offset, gap))
            })
            .collect();
        let offset = |&(column, gap): &(i32, Gap)| place(column, gap, from.y).distance(from);
        let Some((column, gap)) = near
            .into_iter()
            .min_by(|a, b| offset(a).total_cmp(&offset(b)))
        else {
            return Vec::new();
        };
        let y = place(column, gap, from.y).y;
        let mut visits = vec![Visit {
            column,
            gap,
            y,
            cost: 0.0,
            before: None,
        }];
        let (mut queue, mut done) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::default());
        let mut nearest = (f32::INFINITY, 0);
        while let Some(Reverse((_, index))) = queue.pop() {
            let visit = visits[index];
            if !done.insert((visit.column, visit.gap.0.to_bits())) {
                continue;
            }
            let left = place(visit.column, visit.gap, to.y).distance(to);
            if left < nearest.0 {
                nearest = (left, index);
            }
            if left <= spacing / 2.0 + 1e-4 {
                break;
            }
            for column in [visit.column - 1, visit.column + 1] {
                for gap in self.gaps(column) {
                    let shared = (gap.0.max(visit.gap.0), gap.1.min(visit.gap.1));
                    if shared.0 <= shared.1 && columns.contains(&column) {
                        let entry = place(column, shared, visit.y);
                        let cost = visit.cost + spacing + (entry.y - visit.y).abs();
                        let estimate = cost + (to - entry).abs().element_sum();
                        queue.push(Reverse((estimate.to_bits(), visits.len())));
                        visits.push(Visit {
                            column,
                            gap,
                            y: entry.y,
                            cost,
                            before: Some(index),
                        });
                    }
                }
            }
        }
        let mut visit = visits[nearest.1];
        let is_there = nearest.0 <= spacing / 2.0 + 1e-4;
        let end = place(visit.column, visit.gap, to.y);
        let mut points = vec![if is_there { to } else { end }, end.with_y(visit.y)];
        while let Some(before) = visit.before.map(|before| visits[before]) {
            if before.y != visit.y {
                let x = self.x_of(before.column);
                points.extend([
                    Vec2::new(self.x_of(visit.column), visit.y),
                    Vec2::new(x, visit.y),
                    Vec2::new(x, before.y),
                ]);
            }
            visit = before;
        }
        points.push(from);
        points.reverse();
        points.dedup();
        self.straighten(&points)
    }

    /// Leaves out each corner that can be cut.
    fn straighten(&mut self, points: &[Vec2]) -> Vec<Vec2> {
        let (mut way, mut anchor) = (vec![points[0]], 0);
        while anchor + 1 < points.len() {
            let from = points[anchor];
            let farthest = (anchor + 2..points.len())
                .rev()
                .find(|&to| self.is_open(from, points[to]));
            anchor = farthest.unwrap_or(anchor + 1);
            way.push(points[anchor]);
        }
        way
    }

    fn is_open(&mut self, from: Vec2, to: Vec2) -> bool {
        let (first, last) = (self.column_at(from.x), self.column_at(to.x));
        let (count, side) = ((last - first).abs(), (last - first).signum());
        if count == 0 {
            return self
                .column(first)
                .is_free(from.y.min(to.y), from.y.max(to.y));
        }
        // No wall is narrower than the body, so none lies between two columns.
        let y = |step: f32| from.y + (to.y - from.y) * (step / count as f32).clamp(0.0, 1.0);
        let is_steep = (to.y - from.y).abs() > 2.0 * (to.x - from.x).abs();
        let half = if is_steep { 0.5 } else { 0.0 };
        count <= 2 * OVERHEAD * FARTHEST
            && (0..=count).all(|step| {
                let (a, b) = (y(step as f32 - half), y(step as f32 + half));
                self.column(first + step * side).is_free(a.min(b), a.max(b))
            })
    }
}
