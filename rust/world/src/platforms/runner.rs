//! One side-on body's decisions on each frame. Every move arrives or fails.

use glam::Vec2;

use super::atlas::Course;
use super::floors::Spot;
use super::leap::{Leap, Start};
use super::route::Route;

/// The least seconds between two routes to a goal that moves.
const REPLAN_INTERVAL: f32 = 0.25;
/// Seconds for which a body that has lost the floor, as over a bump, goes on as if it had not.
const COYOTE_TIME: f32 = 0.12;
/// The share of its speed at which a body in the air may make up for lost ground.
const HASTE: f32 = 1.25;
/// Metres above or below where it should be at which a body has gone astray.
const ASTRAY: f32 = 0.3;
/// Leaps that go wrong, and hops, after which a move that has got no nearer fails.
const MOST_MISHAPS: u8 = 5;
/// Seconds beyond its patience after which such a move fails anyway.
const LONGEST_DETOUR: f32 = 20.0;
/// Seconds of being blocked before a hop, going right and going left. Of two who meet, one hops.
const HOP_DELAYS: [f32; 2] = [0.2, 0.7];
/// Metres between its side and its goal within which a body arrives beside others who stand there.
const CROWDED: f32 = 2.0;

/// What a body has walked into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    /// The body that it walks to.
    Goal,
    /// Another character.
    Character,
}

/// How things stand with a body at the start of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    /// The middle of its underside.
    pub feet: Vec2,
    /// Whether it is on a floor.
    pub is_grounded: bool,
    /// Metres a second at which it means to walk.
    pub speed: f32,
    /// Whom it ran into on the last frame.
    pub blocker: Option<Blocker>,
    /// Whether it is being knocked off its way.
    pub is_shoved: bool,
    /// Seconds that the frame lasts.
    pub delta: f32,
}

/// Where a move ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The body goes to the floor under this.
    pub point: Vec2,
    /// Metres from there that are near enough.
    pub within: f32,
    /// Seconds without headway after which the move fails.
    pub patience: f32,
}

/// How a body is to move on one frame, besides falling.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Metres a second to the right.
    pub across: f32,
    /// Metres a second upwards at which it jumps.
    pub launch: Option<f32>,
    /// Seconds for which it has tried to sink through the one-way floor under it, if it does.
    pub sinking: Option<f32>,
}

/// What a body is to do on this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Move so.
    Go(Motion),
    /// It is there.
    Arrived,
    /// The goal cannot be reached, or the body is stuck.
    Failed,
}

fn go(across: f32) -> Action {
    Action::Go(Motion {
        across,
        ..Motion::default()
    })
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    leap: Leap,
    /// Seconds since it began, and since the floor was left.
    age: f32,
    aloft: Option<f32>,
}

#[derive(Debug)]
struct Plan {
    route: Route,
    /// Where the goal was, and the atlas's revision.
    point: Vec2,
    revision: u64,
    /// Seconds.
    age: f32,
}

/// What holds for one move.
#[derive(Debug, Default)]
struct Journey {
    plan: Option<Plan>,
    /// Leaps that have gone wrong.
    banned: Vec<Leap>,
    /// Where the goal was, and the least metres that have been left to there.
    best: Option<(Vec2, f32)>,
    /// Seconds and mishaps since that was bettered.
    since_best: f32,
    mishaps: u8,
    /// Seconds for which it has got nowhere.
    stalled: f32,
    /// Whether the level has been read afresh, before giving up.
    has_doubted: bool,
}

/// Takes a body over platforms.
#[derive(Debug, Default)]
pub struct Runner {
    journey: Journey,
    flight: Option<Flight>,
    /// Seconds since it stood on a floor.
    airborne: f32,
    /// Its feet on the last frame, and the metres by which it then meant to go right.
    last: Option<(Vec2, f32)>,
    /// A goal that it could get no nearer to for others, and where it then stood.
    settled: Option<(Vec2, Vec2)>,
}

impl Runner {
    /// Ends the move. A leap goes on, unless the body has yet to leave the floor.
    pub fn stop(&mut self) {
        self.journey = Journey::default();
        self.flight.take_if(|flight| flight.aloft.is_none());
    }

    /// Where the body will land, if it is in mid-leap.
    pub fn landing(&self) -> Option<Vec2> {
        self.flight.map(|flight| flight.leap.to)
    }

    /// The ends of the leaps that are still to come, and the end of the way.
    pub fn waypoints_ahead(&self) -> Vec<Vec2> {
        let planned = self
            .journey
            .plan
            .iter()
            .flat_map(|plan| plan.route.points());
        self.landing().into_iter().chain(planned).collect()
    }

