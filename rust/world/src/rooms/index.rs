//! A grid over the building's plan, so that a lookup reads only what is nearby.

use glam::{UVec2, Vec2};

/// The least metres along a cell's side.
const LEAST_CELL: f32 = 2.0;
/// The most cells along the grid's side.
const MOST_CELLS: f32 = 256.0;

/// Items filed by the rectangles that they cover.
#[derive(Clone, Debug)]
pub(crate) struct Grid<T> {
    origin: Vec2,
    /// Metres along a cell's side.
    cell: f32,
    size: UVec2,
    cells: Vec<Vec<T>>,
}

impl<T: Copy> Grid<T> {
    /// Files each item under its least and greatest corners.
    pub fn new(items: &[(T, Vec2, Vec2)]) -> Self {
        let origin = items
            .iter()
            .map(|item| item.1)
            .reduce(Vec2::min)
            .unwrap_or_default();
        let end = items
            .iter()
            .map(|item| item.2)
            .reduce(Vec2::max)
            .unwrap_or_default();
        let cell = ((end - origin).max_element() / MOST_CELLS).max(LEAST_CELL);
        let size = ((end - origin) / cell)
            .min(Vec2::splat(MOST_CELLS))
            .as_uvec2()
            + 1;
        let cells = vec![Vec::new(); size.element_product() as usize];
        let mut grid = Self {
            origin,
            cell,
            size,
            cells,
        };
        for &(item, least, greatest) in items {
            let (first, last) = (grid.cell_of(least), grid.cell_of(greatest));
            for row in first.y..=last.y {
                for column in first.x..=last.x {
                    grid.cells[(row * size.x + column) as usize].push(item);
                }
            }
        }
        grid
    }

    /// The items that may cover `point`.
    pub fn near(&self, point: Vec2) -> &[T] {
        let cell = self.cell_of(point);
        &self.cells[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The items that may overlap a rectangle. One that covers several cells comes for each.
    pub fn within(&self, least: Vec2, greatest: Vec2) -> impl Iterator<Item = T> {
        let (first, last) = (self.cell_of(least), self.cell_of(greatest));
        (first.y..=last.y)
            .flat_map(move |row| (first.x..=last.x).map(move |column| row * self.size.x + column))
            .flat_map(|cell| self.cells[cell as usize].iter().copied())
    }

    fn cell_of(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.cell)
            .as_uvec2()
            .min(self.size - 1)
    }
}
