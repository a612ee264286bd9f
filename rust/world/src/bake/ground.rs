//! The squares of floor that one can stand on, and the steps between them.

use glam::{IVec2, Vec3};

use super::columns::{Columns, Span};

/// Metres of free space in which one can walk.
pub(super) const HEADROOM: f32 = 1.5;
/// Metres that one can step up.
pub(super) const STEP: f32 = 0.4;
/// Metres in the thickest wall that a narrow doorway leads through. A longer way is a passage.
pub(super) const THICKEST_WALL: f32 = 1.2;
/// Stands for no square, or no region.
pub(super) const NONE: u32 = u32::MAX;
/// In turn, each a quarter turn from the last.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

pub(super) struct Square {
    pub at: IVec2,
    pub span: Span,
    /// The square that one steps to on each of the [`SIDES`].
    pub next: [u32; 4],
}

impl Square {
    /// The height at which a wall is solid and furniture is not.
    pub fn wall_level(&self) -> f32 {
        const UNDER_A_ROOF: f32 = 2.25;
        const IN_THE_OPEN: f32 = 1.7;
        match self.is_roofed() {
            true => (self.span.floor + UNDER_A_ROOF).min(self.span.ceiling - 0.1),
            false => self.span.floor + IN_THE_OPEN,
        }
    }

    pub fn is_roofed(&self) -> bool {
        self.span.ceiling.is_finite()
    }

    pub fn neighbours(&self) -> impl Iterator<Item = usize> + use<> {
        self.next
            .into_iter()
            .filter(|next| *next != NONE)
            .map(|next| next as usize)
    }
}

pub(super) struct Ground {
    pub columns: Columns,
    pub squares: Vec<Square>,
    /// See [`THICKEST_WALL`].
    pub thickest_wall: f32,
    /// For each column, and one more, the place of its lowest square.
    first: Vec<u32>,
}

impl Ground {
    pub fn of(columns: Columns) -> Self {
        let (mut squares, mut first) = (Vec::new(), vec![0]);
        for at in
            (0..columns.size.y).flat_map(|y| (0..columns.size.x).map(move |x| IVec2::new(x, y)))
        {
            let floors = columns
                .spans(at)
                .iter()
                .filter(|span| span.is_flat && span.ceiling - span.floor >= HEADROOM);
            squares.extend(floors.map(|&span| Square {
                at,
                span,
                next: [NONE; 4],
            }));
            first.push(squares.len() as u32);
        }
        let mut ground = Self {
            columns,
            squares,
            thickest_wall: THICKEST_WALL,
            first,
        };
        for index in 0..ground.squares.len() {
            let Square { at, span, .. } = ground.squares[index];
            ground.squares[index].next = SIDES.map(|side| {
                let fits = |next: &usize| {
                    let other = ground.squares[*next].span;
                    span.ceiling.min(other.ceiling) - span.floor.max(other.floor) >= HEADROOM
                };
                ground
                    .square_at(at + side, span.floor)
                    .filter(fits)
                    .map_or(NONE, |next| next as u32)
            });
        }
        ground
    }

    /// The squares of a column, from the bottom up.
    #[inline]
    pub fn squares_at(&self, at: IVec2) -> std::ops::Range<usize> {
        let range = |column: usize| self.first[column] as usize..self.first[column + 1] as usize;
        self.columns.index(at).map_or(0..0, range)
    }

    /// The one within a step of that `height`.
    #[inline]
    pub fn square_at(&self, at: IVec2, height: f32) -> Option<usize> {
        self.squares_at(at)
            .find(|square| (self.squares[*square].span.floor - height).abs() <= STEP)
    }

    pub fn position(&self, square: usize) -> Vec3 {
        let Square { at, span, .. } = &self.squares[square];
        let centre = self.columns.centre(*at);
        Vec3::new(centre.x, span.floor, centre.y)
    }

    /// Whether a wall is on that side of `square`.
    #[inline]
    pub fn has_wall(&self, square: &Square, side: usize) -> bool {
        square.next[side] == NONE
            && self
                .columns
                .is_solid(square.at + SIDES[side], square.wall_level())
    }

    /// Numbers the groups of squares that are joined by steps which `joins` allows. Gives their count too.
    pub fn groups(&self, joins: impl Fn(usize, usize) -> bool) -> (Vec<u32>, usize) {
        let (mut groups, mut count, mut pending) = (vec![NONE; self.squares.len()], 0, Vec::new());
        for first in 0..groups.len() {
            if groups[first] != NONE || !joins(first, first) {
                continue;
            }
            groups[first] = count;
            pending.push(first);
            while let Some(square) = pending.pop() {
                for next in self.squares[square].neighbours() {
                    if groups[next] == NONE && joins(square, next) {
                        groups[next] = count;
                        pending.push(next);
                    }
                }
            }
            count += 1;
        }
        (groups, count as usize)
    }
}