    /// Whether a move to `point` would have arrived already.
    pub fn is_at(&self, feet: Vec2, point: Vec2, within: f32, course: &mut Course) -> bool {
        let is_settled = |(goal, stood): (Vec2, Vec2)| {
            goal.distance(point) < ASTRAY && stood.distance(feet) < ASTRAY
        };
        self.settled.is_some_and(is_settled)
            || self.flight.is_none() && is_near(feet, point, within, course)
    }

    /// Decides one frame. With no `target` it only ends a leap.
    pub fn step(&mut self, now: &Stance, target: Option<&Target>, course: &mut Course) -> Action {
        self.airborne = if now.is_grounded {
            0.0
        } else {
            self.airborne + now.delta
        };
        let stride = 2.0 * course.atlas.athlete.speed.max(now.speed) * now.delta;
        let is_taken = self
            .last
            .is_some_and(|(last, _)| (now.feet.x - last.x).abs() > 1.0 + stride);
        if is_taken || now.is_shoved {
            (self.flight, self.journey.plan) = (None, None);
        }
        let action = match (self.fly(now, course), target) {
            (Some(motion), _) => Action::Go(motion),
            (None, Some(target)) => self.walk(now, target, course),
            (None, None) => go(0.0),
        };
        let across = match action {
            Action::Go(motion) => motion.across,
            _ => 0.0,
        };
        self.last = Some((now.feet, across * now.delta));
        action
    }

    fn fly(&mut self, now: &Stance, course: &Course) -> Option<Motion> {
        let flight = self.flight.as_mut()?;
        let (leap, speed) = (flight.leap, course.atlas.athlete.speed);
        let (side, ahead) = ((leap.to.x - leap.from.x).signum(), leap.to.x - now.feet.x);
        let is_first = flight.age == 0.0;
        flight.age += now.delta;
        // A low step is walked down.
        let is_down = ahead * side <= 0.0 && now.feet.y > leap.from.y.midpoint(leap.to.y);
        let has_landed = now.is_grounded && !is_first && (flight.aloft.is_some() || is_down);
        if has_landed || flight.age > 2.0 * leap.seconds + 1.0 {
            let slack = ASTRAY + ahead.abs().min(course.atlas.half_width);
            if !has_landed || (now.feet.y - leap.to.y).abs() > slack {
                self.journey.banned.push(leap);
                self.journey.mishaps += 1;
            }
            (self.flight, self.journey.plan, self.journey.stalled) = (None, None, 0.0);
            return None;
        }
        let mut motion = Motion::default();
        match leap.start {
            Start::Jump(launch) => motion.launch = is_first.then_some(launch),
            _ if flight.aloft.is_some() || !now.is_grounded => {}
            Start::Sink => {
                return Some(Motion {
                    sinking: Some(flight.age),
                    ..motion
                });
            }
            Start::Fall => {
                let creep = course.atlas.spacing / 4.0;
                let across = side * speed.min((ahead * side).max(creep) / now.delta);
                return Some(Motion { across, ..motion });
            }
        }
        let time = flight.aloft.unwrap_or(0.0);
        flight.aloft = Some(time + now.delta);
        // One who has slid past the end of a fall does not press back against the slope.
        if time >= leap.across.0 && (leap.start != Start::Fall || ahead * side > 0.0) {
            let across = ahead / (leap.across.1 - time).max(now.delta);
            motion.across = across.clamp(-HASTE * speed, HASTE * speed);
        }
        Some(motion)
    }

    fn walk(&mut self, now: &Stance, target: &Target, course: &mut Course) -> Action {
        let (journey, (last, meant)) = (&mut self.journey, self.last.unwrap_or((now.feet, 0.0)));
        let has_moved = meant != 0.0 && (now.feet.x - last.x) / meant > 0.1;
        journey.stalled = if has_moved || now.is_shoved {
            0.0
        } else {
            journey.stalled + now.delta
        };
        journey.since_best += now.delta;
        if journey.stalled > target.patience
            || journey.since_best > target.patience + LONGEST_DETOUR
            || journey.mishaps > MOST_MISHAPS
            || !(now.feet.is_finite() && target.point.is_finite())
        {
            return Action::Failed;
        }
        if now.blocker == Some(Blocker::Goal) {
            return self.settle(now, target);
        }
        let may_walk = now.is_grounded || self.airborne < COYOTE_TIME && journey.plan.is_some();
        let Some(here) = may_walk.then(|| course.spot_of(now.feet)).flatten() else {
            journey.plan = None;
            // On ground that is not in the atlas, it can only be there already.
            let is_there =
                now.is_grounded && is_near(now.feet, target.point, target.within, course);
            return if is_there { Action::Arrived } else { go(0.0) };
        };
        let route = journey.route(here, now, target, course);
        let (left, next) = (route.length_from(now.feet), route.leaps.first().copied());
        let ahead = next.map_or(route.end, |leap| leap.from).x - now.feet.x;
        // A goal that is close but a long way round is behind a wall.
        if left <= target.within * 1.5 + 1.0
            && is_near(now.feet, target.point, target.within, course)
        {
            return Action::Arrived;
        }
        journey.note(target.point, left);
        if ahead.abs() < course.atlas.spacing / 16.0 {
            return self.reach(next, now, target, course);
        }
        if journey.stalled > HOP_DELAYS[usize::from(ahead < 0.0)] && now.speed > 0.0 && meant != 0.0
        {
            let is_crowded = next.is_none() && left < CROWDED + 2.0 * course.atlas.half_width;
            if is_crowded && now.blocker.is_some() {
                return self.settle(now, target);
            } else if let Some(hop) = hop(here, ahead.signum() as i32, course) {
                journey.mishaps += 1;
                return self.take_off(hop, now, course);
            }
        }
        go((ahead / now.delta).clamp(-now.speed, now.speed))
    }

