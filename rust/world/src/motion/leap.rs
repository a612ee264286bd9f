//! Crossing a link that cannot be walked: by a jump, a drop or a climb, as its shape suggests.

use glam::{Vec3, Vec3Swizzles};

use super::steering::shares_level;
use super::{Clearance, Drift, Link};
use crate::bulk::Bulk;

/// Metres a second squared. A leap at the real pull looks floaty.
const GRAVITY: f32 = 16.0;
/// Metres a second.
const CLIMBING_SPEED: f32 = 2.0;
/// Metres up from which a steep link is climbed.
const HIGHEST_JUMP: f32 = 1.3;
/// Metres down from which a steep link is climbed.
const HIGHEST_DROP: f32 = 3.5;
/// Metres above its higher end that are tried for the top of a jump.
const APEXES: [f32; 5] = [0.3, 0.6, 1.0, 1.5, 0.1];
/// Metres between the points at which a flight is tested.
const SPACING: f32 = 0.25;
/// Metres of its feet with which a body may brush an edge.
const TOES: f32 = 0.12;
/// Metres that its course must keep from another body.
const BERTH: f32 = 0.02;

/// Seconds for which a climber waits for someone in his way.
const PATIENCE: f32 = 3.0;

/// Metres from its end within which a flight is over its landing.
const LANDING: f32 = 0.8;

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Through the air, up or down.
    Jump,
    /// Straight up or down, as on a ladder.
    Climb,
}

/// The course of a body's feet over a link.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Leap {
    pub manner: Manner,
    /// Each point, after the seconds from the start at which it is reached.
    course: Vec<(f32, Vec3)>,
    /// Seconds since the start.
    elapsed: f32,
    /// Seconds for which someone has held it up.
    held: f32,
}

impl Leap {
    /// The way over `link` for a body at its start that walks at `speed`. `None` if it should walk.
    pub fn plan(link: &Link, bulk: &Bulk, speed: f32, level: &mut dyn Clearance) -> Option<Self> {
        let mut best: Option<(usize, Self)> = None;
        for end in landings(link, bulk, level) {
            match (Self::towards(end, link, bulk, speed, level), &best) {
                (None, None) => return None,
                (Some((0, leap)), _) => return Some(leap),
                (Some(found), _) if best.as_ref().is_none_or(|best| found.0 < best.0) => {
                    best = Some(found);
                }
                _ => {}
            }
        }
        best.map(|(_, leap)| leap)
    }

    /// The same for one landing, with how often the course touches a wall.
    fn towards(
        end: Vec3,
        link: &Link,
        bulk: &Bulk,
        speed: f32,
        level: &mut dyn Clearance,
    ) -> Option<(usize, Self)> {
        let start = bulk.feet;
        let (has_floor, is_open) = floor_between(start, end, level);
        if is_open {
            return None;
        }
        let (run, rise) = (start.xz().distance(end.xz()), end.y - start.y);
        let is_steep = run < rise.abs() + 2.0 * bulk.radius;
        let shafts = shafts(link, bulk);
        if is_steep && !(-HIGHEST_DROP..HIGHEST_JUMP).contains(&rise) {
            let climbs = shafts.map(|shaft| Self::by_shaft(start, shaft, end, Manner::Climb));
            return clearest(climbs, level);
        }
        let jumps = APEXES
            .iter()
            .map(|&apex| Self::jump(start, end, apex.max(run * 0.12), speed));
        let drops = shafts.map(|shaft| Self::by_shaft(start, shaft, end, Manner::Jump));
        let (snags, leap) = clearest(jumps.chain(drops.take_while(|_| !has_floor)), level)?;
        // A wall that no jump clears is walked into, and not through.
        (snags == 0 || !has_floor).then_some((snags, leap))
    }

