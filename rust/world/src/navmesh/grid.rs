//! Which triangles lie near a point.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Square cells, each listing the triangles whose bounding box touches it.
#[derive(Debug)]
pub(super) struct TriangleGrid {
    pub bounds: (Vec3, Vec3),
    /// Metres along a cell's side.
    cell: f32,
    size: IVec2,
    /// Where each cell's part of `triangles` starts, and one more for the end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl TriangleGrid {
    pub fn new(corners: &[[Vec3; 3]]) -> Self {
        let bounds = box_around(corners.as_flattened());
        let extent = (bounds.1 - bounds.0).xz();
        let fair_share = (extent.element_product() / corners.len() as f32).sqrt();
        let cell = fair_share.max(extent.max_element() / 1024.0).max(0.25);
        let size = (extent / cell).as_ivec2() + 1;
        let mut grid = Self {
            bounds,
            cell,
            size,
            starts: Vec::new(),
            triangles: Vec::new(),
        };
        let mut entries = Vec::new();
        for (triangle, corners) in corners.iter().enumerate() {
            let (least, most) = box_around(corners);
            let (least, most) = (grid.cell_of(least.xz()), grid.cell_of(most.xz()));
            for row in least.y..=most.y {
                entries.extend(
                    (least.x..=most.x).map(|column| (row * size.x + column, triangle as u32)),
                );
            }
        }
        entries.sort_unstable();
        grid.starts = (0..=size.element_product())
            .map(|cell| entries.partition_point(|entry| entry.0 < cell) as u32)
            .collect();
        grid.triangles = entries.into_iter().map(|entry| entry.1).collect();
        grid
    }

    /// The triangles that may contain `point`.
    pub fn at(&self, point: Vec2) -> &[u32] {
        self.listed(self.cell_of(point))
    }

    /// Visits every triangle within `limit` metres of `point`, in rings and perhaps more than once.
    /// `visit` is given the limit, and returns it or a smaller one.
    pub fn visit_outwards(
        &self,
        point: Vec2,
        mut limit: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        let centre = self.cell_of(point);
        for ring in 0..self.size.max_element() {
            if (ring - 1) as f32 * self.cell > limit {
                return;
            }
            for row in (centre.y - ring).max(0)..=(centre.y + ring).min(self.size.y - 1) {
                let stride = if (row - centre.y).abs() == ring {
                    1
                } else {
                    2 * ring as usize
                };
                for column in (centre.x - ring..=centre.x + ring).step_by(stride) {
                    let cell = IVec2::new(column, row);
                    if (0..self.size.x).contains(&column) && self.gap(cell, point) <= limit {
                        limit = self
                            .listed(cell)
                            .iter()
                            .fold(limit, |limit, &triangle| visit(triangle, limit));
                    }
                }
            }
        }
    }

    fn gap(&self, cell: IVec2, point: Vec2) -> f32 {
        let least = self.bounds.0.xz() + cell.as_vec2() * self.cell;
        point.distance(point.clamp(least, least + self.cell))
    }

    fn cell_of(&self, point: Vec2) -> IVec2 {
        ((point - self.bounds.0.xz()) / self.cell)
            .as_ivec2()
            .clamp(IVec2::ZERO, self.size - 1)
    }

    fn listed(&self, cell: IVec2) -> &[u32] {
        let index = (cell.y * self.size.x + cell.x) as usize;
        &self.triangles[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

fn box_around(points: &[Vec3]) -> (Vec3, Vec3) {
    let empty = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    points.iter().fold(empty, |(least, most), &point| {
        (least.min(point), most.max(point))
    })
}
