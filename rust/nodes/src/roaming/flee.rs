use std::cmp::Ordering;

use glam::Vec3Swizzles;
use prowl_tree::prelude::*;
use prowl_world::motion::Progress;
use prowl_world::query::{Candidate, best};

use super::vicinity::{Vicinity, WalkablePoint, dice, direction, whereabouts};
use crate::parts::{Body, Scouting};
use crate::stopping::stand_still;

node! {
    /// Runs away, and succeeds once it is far enough. Where a wall is in the way it looks for a way
    /// round, and when it is cornered it stays until there is one.
    ///
    /// It fails when there is nothing to flee from.
    Flee: Action, label "Flee {distance} m from {from}", needs [Body] {
        /// A node or a position.
        from: Param<Vec3>,
        /// How far away is far enough.
        distance: Param<f32> => default("30.0").min(0.0).unit("m"),
        /// The share of the agent's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        decides_at: Local<f64>,
    }
}

/// Metres of one dash straight away from the threat.
const DASH: f32 = 8.0;
/// Seconds after which a dash is aimed anew, or a cornered agent looks about again.
const GLANCE: f64 = 1.0;
/// The most seconds that it keeps to a way round.
const DETOUR: f64 = 8.0;
/// Places that are compared for a way round.
const CANDIDATES: usize = 12;

impl Behaviour for Flee {
    fn look(&self, cx: &mut Look) -> Outlook {
        if cx.read(&self.from).is_some() {
            Outlook::Acts
        } else {
            Outlook::Fails
        }
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.decides_at, 0.0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some((here, progress)) = whereabouts(cx) else {
            return cx.lacks::<dyn Body>();
        };
        let (Some(threat), Some(distance), Some(pace)) = (
            cx.read(&self.from),
            cx.read(&self.distance),
            cx.read(&self.pace),
        ) else {
            return Status::Failure;
        };
        let threat = cx.locate(threat);
        if here.distance(threat) >= distance {
            return Status::Success;
        }
        if progress == Progress::Arrived || cx.has_expired(self.decides_at) {
            let vicinity = Vicinity::around(cx, here);
            let away = (here - threat)
                .xz()
                .try_normalize()
                .unwrap_or_else(|| direction(cx.random()));
            let dash = vicinity.beside(here, away * DASH);
            let is_open = progress != Progress::Failed
                && dash.position.distance(threat) > here.distance(threat) + DASH / 4.0;
            let choice = if is_open {
                Some((dash, GLANCE))
            } else {
                way_round(cx, &vicinity, here, threat, distance).map(|place| (place, DETOUR))
            };
            match choice {
                Some((place, _)) => vicinity.walk(cx, place, 0.5, pace, true),
                None => stand_still(cx),
            }
            let decides_at = cx.now() + choice.map_or(GLANCE, |(_, seconds)| seconds);
            cx.set(self.decides_at, decides_at);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stand_still(cx);
    }

    /// Whether it stands cornered, and so has no dash to take up again.
    fn save(&self, cx: &mut Look) -> Option<Value> {
        (cx.is_self_running() && is_idle(cx)).then_some(true.into())
    }

    fn resume(&self, cx: &mut Tick, was_cornered: Option<Value>) {
        if was_cornered.is_none() && is_idle(cx) {
            self.enter(cx);
        }
    }
}

fn is_idle(cx: &mut Look) -> bool {
    whereabouts(cx).is_some_and(|(_, progress)| progress == Progress::Idle)
}

/// A place that is farther from `threat` than `here`, and for choice not beyond it.
fn way_round(
    cx: &mut Tick,
    vicinity: &Vicinity,
    here: Vec3,
    threat: Vec3,
    distance: f32,
) -> Option<WalkablePoint> {
    let (mut random, towards_threat) = (dice(cx), (threat - here).normalize_or_zero());
    let safety = |place: &WalkablePoint| {
        let boldness = (place.position - here)
            .normalize_or_zero()
            .dot(towards_threat)
            .max(0.0);
        place.position.distance(threat) * (1.0 - 0.6 * boldness)
    };
    let places = [(); CANDIDATES].map(|()| vicinity.scatter(here, distance, &mut random));
    let candidates = places.map(|place| Candidate {
        score: safety(&place),
        is_dropped: safety(&place).partial_cmp(&(here.distance(threat) + 1.0))
            != Some(Ordering::Greater),
        ..Candidate::at(place.position)
    });
    let picked = best(&candidates);
    if let Some(level) = cx.part::<dyn Scouting>() {
        level.note_query(&candidates, picked);
    }
    picked.map(|index| places[index])
}