    /// Where the feet are after `delta` more seconds. A climber waits for someone in his way, then
    /// goes back, and if that way is blocked too, lets go. One who comes down on someone is left to fall.
    pub fn advance(&mut self, delta: f32, level: &mut dyn Clearance) -> Vec3 {
        let (here, next) = (self.at(self.elapsed), self.at(self.elapsed + delta));
        let is_neared = |other: Bulk| other.feet.distance(next) < other.feet.distance(here);
        let is_in_flight = self.manner == Manner::Jump && here.y != next.y;
        let is_landing = here.xz().distance(self.end().xz()) < LANDING && next.y < here.y;
        if is_in_flight && !is_landing || !level.character_at(next).is_some_and(is_neared) {
            self.elapsed += delta;
            return next;
        }
        (self.elapsed, self.held) = (self.elapsed.max(f32::EPSILON), self.held + delta);
        if is_in_flight || self.held > 2.0 * PATIENCE {
            self.course = vec![(0.0, here)];
        } else if self.held > PATIENCE && self.held - delta <= PATIENCE {
            let total = self.course[self.course.len() - 1].0;
            self.course = self
                .course
                .iter()
                .rev()
                .map(|&(seconds, point)| (total - seconds, point))
                .collect();
            self.elapsed = total - self.elapsed;
        }
        here
    }

    fn at(&self, seconds: f32) -> Vec3 {
        let leg = self.course.windows(2).find(|leg| seconds < leg[1].0);
        leg.map_or(self.end(), |leg| {
            leg[0]
                .1
                .lerp(leg[1].1, (seconds - leg[0].0) / (leg[1].0 - leg[0].0))
        })
    }

    /// Where they land.
    pub fn end(&self) -> Vec3 {
        self.course[self.course.len() - 1].1
    }

    /// Whether they have left the ground.
    pub fn has_begun(&self) -> bool {
        self.elapsed > 0.0
    }

    /// Whether a body like `bulk` would run into `other` on the way.
    pub fn runs_into(&self, bulk: &Bulk, other: &Bulk) -> bool {
        let least = match shares_level(bulk, other) {
            true => BERTH.min(bulk.level_gap(other)),
            false => BERTH,
        };
        let mut places = self.points().map(|feet| Bulk { feet, ..*bulk });
        places.any(|place| shares_level(&place, other) && place.level_gap(other) < least)
    }

    /// What others must keep out of: all of a ladder, or the place where a jump comes down.
    pub fn claim(&self, bulk: &Bulk) -> Bulk {
        let feet = self.end();
        if self.manner == Manner::Jump {
            return Bulk { feet, ..*bulk };
        }
        let corners = || self.course.iter().map(|corner| corner.1);
        let (least, most) = (
            corners().fold(feet, Vec3::min),
            corners().fold(feet, Vec3::max),
        );
        let middle = least.midpoint(most);
        let reach = corners().map(|corner| corner.xz().distance(middle.xz()));
        Bulk {
            feet: middle.with_y(least.y),
            radius: bulk.radius + reach.fold(0.0, f32::max),
            height: bulk.height + most.y - least.y,
        }
    }

    /// Whether they have landed.
    pub fn is_over(&self) -> bool {
        self.elapsed >= self.course[self.course.len() - 1].0
    }

    /// Moves the course with the ground at its start.
    pub fn carry(&mut self, drift: &Drift) {
        let shift = drift.carry(self.course[0].1) - self.course[0].1;
        self.course.iter_mut().for_each(|point| point.1 += shift);
    }

    /// Points all along the course.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.course
            .windows(2)
            .flat_map(|leg| between(leg[0].1, leg[1].1))
    }

    fn new(manner: Manner, course: Vec<(f32, Vec3)>) -> Self {
        Self {
            manner,
            course,
            elapsed: 0.0,
            held: 0.0,
        }
    }

    fn jump(start: Vec3, end: Vec3, apex: f32, speed: f32) -> Self {
        const PIECES: u8 = 16;
        let top = start.y.max(end.y) + apex;
        let [up, down] = [start, end].map(|foot| (2.0 * (top - foot.y) / GRAVITY).sqrt());
        // Over a wide gap it is slowed, so that he is no faster in the air than at a run.
        let seconds = (up + down).max(start.xz().distance(end.xz()) / (2.0 * speed.max(2.0)));
        let course = (0..PIECES).map(|piece| {
            let share = f32::from(piece) / f32::from(PIECES);
            let height = top - GRAVITY / 2.0 * (share * (up + down) - up).powi(2);
            (share * seconds, start.lerp(end, share).with_y(height))
        });
        Self::new(Manner::Jump, course.chain([(seconds, end)]).collect())
    }

    /// Level to `shaft`, straight up or down it, and level again.
    fn by_shaft(start: Vec3, shaft: Vec3, end: Vec3, manner: Manner) -> Self {
        let corners = [start, shaft.with_y(start.y), shaft.with_y(end.y), end];
        let (mut seconds, mut course) = (0.0, vec![(0.0, start)]);
        for leg in corners.windows(2) {
            let fall = if manner == Manner::Jump {
                (leg[0].y - leg[1].y).max(0.0)
            } else {
                0.0
            };
            seconds += leg[0].distance(leg[1]) / CLIMBING_SPEED.max((GRAVITY * fall / 2.0).sqrt());
            course.push((seconds, leg[1]));
        }
        Self::new(manner, course)
    }
}

