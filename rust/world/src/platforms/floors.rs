//! Places to stand, and walking between them.

use std::hash::{Hash, Hasher};

use glam::Vec2;

use super::atlas::{Course, FARTHEST, Top};

/// The most metres of a step that is walked as if it were not there.
const SEAM: f32 = 0.02;
/// Metres by which a point may be under a floor, and still be on it.
const SUNKEN: f32 = 0.12;
/// The most metres above its floor at which a goal is taken to be over it.
const HOVER: f32 = 5.0;
/// Metres by which a goal in a wall or the ground is moved out of it.
const BURIED: f32 = 0.6;

/// Where the feet can rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub column: i32,
    pub top: Top,
}

impl PartialEq for Spot {
    fn eq(&self, other: &Self) -> bool {
        (self.column, self.top.y.to_bits()) == (other.column, other.top.y.to_bits())
    }
}

impl Eq for Spot {}

impl Hash for Spot {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.column, self.top.y.to_bits()).hash(state);
    }
}

/// Offsets of up to `reach` columns, the nearest first.
pub(super) fn outwards(reach: i32) -> impl Iterator<Item = i32> {
    (0..=2 * reach).map(|turn| (turn + 1) / 2 * if turn % 2 == 0 { 1 } else { -1 })
}

impl Course<'_> {
    pub(super) fn point(&self, spot: Spot) -> Vec2 {
        Vec2::new(self.x_of(spot.column), spot.top.y)
    }

    /// Where one column's walk to a `side`, which is 1 or -1, leads.
    pub(super) fn step(&mut self, from: Spot, side: i32) -> Option<Spot> {
        let (column, run) = (from.column + side, self.atlas.spacing * side as f32);
        let joins = |top: &Top| {
            let (a, b) = (from.top.slope * run, top.slope * run);
            top.is_floor && (a.min(b) - SEAM..=a.max(b) + SEAM).contains(&(top.y - from.top.y))
        };
        let top = self.column(column).tops.iter().copied().find(joins)?;
        Some(Spot { column, top })
    }

    /// `from`, and then each spot that up to `most` steps to a `side` lead to.
    pub(super) fn run(&mut self, from: Spot, side: i32, most: i32) -> Vec<Spot> {
        let mut run = vec![from];
        while run.len() as i32 <= most
            && let Some(next) = self.step(run[run.len() - 1], side)
        {
            run.push(next);
        }
        run
    }

    /// Columns from the last place at which a body clings to a ledge to where it stands well on it.
    pub(super) fn inset(&self) -> i32 {
        self.columns_in(self.atlas.half_width) + 2
    }

    /// The floor that a body stands on, or else the one that it is over.
    pub(super) fn spot_of(&mut self, feet: Vec2) -> Option<Spot> {
        let (middle, slack) = (self.column_at(feet.x), SUNKEN + 2.0 * self.atlas.spacing);
        let underfoot = outwards(2).find_map(|offset| {
            let (column, gap) = (middle + offset, |top: &Top| (top.y - feet.y).abs());
            let tops = self.column(column);
            let near = tops
                .tops
                .iter()
                .copied()
                .filter(|top| top.is_floor && gap(top) < slack);
            let top = near.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            Some(Spot { column, top })
        });
        underfoot.or_else(|| self.spot_under(feet))
    }

    /// The floor under `point`, or the nearest if the body would not fit there.
    pub(super) fn spot_under(&mut self, point: Vec2) -> Option<Spot> {
        let (middle, half_width) = (self.column_at(point.x), self.atlas.half_width);
        let passes = [(half_width, SUNKEN), (half_width + BURIED, BURIED)];
        passes.into_iter().find_map(|(aside, lift)| {
            outwards(self.columns_in(aside) + 1).find_map(|offset| {
                let (column, tops) = (middle + offset, self.column(middle + offset));
                let top = tops.top_under(point.y - lift)?;
                // A point high in a low passage is where the head would be.
                let is_open = tops.is_free((point.y + self.atlas.height).min(top.y), top.y);
                let is_fit = top.is_floor && top.y < point.y + HOVER && is_open;
                is_fit.then_some(Spot { column, top })
            })
        })
    }

    /// Where the feet are once the body has come to `point`.
    pub fn ground_of(&mut self, point: Vec2) -> Option<Vec2> {
        let spot = self.spot_under(point)?;
        let is_over = spot.column == self.column_at(point.x);
        Some(Vec2::new(
            if is_over {
                point.x
            } else {
                self.x_of(spot.column)
            },
            spot.top.y,
        ))
    }

    /// The place so many `metres` to the right of `anchor` on its platform, or else just short of its end.
    pub fn along(&mut self, anchor: Vec2, metres: f32) -> Option<Vec2> {
        let (start, inset) = (self.spot_under(anchor)?, self.inset());
        let steps = ((metres.abs() / self.atlas.spacing) as i32).min(FARTHEST);
        let run = self.run(start, if metres < 0.0 { -1 } else { 1 }, steps + inset);
        Some(self.point(run[(run.len() - 1).saturating_sub(inset as usize)]))
    }
}
