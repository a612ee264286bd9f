//! Judging one gap, by how the space widens on its two sides and by what is over it.

use foldhash::HashSet;
use glam::{Vec2, Vec3};

use super::columns::CELL;
use super::gaps::Gap;
use super::ground::{Ground, NONE, SIDES};
use crate::rooms::Doorway;

/// Metres in the narrowest doorway. Anything less is a crack.
const NARROWEST: f32 = 0.55;
/// Metres in the widest doorway that has no lintel.
const WIDEST_BARE: f32 = 3.4;
/// Metres by which the space is wider where a jamb ends.
const REVEAL: f32 = 0.25;
/// Metres of free way that a doorway has before it.
const LEAST_DEPTH: f32 = 0.45;
/// Metres across the largest pillar.
const PILLAR: f32 = 1.5;
/// Metres of height that a doorway with nothing over it is given.
const OPEN_HEIGHT: f32 = 3.0;

/// In order of how sure it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// A passage opens on a room. It gets no door.
    Mouth,
    /// A gap between the end of a wall and the side of another.
    Corner,
    /// A gap in a wall.
    Bare,
    /// Too narrow to pass.
    Crack,
    Lintel,
    /// It has a door already.
    Marked,
}

impl Evidence {
    pub fn is_doorway(self) -> bool {
        matches!(self, Self::Corner | Self::Bare | Self::Lintel)
    }
}

/// The space on one side of a gap.
#[derive(Clone, Copy)]
struct Side {
    /// Metres from the gap to where it widens.
    jamb: f32,
    /// The greatest width soon after, over the gap's.
    widening: f32,
    /// Whether it widens to the left and to the right.
    is_even: bool,
}

pub(super) struct Probe<'a> {
    ground: &'a Ground,
    /// For each square, the cut that it is in.
    cuts: &'a [u32],
    gap: &'a Gap,
    centre: Vec2,
    across: Vec2,
    width: f32,
    floor: f32,
    /// The height at which it feels for walls.
    level: f32,
}

impl<'a> Probe<'a> {
    pub(super) fn new(ground: &'a Ground, cuts: &'a [u32], gap: &'a Gap) -> Option<Self> {
        let square = &ground.squares[gap.square];
        let [start, end] = gap.ends.map(|end| ground.columns.centre(end));
        let probe = Self {
            ground,
            cuts,
            gap,
            centre: start.midpoint(end),
            across: gap.across(),
            width: gap.width(),
            floor: square.span.floor,
            level: square.wall_level(),
        };
        let is_clear = |way: Vec2| {
            probe.run(probe.centre, way, probe.width / 2.0) > probe.width / 2.0 - 2.0 * CELL
        };
        (cuts[gap.square] == NONE && is_clear(probe.across) && is_clear(-probe.across))
            .then_some(probe)
    }

    fn is_blocked(&self, point: Vec2) -> bool {
        let at = self.ground.columns.at(point);
        let is_cut = |square: usize| self.cuts[square] != NONE;
        self.ground.columns.is_solid(at, self.level)
            || self.ground.square_at(at, self.floor).is_some_and(is_cut)
    }

    /// Metres of free way from `start`, up to `most`.
    fn run(&self, start: Vec2, way: Vec2, most: f32) -> f32 {
        // Less than a column's side, or a thin wall at an angle could be stepped over.
        let steps = (0..).map(|step| step as f32 * CELL * 0.7);
        let mut within = steps.take_while(|distance| *distance < most);
        within
            .find(|distance| self.is_blocked(start + way * *distance))
            .unwrap_or(most)
    }

    /// The width of the space at `point`, along the gap, up to `most`.
    fn width_at(&self, point: Vec2, most: f32) -> f32 {
        let one = self.run(point, self.across, most);
        one + self.run(point, -self.across, most - one)
    }

