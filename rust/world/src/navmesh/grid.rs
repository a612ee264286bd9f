//! Which triangles lie near a point.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The cells of a mesh as it was built, and those of the triangles that patches have changed since.
///
/// The first may list a number whose triangle now lies elsewhere, which only costs a comparison.
#[derive(Clone, Debug)]
pub(super) struct TriangleGrid {
    pub bounds: (Vec3, Vec3),
    built: Arc<Cells>,
    /// With their numbers.
    patched: Option<Arc<(Vec<u32>, Cells)>>,
    /// How many triangles there are.
    count: u32,
}

impl TriangleGrid {
    pub fn new(corners: &[[Vec3; 3]]) -> Self {
        let built = Cells::new((0..).zip(corners.iter().copied()).collect());
        Self {
            bounds: built.bounds,
            built: built.into(),
            patched: None,
            count: corners.len() as u32,
        }
    }

    /// For `corners`, of which only the `changed` are new.
    pub fn patched(&self, corners: &[[Vec3; 3]], changed: &[u32]) -> Self {
        let (earlier, count) = (self.patched.iter().flat_map(|old| &old.0), corners.len());
        let mut numbers: Vec<u32> = earlier.chain(changed).copied().collect();
        numbers.retain(|&number| (number as usize) < count);
        numbers.sort_unstable();
        numbers.dedup();
        if numbers.len() > count / 8 {
            return Self::new(corners);
        }
        let triangles = numbers.iter().map(|&at| (at, corners[at as usize]));
        let cells = (!numbers.is_empty()).then(|| Cells::new(triangles.collect()));
        let all = cells.iter().chain([&*self.built]);
        let ends: Vec<_> = all.flat_map(|all| [all.bounds.0, all.bounds.1]).collect();
        Self {
            bounds: box_around(&ends),
            built: self.built.clone(),
            patched: cells.map(|cells| Arc::new((numbers, cells))),
            count: count as u32,
        }
    }

    /// The triangles that may contain `point`.
    #[inline]
    pub fn at(&self, point: Vec2) -> impl Iterator<Item = u32> {
        let patched = self.patched.as_ref();
        let listed =
            (self.built.at(point).iter()).chain(patched.map_or(&[][..], |new| new.1.at(point)));
        listed.copied().filter(|&index| index < self.count)
    }

    /// The triangles that may touch a rectangle, in order.
    pub fn within(&self, least: Vec2, most: Vec2) -> Vec<u32> {
        let mut found = Vec::new();
        for cells in self.layers() {
            let (first, last) = (cells.cell_of(least), cells.cell_of(most));
            for row in first.y..=last.y {
                for column in first.x..=last.x {
                    found.extend(cells.listed(IVec2::new(column, row)));
                }
            }
        }
        found.retain(|&index| index < self.count);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits every triangle within `limit` metres of `point`, in rings and perhaps more than once.
    /// `visit` is given the limit, and returns it or a smaller one.
    pub fn visit_outwards(
        &self,
        point: Vec2,
        mut limit: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) {
        for cells in self.layers() {
            limit = cells.visit_outwards(point, limit, |index, limit| match index < self.count {
                true => visit(index, limit),
                false => limit,
            });
        }
    }

    fn layers(&self) -> impl Iterator<Item = &Cells> {
        std::iter::once(&*self.built).chain(self.patched.as_ref().map(|new| &new.1))
    }
}

/// Square cells, each listing the triangles whose bounding box touches it.
#[derive(Debug)]
struct Cells {
    bounds: (Vec3, Vec3),
    /// Metres along a cell's side.
    cell: f32,
    size: IVec2,
    /// Where each cell's part of `triangles` starts, and one more for the end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Cells {
    fn new(triangles: Vec<(u32, [Vec3; 3])>) -> Self {
        let (numbers, corners): (Vec<_>, Vec<_>) = triangles.into_iter().unzip();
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
        for (&triangle, corners) in numbers.iter().zip(&corners) {
            let (least, most) = box_around(corners);
            let (least, most) = (grid.cell_of(least.xz()), grid.cell_of(most.xz()));
            for row in least.y..=most.y {
                entries.extend((least.x..=most.x).map(|column| (row * size.x + column, triangle)));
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
    fn at(&self, point: Vec2) -> &[u32] {
        self.listed(self.cell_of(point))
    }

    /// Gives the last limit.
    fn visit_outwards(
        &self,
        point: Vec2,
        mut limit: f32,
        mut visit: impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        let centre = self.cell_of(point);
        for ring in 0..self.size.max_element() {
            if (ring - 1) as f32 * self.cell > limit {
                break;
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
        limit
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

pub(super) fn box_around(points: &[Vec3]) -> (Vec3, Vec3) {
    let empty = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    points.iter().fold(empty, |(least, most), &point| {
        (least.min(point), most.max(point))
    })
}
