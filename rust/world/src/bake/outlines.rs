//! From the squares of a room to the rings round its floor.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec2, Vec3};

use super::columns::CELL;
use super::ground::{Ground, HEADROOM, SIDES};
use super::regions::{Kind, Regions};
use super::{FoundRoom, Ring};

/// Metres of height that one level piece of floor stands for.
const BAND: f32 = 0.6;
/// Metres by which a floor reaches under furniture.
const UNDER_FURNITURE: f32 = 2.5;
/// Metres by which a ring may stray from the squares' edges.
const TOLERANCE: f32 = 0.11;
/// Square metres in the smallest piece of floor, and in the smallest hole that is kept.
const LEAST_PIECE: f32 = 0.3;
const LEAST_HOLE: f32 = 2.0;
/// Square metres in the least that is left of a room beside a marked one.
const LEAST_REST: f32 = 2.0;

pub(super) fn rooms(ground: &Ground, regions: &Regions) -> Vec<FoundRoom> {
    let mut squares = vec![(Vec::new(), 0); regions.kinds.len()];
    for square in (0..ground.squares.len()).filter(|square| regions.kind(*square) == Kind::Room) {
        let (own, marked) = &mut squares[regions.of_square[square] as usize];
        match regions.is_marked[square] {
            true => *marked += 1,
            false => own.push(square),
        }
    }
    // A marked room seldom meets its walls exactly, and the strip that it leaves is no room.
    let is_sliver = |own: &[usize], marked| {
        marked > 0 && (own.len() as f32 * CELL * CELL < LEAST_REST || own.len() * 4 < marked)
    };
    let found = squares
        .iter()
        .filter(|(own, marked)| !own.is_empty() && !is_sliver(own, *marked));
    found
        .filter_map(|(own, _)| room(ground, regions, own))
        .collect()
}

fn room(ground: &Ground, regions: &Regions, squares: &[usize]) -> Option<FoundRoom> {
    let median = |of: &dyn Fn(usize) -> f32| {
        let mut all: Vec<_> = squares.iter().map(|square| of(*square)).collect();
        *all.select_nth_unstable_by(squares.len() / 2, f32::total_cmp)
            .1
    };
    let floor_of = |square: usize| ground.squares[square].span.floor;
    let usual = median(&floor_of);
    let mut bands = BTreeMap::<i32, Vec<usize>>::new();
    for &square in squares {
        bands
            .entry(((floor_of(square) - usual + 0.1) / BAND).floor() as i32)
            .or_default()
            .push(square);
    }
    let (mut outlines, mut middle) = (Vec::new(), None);
    for (band, squares) in bands {
        let level = if band == 0 {
            usual
        } else {
            squares
                .iter()
                .map(|square| floor_of(*square))
                .fold(f32::MAX, f32::min)
        };
        let mut mask = Mask::of(
            squares.iter().map(|square| ground.squares[*square].at),
            band == 0,
        );
        if band == 0 {
            let centre = ground.columns.centre(mask.deepest());
            middle = Some(Vec3::new(centre.x, level, centre.y));
            let is_free = |at: IVec2| {
                ground
                    .square_at(at, level)
                    .is_none_or(|square| regions.kind(square) == Kind::Isolated)
            };
            let is_furniture = |at: IVec2| {
                let above = ground
                    .columns
                    .spans(at)
                    .iter()
                    .find(|span| span.ceiling > level + HEADROOM && span.floor < level + 2.2);
                is_free(at) && above.is_some_and(|span| span.floor > level - 0.1)
            };
            mask.grow((UNDER_FURNITURE / CELL) as u32, false, is_furniture);
            // Into the walls, whose columns hold some of the floor.
            mask.grow(1, true, |at| {
                is_free(at) && ground.columns.is_solid(at, level + 1.0)
            });
        }
        for ring in mask.rings() {
            let corners = simplified(
                &ring
                    .iter()
                    .map(|at| ground.columns.corner(*at))
                    .collect::<Vec<_>>(),
            );
            let area = corners
                .iter()
                .zip(corners.iter().cycle().skip(1))
                .map(|(a, b)| (*a - corners[0]).perp_dot(*b - corners[0]))
                .sum::<f32>()
                / 2.0;
            if !(-LEAST_HOLE..LEAST_PIECE).contains(&area) {
                outlines.push(
                    corners
                        .iter()
                        .map(|at| Vec3::new(at.x, level, at.y))
                        .collect::<Ring>(),
                );
            }
        }
    }
    let headroom = median(&|square| ground.squares[square].span.ceiling - floor_of(square));
    let height = if headroom.is_finite() {
        headroom.clamp(2.0, 20.0)
    } else {
        crate::rooms::Floor::DEFAULT_HEIGHT
    };
    Some(FoundRoom {
        middle: middle.filter(|_| !outlines.is_empty())?,
        outlines,
        height,
    })
}

