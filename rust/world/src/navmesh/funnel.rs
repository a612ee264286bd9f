//! Pulling a run of triangles taut into a few straight lines.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{MeshPoint, NavMesh};

/// Metres by which a route keeps off the corners that it turns round.
const CLEARANCE: f32 = 0.15;
const CAPACITY: usize = 8;

/// The first few corners of a route, without its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corners {
    points: [Vec2; CAPACITY],
    count: u8,
    /// Whether more follow, for which the route must be asked for again.
    pub is_cut_short: bool,
}

impl Corners {
    /// In order, as (x, z).
    #[inline]
    pub fn as_slice(&self) -> &[Vec2] {
        &self.points[..usize::from(self.count).min(CAPACITY)]
    }

    /// Moves each to where `carry` says.
    pub fn carry(&mut self, carry: impl Fn(Vec2) -> Vec2) {
        self.points = self.points.map(carry);
    }

    /// Puts a corner before the others.
    pub fn push_first(&mut self, corner: Vec2) {
        self.is_cut_short |= self.as_slice().len() == CAPACITY;
        self.count = (self.as_slice().len() + 1).min(CAPACITY) as u8;
        self.points.rotate_right(1);
        self.points[0] = corner;
    }

    /// Forgets the one that has been reached.
    pub fn drop_first(&mut self) {
        self.points.rotate_left(1);
        self.count = self.count.saturating_sub(1);
    }
}

/// One side of the funnel.
#[derive(Clone, Copy)]
struct FunnelSide {
    point: Vec2,
    /// The triangle after the edge that `point` is on.
    beyond: u32,
}

impl NavMesh {
    /// `exit_of` gives the edge by which to leave each triangle, and must lead to `to`.
    pub(super) fn pull_string(
        &self,
        from: MeshPoint,
        to: MeshPoint,
        exit_of: impl Fn(u32) -> u8,
    ) -> Corners {
        let mut corners = Corners::default();
        let mut apex = FunnelSide {
            point: from.flat(),
            beyond: from.triangle,
        };
        while let Some(corner) = self.next_corner(apex, to, &exit_of) {
            let Some(place) = corners.points.get_mut(usize::from(corners.count)) else {
                corners.is_cut_short = true;
                break;
            };
            (*place, apex) = (corner.point, corner);
            corners.count += 1;
        }
        corners
    }

    /// Where the string first bends after `apex`, if it does.
    fn next_corner(
        &self,
        apex: FunnelSide,
        to: MeshPoint,
        exit_of: &impl Fn(u32) -> u8,
    ) -> Option<FunnelSide> {
        let is_left_of = |point: Vec2, side: FunnelSide| {
            (side.point - apex.point).perp_dot(point - apex.point) > 0.0
        };
        let is_right_of = |point: Vec2, side: FunnelSide| {
            (side.point - apex.point).perp_dot(point - apex.point) < 0.0
        };
        let (mut left, mut right, mut triangle) = (apex, apex, apex.beyond);
        loop {
            let is_last = triangle == to.triangle;
            let (next_right, next_left) = if is_last {
                (to.flat(), to.flat())
            } else {
                let edge = usize::from(exit_of(triangle));
                let (start, end) = self.edge(triangle, edge);
                let is_underfoot = self.triangle(triangle).depth(edge, apex.point) < 1e-4
                    && triangle == apex.beyond;
                triangle = self.triangle(triangle).neighbours[edge];
                // An edge that the walker stands on is crossed already, and has no sides.
                if is_underfoot && self.triangle(triangle).contains(apex.point, 1e-3) {
                    return self.next_corner(
                        FunnelSide {
                            beyond: triangle,
                            ..apex
                        },
                        to,
                        exit_of,
                    );
                }
                let along = (end - start).xz();
                let inset = along * (CLEARANCE / along.length()).min(0.4);
                (start.xz() + inset, end.xz() - inset)
            };
            if is_left_of(next_right, left) {
                return Some(left);
            } else if is_right_of(next_left, right) {
                return Some(right);
            } else if is_last {
                return None;
            }
            if !is_right_of(next_right, right) {
                right = FunnelSide {
                    point: next_right,
                    beyond: triangle,
                };
            }
            if !is_left_of(next_left, left) {
                left = FunnelSide {
                    point: next_left,
                    beyond: triangle,
                };
            }
        }
    }
}
