//! Finding the points that are near a place, at a cost that the far ones do not add to.

use foldhash::HashMap;
use glam::{IVec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

/// Metres along the side of a cell.
const CELL: f32 = 16.0;

/// Points, sorted into cells of the ground plane.
#[derive(Clone, Debug, Default)]
pub struct PointGrid {
    points: Vec<Vec3>,
    cells: HashMap<IVec2, SmallVec<[u32; 4]>>,
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() / CELL).floor().as_ivec2()
}

impl PointGrid {
    /// Holds `points` in place of those that it held.
    pub fn fill(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.points.clear();
        self.points.extend(points);
        self.cells.clear();
        for (index, &point) in (0..).zip(&self.points) {
            self.cells.entry(cell_of(point)).or_default().push(index);
        }
    }

    /// The indices of the points within `radius` of `centre`, in order.
    pub fn within(&self, centre: Vec3, radius: f32) -> Vec<usize> {
        let is_near =
            |&index: &usize| self.points[index].distance_squared(centre) <= radius * radius;
        let side = 2.0 * radius / CELL + 2.0;
        if side * side > self.points.len() as f32 {
            return (0..self.points.len()).filter(is_near).collect();
        }
        let [low, high] = [centre - radius, centre + radius].map(cell_of);
        let cells = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
        let held = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        let mut found: Vec<_> = held.map(|&index| index as usize).filter(is_near).collect();
        found.sort_unstable();
        found
    }
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::*;

    #[test]
    fn it_finds_what_a_search_of_all_would() {
        let mut random = Random::new(1);
        let mut point = || Vec3::from([300, 20, 300].map(|most| random.index(most) as f32)) - 150.0;
        let mut points: Vec<_> = (0..500).map(|_| point()).collect();
        points.extend([Vec3::NAN, Vec3::splat(1e30)]);
        let mut grid = PointGrid::default();
        grid.fill(points.iter().copied());
        for radius in [0.0, 7.5, 30.5, 100.5, 1e9] {
            for &centre in points.iter().rev().take(40) {
                let is_near = |&index: &usize| points[index].distance(centre) <= radius;
                let all: Vec<_> = (0..points.len()).filter(is_near).collect();
                assert_eq!(grid.within(centre, radius), all);
            }
        }
    }
}