/// A set of columns.
struct Mask {
    least: IVec2,
    size: IVec2,
    has: Vec<bool>,
}

impl Mask {
    fn of(columns: impl Iterator<Item = IVec2> + Clone, may_grow: bool) -> Self {
        let margin = if may_grow {
            (UNDER_FURNITURE / CELL) as i32 + 2
        } else {
            1
        };
        let least = columns.clone().fold(IVec2::MAX, IVec2::min) - margin;
        let size = columns.clone().fold(IVec2::MIN, IVec2::max) + margin + 1 - least;
        let mut mask = Self {
            least,
            size,
            has: vec![false; size.element_product() as usize],
        };
        columns.for_each(|at| _ = mask.insert(at));
        mask
    }

    fn index(&self, at: IVec2) -> usize {
        ((at.y - self.least.y) * self.size.x + at.x - self.least.x) as usize
    }

    fn has(&self, at: IVec2) -> bool {
        self.has[self.index(at)]
    }

    fn insert(&mut self, at: IVec2) -> bool {
        let index = self.index(at);
        !std::mem::replace(&mut self.has[index], true)
    }

    fn edge(&self) -> Vec<IVec2> {
        let inside = (0..).zip(&self.has).filter(|(_, has)| **has);
        let columns = inside
            .map(|(index, _)| self.least + IVec2::new(index % self.size.x, index / self.size.x));
        columns
            .filter(|at| SIDES.iter().any(|side| !self.has(*at + *side)))
            .collect()
    }

    fn grow(&mut self, steps: u32, is_diagonal: bool, allows: impl Fn(IVec2) -> bool) {
        let mut edge = self.edge();
        for _ in 0..steps {
            let around = |at: IVec2| {
                SIDES.into_iter().flat_map(move |side| {
                    [at + side, at + side + side.perp() * i32::from(is_diagonal)]
                })
            };
            edge = edge
                .into_iter()
                .flat_map(around)
                .filter(|at| !self.has(*at) && allows(*at) && self.insert(*at))
                .collect();
        }
    }

    /// The column that is the most steps from the edge.
    fn deepest(&self) -> IVec2 {
        let mut pending = VecDeque::from(self.edge());
        let (mut left, mut last) = (self.has.clone(), pending[0]);
        pending.iter().for_each(|at| left[self.index(*at)] = false);
        while let Some(at) = pending.pop_front() {
            last = at;
            pending.extend(
                SIDES
                    .map(|side| at + side)
                    .into_iter()
                    .filter(|next| std::mem::take(&mut left[self.index(*next)])),
            );
        }
        last
    }

    /// The corners round each piece, and the other way round each hole.
    fn rings(&self) -> Vec<Vec<IVec2>> {
        const CORNERS: [IVec2; 4] = [IVec2::X, IVec2::ONE, IVec2::Y, IVec2::ZERO];
        let (mut walked, mut rings) = (vec![0u8; self.has.len()], Vec::new());
        for (first, first_side) in self
            .edge()
            .into_iter()
            .flat_map(|at| (0..4).map(move |side| (at, side)))
        {
            let (mut at, mut side, mut ring) = (first, first_side, Vec::new());
            while !self.has(at + SIDES[side]) && walked[self.index(at)] & 1 << side == 0 {
                walked[self.index(at)] |= 1 << side;
                ring.push(at + CORNERS[side]);
                let ahead = at + SIDES[(side + 1) % 4];
                (at, side) = match (self.has(ahead), self.has(ahead + SIDES[side])) {
                    (false, _) => (at, (side + 1) % 4),
                    (true, false) => (ahead, side),
                    (true, true) => (ahead + SIDES[side], (side + 3) % 4),
                };
            }
            rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
        }
        rings
    }
}

/// The corners of a ring that stray from the lines between the others.
fn simplified(ring: &[Vec2]) -> Vec<Vec2> {
    let farthest_from = |from: usize| {
        (0..ring.len())
            .max_by(|a, b| {
                ring[*a]
                    .distance_squared(ring[from])
                    .total_cmp(&ring[*b].distance_squared(ring[from]))
            })
            .unwrap_or(0)
    };
    let one = farthest_from(0);
    let (start, end) = (one.min(farthest_from(one)), one.max(farthest_from(one)));
    let corner = |index: usize| ring[index % ring.len()];
    let (mut kept, mut pending) = (Vec::new(), vec![(end, start + ring.len()), (start, end)]);
    while let Some((from, to)) = pending.pop() {
        let line = corner(to) - corner(from);
        let stray = |index: usize| {
            let offset = corner(index) - corner(from);
            offset.distance(
                line * (offset.dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0),
            )
        };
        match (from + 1..to)
            .max_by(|a, b| stray(*a).total_cmp(&stray(*b)))
            .filter(|index| stray(*index) > TOLERANCE)
        {
            Some(middle) => pending.extend([(middle, to), (from, middle)]),
            None => kept.push(corner(from)),
        }
    }
    kept
}
