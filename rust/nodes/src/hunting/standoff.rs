//! What an agent does about a target that it cannot get to.

use glam::Vec3Swizzles;
use prowl_tree::prelude::*;
use prowl_world::bulk::Bulk;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::senses::points_of;

use super::reach::{Opponents, bulk_of, is_walk};
use crate::parts::{Body, Combat, Ground, OnMesh, Playback, Presentation};

/// The animation with which it threatens. An agent that has none swings at the air.
const MENACE: &str = "menace";
/// The least and the most seconds from one threat to the next.
const THREAT_INTERVAL: [f64; 2] = [2.5, 6.0];
/// Metres nearer to the target that any move must bring it, and more for each metre of that move.
/// So it does not run round and round a target that shifts about in the middle of a table.
const WORTH_A_MOVE: (f32, f32) = (0.15, 0.15);
/// Metres between the places from which it tries to see over the lip of a ledge.
const STEP_BACK: f32 = 0.4;
/// How many of those it tries.
const STEPS_BACK: u8 = 10;
/// Metres from the target within which a small move may bring it into reach.
const CLOSE: f32 = 2.0;
/// Metres that it may go beyond the navmesh, and the least that is worth it.
const OFF_THE_MESH: f32 = 0.9;
const SHUFFLE: f32 = 0.15;
/// Metres from which the ready-made trees strike, less a margin.
const STRIKING_DISTANCE: f32 = 1.4;
/// The share of its height at which it feels for an obstacle there.
const KNEES: f32 = 0.2;

/// Takes the agent as near to the target as there is ground. Tells whether it stands there, facing it.
pub(crate) fn draw_near(cx: &mut Tick, opponents: &Opponents, pace: f32, swing: &str) -> bool {
    let walk = |place: Vec3| Order::new(Goal::Point(place), near_enough(opponents));
    let order = match cx.part::<dyn Body>().map(|body| body.progress()) {
        Some(Progress::Moving) => return false,
        None | Some(Progress::Failed) => None,
        Some(progress) => match cx.part::<dyn Ground>().and_then(|ground| ground.footing()) {
            Some(footing) => ((progress == Progress::Idle)
                .then(|| within_reach(cx, opponents))
                .flatten())
            .or_else(|| better_place(cx, opponents, &footing).map(walk))
            .or_else(|| last_steps(cx, opponents, &footing)),
            None => (progress == Progress::Idle).then(|| walk(opponents.other.feet)),
        },
    };
    if order.is_some() {
        stop_threatening(cx, swing);
    }
    if let Some(body) = cx.part::<dyn Body>() {
        match order {
            Some(order) => {
                body.stop_facing();
                body.move_to(Order { pace, ..order });
            }
            None => _ = body.face(opponents.other.feet),
        }
    }
    order.is_none()
}

/// A walk to where a blow would get to the target: round a rail that is between them, or to the side
/// of the bed that it stands on.
fn within_reach(cx: &mut Look, opponents: &Opponents) -> Option<Order> {
    let goal = Goal::Node(opponents.target.0);
    let (here, there) = (opponents.own.feet, opponents.other.feet);
    if bulk_of(cx, opponents.target)?.feet != there || !is_walk(cx, here, there) {
        return None;
    }
    let striking = STRIKING_DISTANCE + opponents.girth();
    let is_far = here.xz().distance(there.xz()) > striking + SHUFFLE;
    let is_fenced =
        cx.part::<dyn Combat>().is_some() && !opponents.can_strike(cx, STRIKING_DISTANCE + SHUFFLE);
    let body = cx.part::<dyn Body>()?;
    let distances = [is_fenced.then_some(0.0), is_far.then_some(striking)];
    let within =
        (distances.into_iter().flatten()).find(|&within| body.can_reach(goal, there, within))?;
    Some(Order::new(goal, within))
}

/// Plays a threat, or else the animation `swing`, or else nothing. Gives the time for the next one.
pub(crate) fn threaten(cx: &mut Tick, swing: &str) -> f64 {
    let timing = cx.part::<dyn Presentation>().and_then(|show| {
        let mut names = [MENACE, swing].into_iter().filter(|name| !name.is_empty());
        names.find_map(|name| show.play_animation(name, Playback::default()).ok())
    });
    let [least, most] = THREAT_INTERVAL;
    let seconds = timing.map(|timing| timing.seconds + 1.0);
    cx.now()
        + seconds
            .filter(|seconds| *seconds > least)
            .map_or(least, |seconds| seconds.min(most))
}

