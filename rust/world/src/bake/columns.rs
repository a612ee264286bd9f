//! A level as a grid of upright columns, each with its stretches of free space.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::sites::{Site, bounds};
use crate::rooms::Triangle;

/// Metres along a column's side.
pub(super) const CELL: f32 = 0.1;
/// The cosine of the steepest slope that can be walked.
const LEAST_FLATNESS: f32 = 0.64;
/// Metres of free space below which a stretch is not kept.
const THINNEST: f32 = 0.1;
/// A point in a column, in columns. It is off the diagonal, along which square faces are parted.
const PLUMB: Vec2 = Vec2::new(0.513, 0.371);
/// The rows that are filled at a time, which bounds the memory.
const STRIP: i32 = 16;

/// Free space between two heights, either of which may be infinite.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub floor: f32,
    pub ceiling: f32,
    pub is_flat: bool,
    /// Its ceiling is the back of a face, as it is inside a solid.
    pub sees_back: bool,
    /// It lies between the underside of some solid and its top, whatever other faces are between.
    pub is_buried: bool,
}

/// What a face fills of one column.
#[derive(Clone, Copy)]
struct Solid {
    low: f32,
    high: f32,
    is_flat: bool,
    faces_up: bool,
    /// Whether the face is over the column's [`PLUMB`], as only one of a surface's faces is.
    is_crossed: bool,
}

pub(super) struct Columns {
    origin: Vec2,
    pub size: IVec2,
    /// For each column, and one more, the place of its lowest span.
    first: Vec<u32>,
    spans: Vec<Span>,
}

impl Columns {
    pub fn of(site: &Site) -> Self {
        // Off the round numbers at which walls stand.
        let origin = site.least - CELL * 0.263;
        let size = ((site.most - origin) / CELL).ceil().as_ivec2();
        let mut strips = vec![Vec::new(); (size.y / STRIP + 1) as usize];
        for face in &site.faces {
            let (least, most) = bounds(face);
            let strip = |z: f32| {
                (((z - origin.y) / CELL) as i32).clamp(0, size.y - 1) as usize / STRIP as usize
            };
            strips[strip(least.y)..=strip(most.y)]
                .iter_mut()
                .for_each(|faces| faces.push(face));
        }
        let mut columns = Self {
            origin,
            size,
            first: vec![0],
            spans: Vec::new(),
        };
        let mut solids = vec![Vec::new(); (STRIP * size.x) as usize];
        for (start, faces) in (0..size.y).step_by(STRIP as usize).zip(strips) {
            let rows = start..(start + STRIP).min(size.y);
            faces
                .into_iter()
                .for_each(|face| columns.fill(face, rows.clone(), &mut solids));
            solids[..rows.len() * size.x as usize]
                .iter_mut()
                .for_each(|solids| columns.push(solids));
        }
        columns
    }

    /// Adds `face` to the `solids` of each column in those `rows` that it touches.
    fn fill(&self, face: &Triangle, rows: std::ops::Range<i32>, solids: &mut [Vec<Solid>]) {
        let [a, b, c] = *face;
        let normal = (c - a).cross(b - a).normalize_or_zero();
        let (is_flat, faces_up) = (normal.y.abs() >= LEAST_FLATNESS, normal.y > 0.1);
        let is_level = a.y == b.y && b.y == c.y;
        let corners = face.map(|corner| {
            let at = (corner.xz() - self.origin) / CELL;
            Vec3::new(at.x, corner.y, at.y)
        });
        let is_over = |point: Vec2| {
            let [a, b, c] = corners.map(|corner| corner.xz() - point);
            let turns = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
            turns.iter().all(|turn| turn * normal.y > 0.0)
        };
        let [near, far] = extent(&corners, 2);
        for row in (near.floor() as i32).max(rows.start)..(far.floor() as i32 + 1).min(rows.end) {
            let band = slice(&corners, 2, row as f32);
            let [left, right] = extent(&band, 0);
            for column in (left.floor() as i32).max(0)..(right.floor() as i32 + 1).min(self.size.x)
            {
                let [low, high] = if is_level {
                    [a.y; 2]
                } else {
                    extent(&slice(&band, 0, column as f32), 1)
                };
                if low <= high {
                    let solid = Solid {
                        low,
                        high,
                        is_flat,
                        faces_up,
                        is_crossed: normal.y.abs() > 0.1
                            && is_over(IVec2::new(column, row).as_vec2() + PLUMB),
                    };
                    solids[((row - rows.start) * self.size.x + column) as usize].push(solid);
                }
            }
        }
    }