    /// The body has come to the start of the `next` leap, or with none to the end of its route.
    fn reach(
        &mut self,
        next: Option<Leap>,
        now: &Stance,
        target: &Target,
        course: &mut Course,
    ) -> Action {
        let journey = &mut self.journey;
        match next {
            Some(leap) if (leap.from.y - now.feet.y).abs() < ASTRAY => {
                return self.take_off(leap, now, course);
            }
            Some(leap) => {
                journey.banned.push(leap);
                journey.mishaps += 1;
            }
            None if journey
                .plan
                .as_ref()
                .is_some_and(|plan| plan.point != target.point) =>
            {
                // The goal has moved, and a new route will soon be due.
                journey.plan.take_if(|plan| plan.age > REPLAN_INTERVAL);
                return go(0.0);
            }
            None if std::mem::replace(&mut journey.has_doubted, true) => return Action::Failed,
            None => course.doubt(),
        }
        journey.plan = None;
        if let Some(here) = course.spot_of(now.feet) {
            journey.route(here, now, target, course);
        }
        go(0.0)
    }

    fn take_off(&mut self, leap: Leap, now: &Stance, course: &Course) -> Action {
        if let Some(plan) = self.journey.plan.as_mut() {
            plan.route.leaps.retain(|planned| *planned != leap);
        }
        self.flight = Some(Flight {
            leap,
            age: 0.0,
            aloft: None,
        });
        Action::Go(self.fly(now, course).unwrap_or_default())
    }

    fn settle(&mut self, now: &Stance, target: &Target) -> Action {
        self.settled = Some((target.point, now.feet));
        Action::Arrived
    }
}

impl Journey {
    /// The present route, which is found afresh if that is due.
    fn route(&mut self, here: Spot, now: &Stance, target: &Target, course: &mut Course) -> &Route {
        self.plan.take_if(|plan| {
            plan.age += now.delta;
            // Asking is what has the level read again.
            let next = plan
                .route
                .leaps
                .first()
                .map_or(plan.route.end, |leap| leap.to);
            course.refresh(here.column, course.columns_in((next.x - now.feet.x).abs()));
            let slack = (plan.route.length_from(now.feet) * 0.1).min(1.0);
            plan.revision != course.atlas.revision
                || plan.age > REPLAN_INTERVAL && plan.point.distance(target.point) > slack
        });
        let plan = self.plan.get_or_insert_with(|| Plan {
            route: course.route(here, target.point, target.within, &self.banned),
            point: target.point,
            revision: course.atlas.revision,
            age: 0.0,
        });
        &plan.route
    }

    /// Notes that so many metres are `left` to the goal at `point`.
    fn note(&mut self, point: Vec2, left: f32) {
        let is_bettered =
            |(goal, best): (Vec2, f32)| goal.distance(point) > 1.0 || left < best - 0.5;
        if self.best.is_none_or(is_bettered) {
            (self.best, self.since_best, self.mishaps) = (Some((point, left)), 0.0, 0);
        }
    }
}

fn is_near(feet: Vec2, point: Vec2, within: f32, course: &mut Course) -> bool {
    let ground = course.ground_of(point).unwrap_or(point);
    // The feet are only ever about as high as their column says.
    let rise = ((ground.y - feet.y).abs() - 2.0 * course.atlas.spacing).max(0.0);
    (ground.x - feet.x).hypot(rise)
        <= within.max(course.atlas.spacing / 2.0) + course.atlas.spacing / 8.0
}

/// A jump along the floor, over something that is not in the atlas.
fn hop(here: Spot, side: i32, course: &mut Course) -> Option<Leap> {
    let width = course.columns_in(2.0 * course.atlas.half_width);
    let run = course.run(here, side, 3 * width + 2);
    let ends = [3 * width, 5 * width / 2, 2 * width, width];
    let mut ends = ends
        .into_iter()
        .filter(|&steps| steps as usize + 2 < run.len());
    ends.find_map(|steps| course.jump(here, run[steps as usize], true))
}
