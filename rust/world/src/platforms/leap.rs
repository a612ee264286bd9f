//! Jumps and drops from one floor to another.

use std::rc::Rc;

use glam::Vec2;

use super::atlas::{Course, HAIR};
use super::floors::Spot;

/// Metres by which a jump clears the higher of its ends, for choice and at least.
const CLEARANCE: f32 = 0.4;
const LEAST_CLEARANCE: f32 = 0.12;
/// Metres kept between the head and a ceiling.
const HEADROOM: f32 = 0.03;
/// Heights that are tried for one jump.
const HEIGHTS: u8 = 4;
/// Columns between the places from which a jump is tried, besides those that the level singles out.
const TAKE_OFFS: i32 = 4;
/// Columns from the end of a floor within which a body may jump over or off that end.
const RUN_UP: i32 = 12;
/// Places that are tried for a landing, to one side, besides the ends of platforms.
const LANDINGS: i32 = 6;
/// Metres of walking that are worth as much as not jumping, not dropping, and not using a brink.
const JUMP_COST: f32 = 1.5;
const DROP_COST: f32 = 0.5;
const BRINK_COST: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    /// With so many metres a second upwards.
    Jump(f32),
    /// By walking off the end of a floor.
    Fall,
    /// By sinking through a one-way floor.
    Sink,
}

/// A flight. Gravity has its height, and it goes sideways at one speed for a part of its time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leap {
    pub from: Vec2,
    pub to: Vec2,
    pub start: Start,
    /// The seconds at which it begins and ends going sideways.
    pub across: (f32, f32),
    pub seconds: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub leap: Leap,
    pub end: Spot,
    /// In metres of walking.
    pub cost: f32,
}

