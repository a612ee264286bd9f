//! Finding the members who are in each other's way.

use glam::{Vec2, Vec3, Vec4};

/// Neighbours that are compared at once.
const LANES: usize = 4;
/// The most that are compared in one row of cells, so that a heap on one spot stays cheap.
const MOST_IN_ROW: usize = 6 * LANES;

/// How neighbours press on a member. An overlap runs from 0 (touching) to 1 (on the same spot).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlaps {
    /// The sum of the overlaps, each pointing away from its neighbour.
    pub push: Vec2,
    /// The sum of the overlaps, each as far as its neighbour is straight ahead.
    pub ahead: f32,
    /// The sum of the overlaps.
    pub total: f32,
    /// Whether a neighbour is on the very same spot, or there are too many to tell.
    pub is_heaped: bool,
}

/// Members' positions at the start of a step, sorted by cell.
///
/// Rows of cells are laid end to end and wrap round the table, whose size follows the number of
/// members and not the level. Cells that share an entry only cost a comparison.
#[derive(Default)]
pub(super) struct Spacing {
    /// Cells in a metre. A cell is as wide as a member.
    density: f32,
    /// Entries from one row to the next.
    stride: u32,
    mask: u32,
    /// Where each cell's members start. The first cells are at 1, so that all have a left neighbour.
    starts: Vec<u32>,
    /// Each member's position and cell, as they were noted.
    noted: Vec<(Vec3, u32)>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    zs: Vec<f32>,
}

impl Spacing {
    /// Starts afresh, for at `most` so many members of that `width`.
    pub fn clear(&mut self, most: usize, width: f32) {
        let size = (2 * most).max(64).next_power_of_two();
        (self.density, self.mask) = (1.0 / width.max(0.01), size as u32 - 1);
        self.stride = size.isqrt() as u32 | 1;
        self.noted.clear();
        self.starts.clear();
        self.starts.resize(size + 3, 0);
    }

    #[inline]
    pub fn note(&mut self, position: Vec3) {
        self.noted.push((position, self.cell_of(position)));
    }