/// Where a body might go straight up or down: along the link from its higher end, then to its sides.
fn shafts(link: &Link, bulk: &Bulk) -> impl Iterator<Item = Vec3> + use<> {
    let (low, high) = if link.start.y < link.end.y {
        (link.start, link.end)
    } else {
        (link.end, link.start)
    };
    let (outward, radius) = ((low - high).with_y(0.0), bulk.radius);
    let along = outward.normalize_or(Vec3::X);
    let reach = outward.length() + radius;
    let steps = (reach / 0.1).clamp(1.0, 30.0) as u8;
    [0.0, 0.3, -0.3, 0.6, -0.6, 1.0, -1.0, 1.5, -1.5]
        .into_iter()
        .flat_map(move |radii| {
            let first = high + along.cross(Vec3::Y) * radii * radius;
            (0..=steps).map(move |step| first + along * reach * f32::from(step) / f32::from(steps))
        })
}

/// The first leap that touches no wall, or else the one that does least, with how often it does.
fn clearest(leaps: impl Iterator<Item = Leap>, level: &mut dyn Clearance) -> Option<(usize, Leap)> {
    let mut best: Option<(usize, Leap)> = None;
    for leap in leaps {
        let most = best.as_ref().map_or(usize::MAX, |best| best.0);
        let snags = leap
            .points()
            .filter(|&feet| !level.clears_walls(feet, TOES))
            .take(most)
            .count();
        if snags < most {
            best = Some((snags, leap));
        }
        if snags == 0 {
            break;
        }
    }
    best
}

/// Points from just after `from` up to `to`.
fn between(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    let count = (from.distance(to) / SPACING).clamp(1.0, 200.0).ceil() as u8;
    (1..=count).map(move |index| from.lerp(to, f32::from(index) / f32::from(count)))
}

/// The floor at the link's end, after the places beside it if the body does not fit there.
fn landings(link: &Link, bulk: &Bulk, level: &mut dyn Clearance) -> Vec<Vec3> {
    if let Some(end) = level.stand(link.end) {
        return vec![end];
    }
    let onward = (link.end - link.start).with_y(0.0).normalize_or(Vec3::X);
    let sides = [onward, onward.cross(Vec3::Y), Vec3::Y.cross(onward)];
    let offsets = [0.5, 1.0, 2.2]
        .into_iter()
        .flat_map(|radii| sides.map(|side| side * radii * bulk.radius));
    let beside = offsets.filter_map(|offset| level.stand(link.end + offset));
    let mut places: Vec<Vec3> = beside.collect();
    places.push(level.floor(link.end).unwrap_or(link.end));
    places
}

/// Whether a floor runs all the way between two points, and whether it can be walked too.
fn floor_between(start: Vec3, end: Vec3, level: &mut dyn Clearance) -> (bool, bool) {
    let (mut height, mut is_open, knee) = (start.y, true, level.knee_height());
    for point in between(start, end.with_y(start.y)) {
        let floor = level
            .floor(point.with_y(height))
            .filter(|floor| (floor.y - height).abs() <= knee);
        let fits = level.clears_walls(floor.unwrap_or(point.with_y(height)), knee);
        if floor.is_none() && fits {
            return (false, false);
        }
        (height, is_open) = (floor.map_or(height, |floor| floor.y), is_open && fits);
    }
    let has_floor = (height - end.y).abs() <= knee;
    (has_floor, has_floor && is_open)
}