    /// `None` unless the space widens within `reach` metres along `way`, and goes on.
    fn side(&self, way: Vec2, reach: f32) -> Option<Side> {
        let beyond = 1.0 + self.width / 2.0;
        let depth = self.run(self.centre, way, reach + beyond);
        let distances = || {
            (0..)
                .map(|step| step as f32 * CELL)
                .take_while(|distance| *distance < depth)
        };
        let width = |distance: f32, most: f32| self.width_at(self.centre + way * distance, most);
        let wider = self.width + REVEAL;
        let jamb = distances()
            .take_while(|distance| *distance <= reach)
            .find(|distance| width(*distance, wider + CELL) >= wider)?;
        let after = distances()
            .skip_while(|distance| *distance < jamb)
            .take_while(|distance| *distance < jamb + beyond);
        let widest = after
            .step_by(2)
            .map(|distance| width(distance, self.width * 3.0))
            .fold(0.0, f32::max);
        let (past, half) = (
            self.centre + way * (jamb + 2.0 * CELL),
            self.width / 2.0 + CELL * 1.5,
        );
        let is_even = [self.across, -self.across]
            .iter()
            .all(|way| self.run(past, *way, half) >= half);
        (depth >= jamb + LEAST_DEPTH).then_some(Side {
            is_even,
            jamb,
            widening: widest / self.width,
        })
    }

    pub(super) fn as_doorway(&self) -> Option<(Doorway, Evidence)> {
        let normal = self.across.perp();
        if self.width < NARROWEST {
            return (!self.has_pillar()).then(|| (self.doorway(0.0), Evidence::Crack));
        }
        let thickest = (1.1 * self.width).max(self.ground.thickest_wall);
        let sides = [normal, -normal].map(|way| self.side(way, thickest));
        if let Some(shift) = self.lintel(sides) {
            let is_colonnade = self.width > 2.0 && self.has_pillar();
            return (!is_colonnade).then(|| (self.doorway(shift), Evidence::Lintel));
        }
        let (front, back) = (sides[0]?, sides[1]?);
        let thickness = front.jamb + back.jamb;
        // The wider or the thicker it is, the less like a door.
        let needed = 1.5
            + 0.4 * (self.width - 1.2).clamp(0.0, 1.5)
            + 0.5 * (thickness - 0.7).clamp(0.0, 1.0);
        let shift = (front.jamb - back.jamb) / 2.0;
        let is_doorway = self.width <= WIDEST_BARE
            && thickness <= thickest + CELL
            && front.widening.min(back.widening) >= needed
            && self.is_level(shift, thickness / 2.0 + 0.3)
            && !self.has_pillar();
        let evidence = if front.is_even || back.is_even {
            Evidence::Bare
        } else {
            Evidence::Corner
        };
        is_doorway.then(|| (self.doorway(shift), evidence))
    }

    /// If it has a lintel, the metres along its normal to the middle of that.
    fn lintel(&self, sides: [Option<Side>; 2]) -> Option<f32> {
        let normal = self.across.perp();
        let ceiling = |point: Vec2| {
            Some(
                self.ground
                    .columns
                    .span_at(self.ground.columns.at(point), self.level)?
                    .ceiling,
            )
        };
        let own = ceiling(self.centre).filter(|own| (1.75..5.0).contains(&(own - self.floor)))?;
        let [left, right] =
            [-0.25, 0.25].map(|share| ceiling(self.centre + self.across * self.width * share));
        // A low beam alone parts a corridor, but a high one needs jambs.
        let has_jambs = sides.iter().all(Option::is_some);
        let rise = if has_jambs { 0.12 } else { 0.3 };
        let edge = |way: Vec2| {
            let mut distances = (1..=12)
                .map(|step| step as f32 * CELL)
                .take_while(|distance| !self.is_blocked(self.centre + way * *distance));
            distances.find(|distance| {
                ceiling(self.centre + way * *distance).is_some_and(|beyond| beyond >= own + rise)
            })
        };
        let (front, back) = (edge(normal)?, edge(-normal)?);
        let shift = (front - back) / 2.0;
        let leads_on = |way: Vec2| {
            self.run(self.centre + normal * shift, way, 1.0)
                >= ((front + back) / 2.0 + 0.3).min(1.0)
        };
        let is_lintel = (left? - right?).abs() < 0.3
            && front + back <= 1.4
            && (has_jambs || own - self.floor <= 2.5)
            && leads_on(normal)
            && leads_on(-normal)
            && self.is_level(shift, 0.0);
        is_lintel.then_some(shift)
    }