    /// Makes it ready to answer for those that were noted.
    pub fn sort(&mut self) {
        for &(_, cell) in &self.noted {
            self.starts[cell as usize + 1] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        for coordinates in [&mut self.xs, &mut self.ys, &mut self.zs] {
            coordinates.resize(self.noted.len() + LANES, 0.0);
        }
        // Filling each cell from its end leaves its start behind.
        for &(position, cell) in &self.noted {
            let start = &mut self.starts[cell as usize + 1];
            *start -= 1;
            let place = *start as usize;
            (self.xs[place], self.ys[place], self.zs[place]) = position.into();
        }
    }

    /// How the others press on the member at `position`, who is `height` tall and going `forwards`.
    #[inline]
    pub fn overlaps_at(&self, position: Vec3, forwards: Vec2, height: f32) -> Overlaps {
        let mut sums = Sums::default();
        let middle = self.cell_of(position);
        for row in [
            middle.wrapping_sub(self.stride),
            middle,
            middle + self.stride,
        ] {
            let cell = row & self.mask;
            let members = self.members_of(cell, cell + 2);
            self.add(&mut sums, members, position, forwards, height);
            if cell == 0 || cell == self.mask {
                let across = self.mask - cell + 1;
                let members = self.members_of(across, across);
                self.add(&mut sums, members, position, forwards, height);
            }
        }
        Overlaps {
            push: Vec2::new(sums.x.element_sum(), sums.z.element_sum()),
            ahead: sums.ahead.element_sum(),
            total: sums.total.element_sum(),
            is_heaped: sums.on_spot.element_sum() > 1.0,
        }
    }

    /// All who are within `reach` metres of `position`, and some more, perhaps twice.
    pub fn near(&self, position: Vec3, reach: f32) -> impl Iterator<Item = Vec3> {
        let (middle, cells) = (self.cell_of(position), (reach * self.density).ceil() as i32);
        let rows =
            (-cells..=cells).map(move |row| middle.wrapping_add_signed(row * self.stride as i32));
        let around = rows.flat_map(move |row| {
            (-cells..=cells).map(move |column| row.wrapping_add_signed(column))
        });
        let members =
            around.flat_map(|cell| self.members_of((cell & self.mask) + 1, (cell & self.mask) + 1));
        members.map(|at| Vec3::new(self.xs[at], self.ys[at], self.zs[at]))
    }

    #[inline]
    fn members_of(&self, first: u32, last: u32) -> std::ops::Range<usize> {
        self.starts[first as usize] as usize..self.starts[last as usize + 1] as usize
    }

    #[inline(always)]
    fn add(
        &self,
        sums: &mut Sums,
        members: std::ops::Range<usize>,
        position: Vec3,
        forwards: Vec2,
        height: f32,
    ) {
        let (mut first, end) = (members.start, members.end.min(members.start + MOST_IN_ROW));
        // Running once even for an empty row is cheaper than a branch that cannot be predicted.
        loop {
            let from = |coordinates: &[f32], own: f32| {
                own - Vec4::from_slice(&coordinates[first..first + LANES])
            };
            let x = from(&self.xs, position.x);
            let y = from(&self.ys, position.y);
            let z = from(&self.zs, position.z);
            let counts = Vec4::new(0.0, 1.0, 2.0, 3.0)
                .cmplt(Vec4::splat((end - first) as i32 as f32))
                & y.abs().cmplt(Vec4::splat(height));
            let distance = (x * x + z * z).sqrt();
            let is_apart = distance.cmpgt(Vec4::ZERO);
            let overlap = Vec4::select(
                counts & is_apart,
                (1.0 - distance * self.density).max(Vec4::ZERO),
                Vec4::ZERO,
            );
            let scale = overlap / distance.max(Vec4::splat(1e-9));
            let (x, z) = (x * scale, z * scale);
            sums.x += x;
            sums.z += z;
            sums.ahead += (-x * forwards.x - z * forwards.y).max(Vec4::ZERO);
            sums.total += overlap;
            sums.on_spot += Vec4::select(counts & !is_apart, Vec4::ONE, Vec4::ZERO);
            first += LANES;
            if first >= end {
                if end < members.end {
                    sums.on_spot += 1.0;
                }
                return;
            }
        }
    }

    #[inline]
    fn cell_of(&self, position: Vec3) -> u32 {
        // Rounding down without a call: the sum is positive wherever a navmesh can be.
        let whole = |coordinate: f32| (f64::from(coordinate * self.density) + 1e9) as i32 as u32;
        whole(position.z)
            .wrapping_mul(self.stride)
            .wrapping_add(whole(position.x))
            & self.mask
    }
}

#[derive(Default)]
struct Sums {
    x: Vec4,
    z: Vec4,
    ahead: Vec4,
    total: Vec4,
    on_spot: Vec4,
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::*;

    #[test]
    fn it_finds_the_overlaps_that_comparing_all_pairs_does() {
        for (count, reach) in [(30, 2.0), (500, 10.0), (500, 40.0)] {
            let mut random = Random::new(count);
            let mut draw = |reach: f64| random.between(-reach, reach) as f32;
            let positions: Vec<_> = (0..count)
                .map(|_| Vec3::new(draw(reach), draw(2.0), draw(reach)))
                .collect();
            let mut spacing = Spacing::default();
            spacing.clear(positions.len(), 0.6);
            positions
                .iter()
                .for_each(|&position| spacing.note(position));
            spacing.sort();
            for &own in &positions {
                let others = positions
                    .iter()
                    .filter(|other| **other != own && (other.y - own.y).abs() < 1.6);
                let total: f32 = others
                    .map(|other| (1.0 - other.with_y(own.y).distance(own) / 0.6).max(0.0))
                    .sum();
                assert!((spacing.overlaps_at(own, Vec2::X, 1.6).total - total).abs() < 1e-4);
            }
        }
    }
}
