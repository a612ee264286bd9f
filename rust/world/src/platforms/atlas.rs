//! The level as one kind of body meets it, in columns that are read when they are needed.

use std::rc::Rc;

use foldhash::HashMap;
use glam::Vec2;
use smallvec::SmallVec;

use super::floors::Spot;
use super::leap::Link;
use super::solid::{Cut, Grown, Solid};

/// Columns that are read at once.
const STRIP: i32 = 128;
/// Columns to a body's width.
const FINENESS: f32 = 5.0;
/// How many times as many there are from above, where a body often all but fills a corridor.
pub(super) const OVERHEAD: i32 = 4;
/// The most columns that a leap crosses.
pub(super) const LONGEST_LEAP: i32 = 2 * STRIP;
/// Columns beyond both ends of a journey within which a way is looked for.
pub(super) const HORIZON: i32 = 6 * STRIP;
/// The most columns that a search goes from its start.
pub(super) const FARTHEST: i32 = 64 * STRIP;
/// Seconds for which what has been read is trusted.
const FRESH: f64 = 0.5;
/// Seconds after which what nobody has asked about is dropped.
const FORGOTTEN: f64 = 60.0;
/// Metres that are as good as none.
pub(super) const HAIR: f32 = 0.004;

/// The level's fixed colliders.
pub trait Scenery {
    /// Those that reach between these two x, at any height, always in the same order.
    fn solids(&mut self, left: f32, right: f32) -> Vec<Solid>;
}

/// What a body is, and what it can do.
#[derive(Clone, Debug, PartialEq)]
pub struct Athlete {
    /// Its corners, from its feet.
    pub shape: Vec<Vec2>,
    /// Metres a second, sideways in the air.
    pub speed: f32,
    /// Metres a second squared, or 0 for one who is seen from above.
    pub gravity: f32,
    /// Metres: the highest ledge that it jumps onto, and the farthest that it drops.
    pub jump_height: f32,
    /// See `jump_height`.
    pub drop_height: f32,
    /// The steepest floor, as a rise for each metre.
    pub steepest: f32,
}

impl Athlete {
    /// One who is seen from above, and so has only a `shape`.
    pub fn overhead(shape: Vec<Vec2>) -> Self {
        Self {
            shape,
            speed: 1.0,
            gravity: 0.0,
            jump_height: 0.0,
            drop_height: 0.0,
            steepest: 0.0,
        }
    }
}

/// Something that stops a fall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Top {
    pub y: f32,
    pub slope: f32,
    pub is_floor: bool,
    pub is_one_way: bool,
}

/// Both lists go downwards.
#[derive(Debug, Default)]
pub(super) struct Column {
    /// From the top to the bottom of each stretch where the feet cannot be.
    pub walls: SmallVec<[(f32, f32); 4]>,
    pub tops: SmallVec<[Top; 4]>,
}

impl Column {
    fn of(mut cuts: Vec<(Cut, bool)>, steepest: f32, shoulder: f32) -> Self {
        cuts.sort_by(|a, b| a.0.top.total_cmp(&b.0.top));
        let top = |cut: &Cut, is_one_way| Top {
            y: cut.top,
            slope: cut.slope,
            is_floor: cut.slope.abs() <= steepest,
            is_one_way,
        };
        let mut column = Self::default();
        for (cut, _) in cuts.iter().filter(|(_, is_one_way)| !is_one_way) {
            match column.walls.last_mut() {
                Some((_, bottom)) if cut.top < *bottom + HAIR => *bottom = bottom.max(cut.bottom),
                _ => {
                    column.walls.push((cut.top, cut.bottom));
                    column.tops.push(top(cut, false));
                }
            }
        }
        for (cut, _) in cuts.iter().filter(|(_, is_one_way)| *is_one_way) {
            // A round foot makes each tile's top curve down under its neighbour's.
            let is_covered = |top: &Top| (top.y - HAIR..=top.y + shoulder).contains(&cut.top);
            if !column.tops.iter().any(is_covered) && column.is_free(cut.top, cut.top) {
                column.tops.push(top(cut, true));
            }
        }
        column.tops.sort_by(|a, b| a.y.total_cmp(&b.y));
        column
    }

    /// Whether the feet can be anywhere from `high` down to `low`.
    pub fn is_free(&self, high: f32, low: f32) -> bool {
        (self.walls.iter()).all(|&(top, bottom)| low <= top + HAIR || high >= bottom)
    }

    /// The first top at `y` or under it.
    pub fn top_under(&self, y: f32) -> Option<Top> {
        self.tops.iter().copied().find(|top| top.y >= y)
    }

    /// The y to which the feet can rise from `y`.
    pub fn ceiling(&self, y: f32) -> f32 {
        let above = self.walls.iter().rev().find(|(_, bottom)| *bottom <= y);
        above.map_or(f32::NEG_INFINITY, |(_, bottom)| *bottom)
    }
}

struct Strip {
    solids: Vec<Solid>,
    columns: Vec<Rc<Column>>,
    /// When it was last read.
    read_at: f64,
}

