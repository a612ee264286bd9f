//! Moving in straight lines over the mesh.

use glam::Vec2;

use super::{MeshPoint, NONE, NavMesh, STOREY, TOLERANCE};

/// Where a straight walk ends.
enum WalkEnd {
    /// At its goal, in this triangle.
    Goal(u32),
    /// At a border.
    Border {
        triangle: u32,
        edge: usize,
        point: Vec2,
    },
    /// Rounding led it in circles.
    Nowhere,
}

impl NavMesh {
    /// Whether there is ground all the way along a straight line between two spots.
    pub fn is_clear(&self, from: MeshPoint, to: MeshPoint) -> bool {
        match self.reach(from.triangle, from.flat(), to.flat()) {
            WalkEnd::Goal(triangle) => {
                (self.spot(triangle, to.flat()).position.y - to.position.y).abs() < STOREY
            }
            _ => false,
        }
    }

    /// As [`is_clear`](Self::is_clear), on whichever storey the line leads to.
    pub fn leads_to(&self, from: MeshPoint, to: Vec2) -> bool {
        matches!(self.reach(from.triangle, from.flat(), to), WalkEnd::Goal(_))
    }

    /// Where a straight walk to `to` ends, unless it meets a border. Each triangle on the way is visited.
    #[inline]
    pub fn trace(&self, from: MeshPoint, to: Vec2, visit: impl FnMut(u32)) -> Option<MeshPoint> {
        match self.reach_by(from.triangle, from.flat(), to, visit) {
            WalkEnd::Goal(triangle) => Some(self.spot(triangle, to)),
            _ => None,
        }
    }

    /// Where a step ends that slides along any border in its way.
    #[inline]
    pub fn slide(&self, mut from: MeshPoint, step: Vec2) -> MeshPoint {
        self.slide_along(&mut from, step);
        from
    }

    /// As [`slide`](Self::slide), in place. Copying a spot that has just been written stalls the processor.
    #[inline]
    pub fn slide_along(&self, spot: &mut MeshPoint, step: Vec2) {
        let (triangle, to) = (self.triangle(spot.triangle), spot.flat() + step);
        if triangle.contains(to, 0.0) {
            spot.position = triangle.lift(to);
        } else {
            *spot = self.slide_out(*spot, to);
        }
    }

    fn slide_out(&self, mut at: MeshPoint, mut to: Vec2) -> MeshPoint {
        if !to.is_finite() {
            return at;
        }
        for _ in 0..3 {
            match self.reach(at.triangle, at.flat(), to) {
                WalkEnd::Goal(triangle) => return self.settle(triangle, to),
                WalkEnd::Border {
                    triangle,
                    edge,
                    point,
                } => {
                    at = self.settle(triangle, point);
                    let triangle = self.triangle(triangle);
                    to += triangle.normals[edge] * (2.0 * TOLERANCE - triangle.depth(edge, to));
                }
                WalkEnd::Nowhere => break,
            }
        }
        at
    }

    /// Takes away the tolerance, which beyond the tip of a thin triangle is a long way.
    fn settle(&self, triangle: u32, point: Vec2) -> MeshPoint {
        self.spot(triangle, self.clamp(triangle, point))
    }

    fn reach(&self, index: u32, from: Vec2, to: Vec2) -> WalkEnd {
        self.reach_by(index, from, to, |_| {})
    }

    #[inline]
    fn reach_by(
        &self,
        mut index: u32,
        from: Vec2,
        to: Vec2,
        mut visit: impl FnMut(u32),
    ) -> WalkEnd {
        for _ in 0..=self.triangles.len() {
            visit(index);
            let triangle = self.triangle(index);
            // The line leaves by the first edge that it crosses outwards.
            let share_at = |edge| {
                let before = triangle.depth(edge, from).max(0.0);
                let after = triangle.depth(edge, to);
                let share = before / (before - after);
                // At a vertex, an edge that leads on is preferred to a border.
                let bias = if triangle.neighbours[edge] == NONE {
                    1e-5
                } else {
                    0.0
                };
                if after < -TOLERANCE {
                    share + bias
                } else {
                    f32::INFINITY
                }
            };
            let shares = [share_at(0), share_at(1), share_at(2)];
            let share = shares[0].min(shares[1]).min(shares[2]);
            if share == f32::INFINITY {
                return WalkEnd::Goal(index);
            }
            let edge = usize::from(shares[0] != share)
                + usize::from(shares[0] != share && shares[1] != share);
            match triangle.neighbours[edge] {
                NONE => {
                    return WalkEnd::Border {
                        triangle: index,
                        edge,
                        point: from.lerp(to, share),
                    };
                }
                next => index = next,
            }
        }
        WalkEnd::Nowhere
    }
}