    /// The end of a passage, where it opens on a room of twice its width each way.
    pub(super) fn as_mouth(&self) -> Option<(Doorway, Evidence)> {
        let size = (2.0 * self.width).max(self.width + 1.5);
        let opens = |way: Vec2| {
            let is_wide = |distance: f32, least: f32| {
                self.width_at(self.centre + way * distance, least + CELL) >= least
            };
            is_wide(2.0 * CELL, self.width + REVEAL)
                && self.run(self.centre, -way, self.width) >= self.width
                && self.run(self.centre, way, size) >= size
                && [0.3, 0.6, 0.9]
                    .into_iter()
                    .all(|share| is_wide(size * share, size))
        };
        let normal = self.across.perp();
        let is_mouth =
            self.width >= NARROWEST && (opens(normal) || opens(-normal)) && !self.has_pillar();
        is_mouth.then(|| (self.doorway(0.0), Evidence::Mouth))
    }

    /// Whether there is level floor in the middle of the threshold, and `reach` metres to each side.
    fn is_level(&self, shift: f32, reach: f32) -> bool {
        [shift - reach, shift, shift + reach]
            .into_iter()
            .all(|distance| {
                let square = self.ground.square_at(
                    self.ground
                        .columns
                        .at(self.centre + self.across.perp() * distance),
                    self.floor,
                );
                square.is_some_and(|square| {
                    (self.ground.squares[square].span.floor - self.floor).abs() < 0.25
                })
            })
    }

    /// Whether an end stands free, is small, and is not a short piece of the same wall.
    fn has_pillar(&self) -> bool {
        self.gap.ends.into_iter().any(|end| {
            let (mut seen, mut pending) = (HashSet::from_iter([end]), vec![end]);
            let (mut least, mut most) = (Vec2::ZERO, Vec2::ZERO);
            while let Some(at) = pending.pop() {
                let offset = (at - end).as_vec2() * CELL;
                let offset = Vec2::new(offset.dot(self.across), offset.perp_dot(self.across));
                (least, most) = (least.min(offset), most.max(offset));
                if (most - least).max_element() > PILLAR * 1.2 {
                    return false;
                }
                let around = SIDES
                    .into_iter()
                    .flat_map(|side| [at + side, at + side + side.perp()]);
                pending.extend(around.filter(|next| {
                    self.ground.columns.is_solid(*next, self.level) && seen.insert(*next)
                }));
            }
            let size = most - least;
            let is_between_doors = self.width < 1.4 && size.x > 0.6;
            size.x < 2.0 * size.y + 0.2 && !is_between_doors
        })
    }

    fn doorway(&self, shift: f32) -> Doorway {
        let normal = self.across.perp();
        let centre = self.centre + normal * shift;
        let square = self
            .ground
            .square_at(self.ground.columns.at(centre), self.floor);
        let span = self.ground.squares[square.unwrap_or(self.gap.square)].span;
        Doorway {
            width: self.width,
            height: Some(span.ceiling - span.floor)
                .filter(|height| height.is_finite())
                .unwrap_or(OPEN_HEIGHT),
            ..Doorway::new(
                Vec3::new(centre.x, span.floor, centre.y),
                Vec3::new(normal.x, 0.0, normal.y),
            )
        }
    }
}