/// What is known of a level. Bodies that are alike share one.
pub struct Atlas {
    pub(super) athlete: Athlete,
    /// Metres from the feet to the body's farther side.
    pub(super) half_width: f32,
    /// Metres from the feet to the body's top.
    pub(super) height: f32,
    /// Metres between columns.
    pub(super) spacing: f32,
    strips: HashMap<i32, Strip>,
    pub(super) links: HashMap<Spot, Rc<[Link]>>,
    /// Counts the changes that have been found.
    pub(super) revision: u64,
}

impl Atlas {
    /// An empty one.
    pub fn new(athlete: Athlete) -> Self {
        let sides = athlete.shape.iter().map(|corner| corner.x.abs());
        let half_width = sides.fold(0.05, f32::max);
        let finer = if athlete.gravity > 0.0 { 1 } else { OVERHEAD };
        Self {
            height: athlete
                .shape
                .iter()
                .map(|corner| -corner.y)
                .fold(0.0, f32::max),
            athlete,
            half_width,
            spacing: 2.0 * half_width / FINENESS / finer as f32,
            strips: HashMap::default(),
            links: HashMap::default(),
            revision: 0,
        }
    }

    /// Whom it is for.
    pub fn athlete(&self) -> &Athlete {
        &self.athlete
    }

    /// Opens it for questions, at `now` seconds on a clock that all who share it agree on.
    pub fn over<'a>(&'a mut self, scenery: &'a mut dyn Scenery, now: f64) -> Course<'a> {
        Course {
            atlas: self,
            scenery,
            now,
            trusts_from: now - FRESH,
        }
    }

    fn columns(&self, strip: i32, solids: &[Solid]) -> Vec<Rc<Column>> {
        let mut cuts: Vec<Vec<_>> = (0..STRIP).map(|_| Vec::new()).collect();
        let first = strip * STRIP;
        for solid in solids {
            let grown = Grown::new(solid, &self.athlete.shape);
            let (left, right) = grown.extent().unwrap_or_default();
            let [left, right] = [left, right].map(|x| (x / self.spacing) as i32);
            for column in
                left.saturating_sub(1).max(first)..right.saturating_add(1).min(first + STRIP)
            {
                let cut = grown.cut(column as f32 * self.spacing);
                cuts[(column - first) as usize].extend(cut.map(|cut| (cut, solid.is_one_way)));
            }
        }
        let column = |cuts| Rc::new(Column::of(cuts, self.athlete.steepest, self.half_width));
        cuts.into_iter().map(column).collect()
    }
}

/// An [`Atlas`], with the level that it reads from.
pub struct Course<'a> {
    pub(super) atlas: &'a mut Atlas,
    scenery: &'a mut dyn Scenery,
    now: f64,
    /// What was read before this time is read again.
    trusts_from: f64,
}

impl Course<'_> {
    /// Reads again all that is asked about from now on, as the level may just have changed.
    pub fn doubt(&mut self) {
        self.trusts_from = self.now;
    }

    /// The column that is nearest to `x`.
    pub(super) fn column_at(&self, x: f32) -> i32 {
        (x / self.atlas.spacing).round().clamp(-1e8, 1e8) as i32
    }

    pub(super) fn x_of(&self, column: i32) -> f32 {
        column as f32 * self.atlas.spacing
    }

    /// How many columns it takes to span so many `metres`, up to a leap's.
    pub(super) fn columns_in(&self, metres: f32) -> i32 {
        ((metres / self.atlas.spacing).ceil() as i32).min(LONGEST_LEAP)
    }

    pub(super) fn column(&mut self, column: i32) -> Rc<Column> {
        let (index, place) = (column.div_euclid(STRIP), column.rem_euclid(STRIP) as usize);
        match self.atlas.strips.get(&index) {
            Some(strip) if strip.read_at >= self.trusts_from => strip.columns[place].clone(),
            _ => self.read(index).columns[place].clone(),
        }
    }

    /// Takes in any change to the level within so many columns of `column`.
    pub(super) fn refresh(&mut self, column: i32, reach: i32) {
        for index in (column - reach).div_euclid(STRIP)..=(column + reach).div_euclid(STRIP) {
            self.column(index * STRIP);
        }
    }

    fn read(&mut self, index: i32) -> &Strip {
        let [left, right] = [index, index + 1].map(|index| self.x_of(index * STRIP));
        let (atlas, read_at) = (&mut *self.atlas, self.now);
        let solids = (self.scenery).solids(left - atlas.half_width, right + atlas.half_width);
        let (old, reach) = (atlas.strips.remove(&index), LONGEST_LEAP / STRIP + 1);
        let columns = match old {
            Some(old) if old.solids == solids => old.columns,
            _ => {
                atlas.revision += u64::from(old.is_some());
                atlas
                    .strips
                    .retain(|_, strip| strip.read_at > read_at - FORGOTTEN);
                // A link is found only from strips that have been read, so a new one outdates none.
                let strips = &atlas.strips;
                atlas.links.retain(|spot, _| {
                    let own = spot.column.div_euclid(STRIP);
                    strips.contains_key(&own) && (old.is_none() || (own - index).abs() > reach)
                });
                atlas.columns(index, &solids)
            }
        };
        atlas.strips.entry(index).or_insert(Strip {
            solids,
            columns,
            read_at,
        })
    }
}
