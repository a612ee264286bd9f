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
    /// How many more items may be added beyond its edges, where they crowd the outermost cells.
    leeway: usize,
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
            leeway: items.len() / 4 + 16,
        };
        items.iter().for_each(|&item| grid.file(item));
        grid
    }

    /// Adds an item, given as for [`Self::new`].
    pub fn insert(&mut self, (item, least, greatest): (T, Vec2, Vec2)) {
        let end = self.origin + self.size.as_vec2() * self.cell;
        let is_beyond =
            least.cmplt(self.origin - self.cell).any() || greatest.cmpgt(end + self.cell).any();
        self.leeway = self.leeway.saturating_sub(is_beyond.into());
        self.file((item, least, greatest));
    }

    /// Takes out an item, given as it was added.
    pub fn remove(&mut self, (item, least, greatest): (T, Vec2, Vec2))
    where
        T: PartialEq,
    {
        for cell in self.cells_in(least, greatest) {
            self.cells[cell].retain(|other| *other != item);
        }
    }

    /// Whether it had better be made anew.
    pub fn is_outgrown(&self) -> bool {
        self.leeway == 0
    }

    fn file(&mut self, (item, least, greatest): (T, Vec2, Vec2)) {
        for cell in self.cells_in(least, greatest) {
            self.cells[cell].push(item);
        }
    }

    /// The items that may cover `point`.
    pub fn near(&self, point: Vec2) -> &[T] {
        let cell = self.cell_of(point);
        &self.cells[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The items that may overlap a rectangle. One that covers several cells comes for each.
    pub fn within(&self, least: Vec2, greatest: Vec2) -> impl Iterator<Item = T> {
        (self.cells_in(least, greatest)).flat_map(|cell| self.cells[cell].iter().copied())
    }

    fn cells_in(&self, least: Vec2, greatest: Vec2) -> impl Iterator<Item = usize> + use<T> {
        let (first, last, width) = (self.cell_of(least), self.cell_of(greatest), self.size.x);
        (first.y..=last.y).flat_map(move |row| {
            (first.x..=last.x).map(move |column| (row * width + column) as usize)
        })
    }

    fn cell_of(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / self.cell)
            .as_uvec2()
            .min(self.size - 1)
    }
}