pub(crate) fn stop_threatening(cx: &mut Tick, swing: &str) {
    if let Some(show) = cx.part::<dyn Presentation>() {
        show.stop_animation(Some(MENACE));
        show.stop_animation(Some(swing));
    }
}

/// Metres from its place at which the agent has reached it. The edge of a navmesh may be nearer to
/// an obstacle than its body can get.
fn near_enough(opponents: &Opponents) -> f32 {
    opponents.own.radius * 0.7
}

/// The ground on this side of any door that is nearest to the target, if it is worth going there.
fn better_place(
    cx: &mut Look,
    opponents: &Opponents,
    OnMesh { mesh, spot }: &OnMesh,
) -> Option<Vec3> {
    let (here, there) = (opponents.own.feet, opponents.other.feet);
    let gap = |from: Vec3| from.xz().distance(there.xz());
    let is_better = |place: &Vec3| {
        gap(here) - gap(*place) - near_enough(opponents)
            > WORTH_A_MOVE.0 + WORTH_A_MOVE.1 * here.distance(*place)
    };
    let mut nearest = mesh
        .nearest_reachable(
            *spot,
            there.with_y(spot.position.y),
            gap(here) + OFF_THE_MESH,
        )?
        .position;
    let ahead = mesh.slide(*spot, there.xz() - here.xz()).position;
    let cost = |place: Vec3| gap(place) + WORTH_A_MOVE.1 * here.distance(place);
    if cost(ahead) <= cost(nearest) + WORTH_A_MOVE.0 || !is_walk(cx, here, nearest) {
        nearest = ahead;
    }
    // From square on, the last steps may bring a target on a crate within reach.
    let aside = (nearest - there)
        .xz()
        .normalize_or_zero()
        .perp_dot((here - there).xz());
    if gap(here).max(here.distance(nearest)) < CLOSE
        && aside.abs() > near_enough(opponents) + SHUFFLE
        && has_view(cx.part::<dyn Combat>()?, opponents, nearest)
    {
        return Some(nearest);
    }
    let nearest = Some(nearest).filter(is_better)?;
    // Right under a ledge, or back from its edge, the target would be hidden.
    let mut places =
        (0..STEPS_BACK).map(|step| nearest.move_towards(here, STEP_BACK * f32::from(step)));
    let in_view = cx
        .part::<dyn Combat>()
        .and_then(|combat| places.find(|place| has_view(combat, opponents, *place)));
    Some(in_view.unwrap_or(nearest)).filter(is_better)
}

/// A straight walk off the navmesh, whose edge keeps farther from a crate than a body need.
fn last_steps(cx: &mut Look, opponents: &Opponents, OnMesh { spot, .. }: &OnMesh) -> Option<Order> {
    let Opponents { own, other, target } = *opponents;
    let towards = (other.feet - own.feet).with_y(0.0).try_normalize()?;
    let combat = cx.part::<dyn Combat>()?;
    let (knees, lift) = (own.at(KNEES), Vec3::Y * own.height * KNEES);
    let mut is_free = |place: &Vec3| {
        let toes = *place + towards * own.radius;
        place.xz().distance(spot.position.xz()) <= OFF_THE_MESH
            && towards.dot(other.feet - toes) > other.radius
            && combat.is_exposed(target, knees, toes + lift)
            && !combat.is_exposed(target, toes + lift, toes - lift)
            && has_view(combat, opponents, *place)
    };
    let places = (1..).map(|steps: u8| own.feet + towards * SHUFFLE * f32::from(steps));
    let place = places.take_while(&mut is_free).last()?;
    Some(Order {
        via: Some(own.feet),
        ..Order::new(Goal::Point(place), SHUFFLE / 2.0)
    })
}

/// Whether the agent would see the target's head from `place`.
fn has_view(combat: &dyn Combat, opponents: &Opponents, place: Vec3) -> bool {
    let own = Bulk {
        feet: place,
        ..opponents.own
    };
    combat.is_exposed(
        opponents.target,
        points_of(&own)[0],
        points_of(&opponents.other)[0],
    )
}