impl Course<'_> {
    /// The leaps from `from`, most spots having none.
    pub(super) fn links(&mut self, from: Spot) -> Option<Rc<[Link]>> {
        if !self.is_take_off(from) {
            return None;
        }
        self.refresh(from.column, self.reach());
        if let Some(known) = self.atlas.links.get(&from) {
            return Some(known.clone());
        }
        let mut links = Vec::from_iter(self.sink(from));
        let above = self.column(from.column);
        for &top in above
            .tops
            .iter()
            .filter(|top| top.is_one_way && top.is_floor && top.y < from.top.y)
        {
            links.extend(self.link(from, Spot { top, ..from }, false, 0.0));
        }
        for side in [-1, 1] {
            self.links_aside(from, side, &mut links);
        }
        let links: Rc<[Link]> = links.into();
        self.atlas.links.insert(from, links.clone());
        Some(links)
    }

    /// The end of a floor is one, and so is the first place clear of something overhead.
    fn is_take_off(&mut self, spot: Spot) -> bool {
        let highest = spot.top.y - self.atlas.athlete.jump_height;
        let ceiling = self.column(spot.column).ceiling(spot.top.y).max(highest);
        spot.column % TAKE_OFFS == 0
            || [-1, 1].into_iter().any(|side| {
                self.step(spot, side).is_none_or(|next| {
                    self.column(next.column).ceiling(next.top.y) > ceiling + self.atlas.half_width
                })
            })
    }

    /// The most columns that any leap crosses.
    fn reach(&self) -> i32 {
        let athlete = &self.atlas.athlete;
        let height = athlete.jump_height + CLEARANCE;
        self.columns_in(athlete.speed * self.flight_time(height, athlete.drop_height))
    }

    /// Seconds to rise so high, and then come down `drop` metres under the start.
    fn flight_time(&self, height: f32, drop: f32) -> f32 {
        let fall = |metres: f32| (2.0 * metres.max(0.0) / self.atlas.athlete.gravity).sqrt();
        fall(height) + fall(height + drop)
    }

    fn links_aside(&mut self, from: Spot, side: i32, links: &mut Vec<Link>) {
        let (reach, inset) = (self.reach(), self.inset());
        let own = self.run(from, side, reach.max(RUN_UP));
        let room = own.len() as i32 - 1;
        let (is_near_end, is_at_end) = (room < RUN_UP, room == 0);
        let brink = BRINK_COST * (1.0 - room as f32 / inset as f32).max(0.0);
        let athlete = &self.atlas.athlete;
        let heights = from.top.y - athlete.jump_height - HAIR..=from.top.y + athlete.drop_height;
        for offset in 1..=reach {
            let column = from.column + offset * side;
            let tops = self.column(column);
            for &top in (tops.tops.iter()).filter(|top| top.is_floor && heights.contains(&top.y)) {
                let spot = Spot { column, top };
                if own.get(offset as usize) == Some(&spot) || !is_near_end && top.y >= from.top.y {
                    continue;
                }
                if self.step(spot, -side).is_none() {
                    // Well onto the platform, or else only just.
                    let run = self.run(spot, side, 2 * inset);
                    let middle = (run.len() - 1) / 2;
                    let tries = [(inset as usize, 0.0), (2, BRINK_COST)];
                    links.extend(tries.into_iter().find_map(|(steps, risk)| {
                        let link = self.link(from, run[steps.min(middle)], is_at_end, brink)?;
                        Some(Link {
                            cost: link.cost + risk,
                            ..link
                        })
                    }));
                } else if is_near_end
                    && offset % (reach / LANDINGS).max(1) == 0
                    && self.run(spot, -side, inset).len() > inset as usize
                    && self.run(spot, side, inset).len() > inset as usize
                {
                    links.extend(self.link(from, spot, is_at_end, brink));
                }
            }
        }
        if is_at_end {
            links.extend(self.tumble(from, side));
        }
    }

    /// The gentlest leap between two spots. A jump costs `risk` more.
    fn link(&mut self, from: Spot, end: Spot, may_fall: bool, risk: f32) -> Option<Link> {
        let falls = may_fall && end.top.y > from.top.y;
        let fall = falls.then(|| self.arc(from, end, None)).flatten();
        let (leap, cost) = match fall {
            Some(fall) => (fall, DROP_COST),
            None => (self.jump(from, end, false)?, JUMP_COST + risk),
        };
        Some(self.priced(leap, end, cost))
    }

    fn priced(&self, leap: Leap, end: Spot, cost: f32) -> Link {
        let cost =
            cost + (leap.seconds * self.atlas.athlete.speed).max(leap.from.distance(leap.to));
        Link { leap, end, cost }
    }

    /// The lowest jump that looks natural, or if it `is_high` the highest.
    pub(super) fn jump(&mut self, from: Spot, end: Spot, is_high: bool) -> Option<Leap> {
        let (rise, most) = (
            (from.top.y - end.top.y).max(0.0),
            self.atlas.athlete.jump_height,
        );
        if rise > most + HAIR || most <= 0.0 {
            return None;
        }
        let highest = most + LEAST_CLEARANCE;
        let lowest = (rise + CLEARANCE).min(highest);
        let heights = (0..HEIGHTS).map(|step| {
            let share = f32::from(step) / f32::from(HEIGHTS - 1);
            lowest + (highest - lowest) * if is_high { 1.0 - share } else { share }
        });
        let ceiling = from.top.y - self.column(from.column).ceiling(from.top.y) - 2.0 * HEADROOM;
        let spare = [ceiling, rise + LEAST_CLEARANCE].into_iter();
        let spare = spare.filter(|height| (rise + LEAST_CLEARANCE..=highest).contains(height));
        heights
            .chain(spare)
            .find_map(|height| self.arc(from, end, Some(height)))
    }

    /// A clear flight that rises so high, or with no `height` is a fall.
    fn arc(&mut self, from: Spot, end: Spot, height: Option<f32>) -> Option<Leap> {
        let athlete = &self.atlas.athlete;
        let (start, to) = (self.point(from), self.point(end));
        let seconds = self.flight_time(height.unwrap_or(0.0), to.y - start.y);
        let dash = (to.x - start.x).abs() / athlete.speed;
        let launch = height.map(|height| (2.0 * athlete.gravity * height).sqrt());
        let slack = Some(seconds - dash).filter(|&slack| slack >= 0.0)?;
        let at_peak = (launch.unwrap_or(0.0) / athlete.gravity - dash / 2.0).clamp(0.0, slack);
        let timings = [
            (0.0, seconds),
            (0.0, dash),
            (at_peak, at_peak + dash),
            (slack, seconds),
        ];
        let count = match launch {
            _ if from.column == end.column => 1,
            Some(_) => timings.len(),
            None => 2,
        };
        let mut leaps = timings.into_iter().take(count).map(|across| Leap {
            from: start,
            to,
            start: launch.map_or(Start::Fall, Start::Jump),
            across,
            seconds,
        });
        leaps.find(|leap| self.is_clear(leap, from.column, end.column))
    }

    fn is_clear(&mut self, leap: &Leap, first: i32, last: i32) -> bool {
        let (launch, gravity) = match leap.start {
            Start::Jump(launch) => (launch, self.atlas.athlete.gravity),
            _ => (0.0, self.atlas.athlete.gravity),
        };
        let y = |time: f32| leap.from.y - launch * time + gravity * time * time / 2.0;
        let (peak, count, side) = (
            launch / gravity,
            (last - first).abs(),
            (last - first).signum(),
        );
        let (sets_off, stops) = leap.across;
        let leaves = |step: i32| sets_off + (stops - sets_off) * (step as f32 + 0.5) / count as f32;
        // A fall begins only once the floor has been left.
        (i32::from(leap.start == Start::Fall)..=count).all(|step| {
            let since = if step == 0 { 0.0 } else { leaves(step - 1) };
            let until = if step == count {
                leap.seconds
            } else {
                leaves(step)
            };
            let (high, low) = (y(peak.clamp(since, until)), y(since).max(y(until)));
            let column = self.column(first + step * side);
            let falls_to = if step == count {
                leap.to.y - HAIR
            } else {
                y(until)
            };
            let is_caught =
                until > peak && column.top_under(high).is_some_and(|top| top.y < falls_to);
            // The edge of a ceiling may be anywhere between two columns.
            let (moving, stopping) = (since.max(sets_off), until.min(stops).min(peak));
            let grazes = |course: &mut Self, side| {
                let beside = course.column(first + step * (last - first).signum() + side);
                beside.ceiling(y(moving)) > y(stopping) - HEADROOM
            };
            column.is_free(high - HEADROOM, low)
                && !is_caught
                && !(count > 0 && moving < stopping && (grazes(self, -1) || grazes(self, 1)))
        })
    }

    /// Off the end of a floor and straight down, sliding over whatever is too steep to stand on.
    fn tumble(&mut self, from: Spot, side: i32) -> Option<Link> {
        let mut y = from.top.y;
        for offset in 1..=self.reach() {
            let column = from.column + offset * side;
            let tops = self.column(column);
            let top = tops.top_under(y - HAIR).filter(|_| tops.is_free(y, y))?;
            if top.y - from.top.y > self.atlas.athlete.drop_height {
                break;
            } else if top.is_floor {
                return Some(self.plunge(from, Spot { column, top }, Start::Fall));
            } else if top.slope * (side as f32) < 0.0 {
                break;
            }
            y = top.y;
        }
        None
    }

    fn sink(&mut self, from: Spot) -> Option<Link> {
        let top = self
            .column(from.column)
            .top_under(from.top.y + 2.0 * HAIR)?;
        let is_fit = top.is_floor && top.y - from.top.y <= self.atlas.athlete.drop_height;
        (from.top.is_one_way && is_fit)
            .then(|| self.plunge(from, Spot { top, ..from }, Start::Sink))
    }

    fn plunge(&self, from: Spot, end: Spot, start: Start) -> Link {
        let (from, to) = (self.point(from), self.point(end));
        let leap = Leap {
            from,
            to,
            start,
            across: (0.0, (to.x - from.x).abs() / self.atlas.athlete.speed),
            seconds: self.flight_time(0.0, to.y - from.y),
        };
        self.priced(leap, end, 2.0 * DROP_COST)
    }
}