    /// Adds the next column, which has these `solids`, and empties them.
    fn push(&mut self, solids: &mut Vec<Solid>) {
        const SAME_TOP: f32 = 0.05;
        solids.sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        let mut span = Span {
            floor: f32::NEG_INFINITY,
            ceiling: f32::INFINITY,
            is_flat: false,
            sees_back: false,
            is_buried: false,
        };
        let first = self.spans.len();
        for (index, solid) in solids.iter().enumerate() {
            if solid.low - span.floor >= THINNEST {
                let mut lowest = solids[index..]
                    .iter()
                    .take_while(|other| other.low < solid.low + 0.01);
                self.spans.push(Span {
                    ceiling: solid.low,
                    sees_back: lowest.all(|other| other.faces_up),
                    ..span
                });
            }
            if solid.high > span.floor - SAME_TOP {
                span.is_flat = solid.is_flat || span.is_flat && solid.high < span.floor + SAME_TOP;
            }
            span.floor = span.floor.max(solid.high);
        }
        bury(&mut self.spans[first..], solids);
        self.spans.push(span);
        self.first.push(self.spans.len() as u32);
        solids.clear();
    }

    #[inline]
    pub fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all())
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / CELL).floor().as_ivec2()
    }

    #[inline]
    pub fn centre(&self, at: IVec2) -> Vec2 {
        self.corner(at) + CELL / 2.0
    }

    #[inline]
    pub fn corner(&self, at: IVec2) -> Vec2 {
        self.origin + at.as_vec2() * CELL
    }

    /// From the bottom up. There are none beyond the grid.
    #[inline]
    pub fn spans(&self, at: IVec2) -> &[Span] {
        self.index(at).map_or(&[], |index| {
            &self.spans[self.first[index] as usize..self.first[index + 1] as usize]
        })
    }

    /// The free space at that `height`.
    #[inline]
    pub fn span_at(&self, at: IVec2, height: f32) -> Option<&Span> {
        self.spans(at)
            .iter()
            .find(|span| span.floor < height && height < span.ceiling)
    }

    /// Whether something is there. Nothing is beyond the grid.
    #[inline]
    pub fn is_solid(&self, at: IVec2, height: f32) -> bool {
        self.span_at(at, height).is_none() && self.index(at).is_some()
    }
}

/// Marks the `spans` of a column that are inside its `solids`. A face with no partner, such as a
/// floor that is only a plane, buries nothing.
fn bury(spans: &mut [Span], solids: &mut Vec<Solid>) {
    // Of two faces in one place the underside is first, so that a two-sided plane pairs with itself.
    let height = |solid: &Solid| {
        if solid.faces_up {
            solid.high + 0.01
        } else {
            solid.low
        }
    };
    solids.retain(|solid| solid.is_crossed);
    solids.sort_unstable_by(|a, b| height(a).total_cmp(&height(b)));
    let mut undersides = SmallVec::<[f32; 8]>::new();
    for solid in solids {
        if !solid.faces_up {
            undersides.push(solid.low);
        } else if let Some(underside) = undersides.pop() {
            let above = spans.partition_point(|span| span.floor < underside);
            spans[above..]
                .iter_mut()
                .take_while(|span| span.ceiling <= solid.high)
                .for_each(|span| span.is_buried = true);
        }
    }
}

type Polygon = SmallVec<[Vec3; 8]>;

fn extent(corners: &[Vec3], axis: usize) -> [f32; 2] {
    let widen =
        |[low, high]: [f32; 2], corner: &Vec3| [low.min(corner[axis]), high.max(corner[axis])];
    corners.iter().fold([1e9, -1e9], widen)
}

/// The part of a convex polygon from `start` to one more, along `axis`.
fn slice(corners: &[Vec3], axis: usize, start: f32) -> Polygon {
    let mut part = Polygon::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if (start..=start + 1.0).contains(&from[axis]) {
            part.push(from);
        }
        let planes = if from[axis] < to[axis] {
            [start, start + 1.0]
        } else {
            [start + 1.0, start]
        };
        for plane in planes
            .into_iter()
            .filter(|plane| (from[axis] - plane) * (to[axis] - plane) < 0.0)
        {
            part.push(from.lerp(to, (plane - from[axis]) / (to[axis] - from[axis])));
        }
    }
    part
}
