//! Lines of sight across a map of tiles whose outlines block them. Lengths are the map's pixels.

use glam::{IVec2, Vec2};
use smallvec::{SmallVec, smallvec};

/// The length of a line within which it is taken to pass from one cell straight into another.
const FINEST: f32 = 0.5;

/// Where the line first crosses an edge of `outline`, as a share of its length.
pub fn crossing(from: Vec2, to: Vec2, outline: &[Vec2], is_closed: bool) -> Option<f32> {
    let closing = outline.last().zip(outline.first()).filter(|_| is_closed);
    let edges = outline.windows(2).map(|pair| (&pair[0], &pair[1]));
    let way = to - from;
    let share_at = |(&a, &b): (&Vec2, &Vec2)| {
        // Two edges agree on the side of the corner that they share, so no line slips between them.
        let [side_a, side_b] = [a, b].map(|corner| way.perp_dot(corner - from));
        let share = (a - from).perp_dot(b - a) / way.perp_dot(b - a);
        (side_a * side_b <= 0.0 && (0.0..=1.0).contains(&share)).then_some(share)
    };
    edges.chain(closing).filter_map(share_at).reduce(f32::min)
}

/// Cells of any convex shape: squares, diamonds or hexagons.
pub struct Tiling<F> {
    /// The cell that a point is in.
    pub cell_at: F,
    /// Whether they are rectangles in rows and columns, which is quicker.
    pub is_square: bool,
    /// The least and the greatest coordinates of those that matter.
    pub used: [IVec2; 2],
    /// How many cells beyond its own a tile's outline may reach.
    pub overhang: IVec2,
}

impl<F: Fn(Vec2) -> IVec2> Tiling<F> {
    /// Asks `cross` of each cell whose tile might be on the line, from its start on, until one is.
    pub fn first_crossing(
        &self,
        from: Vec2,
        to: Vec2,
        mut cross: impl FnMut(IVec2) -> Option<f32>,
    ) -> Option<f32> {
        // Rows that are staggered make a straight line waver by one.
        let margin = self.overhang + 1;
        let [low, high] = [self.used[0] - margin, self.used[1] + margin];
        let mut last: Option<IVec2> = None;
        let mut visit = |cell: IVec2| {
            if cell.cmplt(low).any() || cell.cmpgt(high).any() {
                return None;
            }
            let (before, reach) = (last.replace(cell), self.overhang);
            let around = (-reach.y..=reach.y)
                .flat_map(|y| (-reach.x..=reach.x).map(move |x| cell + IVec2::new(x, y)));
            let is_new =
                |other: &IVec2| before.is_none_or(|it| (it - other).abs().cmpgt(reach).any());
            around
                .filter(is_new)
                .filter_map(&mut cross)
                .reduce(f32::min)
        };
        let located = |point| (point, (self.cell_at)(point));
        let (mut point, mut cell) = located(from);
        let mut found = visit(cell);
        let mut ahead: SmallVec<[_; 16]> = smallvec![located(to)];
        while let Some(&(next_point, next)) = ahead.last().filter(|_| found.is_none()) {
            let is_outside = cell.max(next).cmplt(low).any() || cell.min(next).cmpgt(high).any();
            if cell != next && !is_outside {
                let middle = point.midpoint(next_point);
                let steps = (next.as_i64vec2() - cell.as_i64vec2()).abs().element_sum();
                if self.is_square && steps == 1 {
                    found = visit(next);
                } else if middle.distance(point).min(middle.distance(next_point)) > FINEST / 2.0 {
                    ahead.push(located(middle));
                    continue;
                } else {
                    // It may pass through a corner where two walls meet.
                    let passed = [cell.with_x(next.x), cell.with_y(next.y), next];
                    found = passed.into_iter().find_map(&mut visit);
                }
            }
            (point, cell) = (next_point, next);
            ahead.pop();
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use glam::{ivec2, vec2};
    use prowl_random::Random;

    use super::*;

    const SQUARE: [Vec2; 4] = [vec2(0., 0.), vec2(1., 0.), vec2(1., 1.), vec2(0., 1.)];

    /// Cells are the unit squares of a space that `to_map` turns into pixels.
    fn first_crossing(
        to_map: glam::Mat2,
        size: f32,
        walls: &[IVec2],
        line: [Vec2; 2],
    ) -> [bool; 2] {
        let cross = |cell: IVec2| {
            let outline = SQUARE.map(|corner| to_map * (cell.as_vec2() + corner * size));
            crossing(line[0], line[1], &outline, true).filter(|_| walls.contains(&cell))
        };
        let tiling = Tiling {
            cell_at: |point: Vec2| (to_map.inverse() * point).floor().as_ivec2(),
            is_square: to_map.x_axis.y == 0.0,
            used: [IVec2::splat(-10), IVec2::splat(10)],
            overhang: IVec2::splat(size.ceil() as i32 - 1),
        };
        let of_all = walls.iter().any(|&wall| cross(wall).is_some());
        [
            tiling.first_crossing(line[0], line[1], cross).is_some(),
            of_all,
        ]
    }

    #[test]
    fn it_finds_what_a_search_of_all_tiles_would() {
        let mut random = Random::new(1);
        let mut number = |most: usize| random.index(2 * most + 1) as i32 - most as i32;
        let square = glam::Mat2::from_diagonal(vec2(16.0, 16.0));
        let diamond = glam::Mat2::from_cols(vec2(32.0, 16.0), vec2(-32.0, 16.0));
        let mut blocked = 0;
        for (to_map, size) in [(square, 1.0), (square, 2.5), (diamond, 0.9), (diamond, 1.5)] {
            for _ in 0..300 {
                let walls = [(); 12].map(|()| ivec2(number(10), number(10)));
                let line = [0.13, 0.71].map(|odd| ivec2(number(300), number(300)).as_vec2() + odd);
                let [found, expected] = first_crossing(to_map, size, &walls, line);
                assert_eq!(found, expected, "{line:?} {walls:?}");
                blocked += usize::from(found);
            }
        }
        assert!((200..1000).contains(&blocked), "{blocked}");
    }

    #[test]
    fn no_line_slips_through_the_corner_where_two_walls_meet() {
        let square = glam::Mat2::from_diagonal(vec2(16.0, 16.0));
        let line = [vec2(8.0, 8.0), vec2(56.0, 56.0)];
        assert!(first_crossing(square, 1.0, &[ivec2(1, 0), ivec2(0, 1)], line)[0]);
    }

    #[test]
    fn a_line_of_any_length_costs_only_the_map() {
        let square = glam::Mat2::from_diagonal(vec2(16.0, 16.0));
        let line = [vec2(8.0, 8.0), vec2(1e12, 8.0)];
        assert!(first_crossing(square, 1.0, &[ivec2(9, 0)], line)[0]);
        assert!(!first_crossing(square, 1.0, &[ivec2(9, 1)], line)[0]);
    }
}
