use prowl_tree::prelude::*;
use prowl_world::motion::Progress;

use super::vicinity::{Vicinity, dice, whereabouts};
use crate::parts::Body;
use crate::stopping::stand_still;

node! {
    /// Walks from one random place to another until it is aborted. It keeps to ground that it can
    /// reach, and to the room that it is in. Seen from the side, it keeps to its platform.
    Wander: Action, label "Wander within {radius} m[ of {near}]", needs [Body], compiled by analyse {
        /// How far off each place may be.
        radius: Param<f32> => default("10.0").min(0.0).unit("m"),
        /// A node or a position to stay near. Without it, each place is measured from the last.
        near: Option<Param<Vec3>>,
        /// The share of the agent's speed.
        pace: Param<f32> => default("0.3").min(0.0),
        /// The average pause at each place.
        pause: Param<f64> => default("1.5").min(0.0).unit("s"),
        is_walking: Local<bool>,
        sets_off_at: Local<f64>,
    }
}

/// Metres from a place at which it has been reached.
const NEAR_ENOUGH: f32 = 0.5;
/// Places that are tried in one tick, for one in the agent's room.
const ATTEMPTS: usize = 4;
/// The least seconds to pause after a walk has failed, so that one who is shut in asks for few paths.
const PAUSE_AFTER_FAILURE: f64 = 0.5;

impl Wander {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(false, true)
    }
}

impl Behaviour for Wander {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.is_walking, false);
        cx.set(self.sets_off_at, 0.0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(body) = cx.part_unwatched::<dyn Body>() else {
            return cx.lacks::<dyn Body>();
        };
        let (progress, reports_back) = (body.progress(), body.reports_back());
        if cx.get(self.is_walking) {
            if progress == Progress::Moving {
                return if reports_back {
                    cx.sleep()
                } else {
                    Status::Running
                };
            }
            let pause = cx.read(&self.pause).unwrap_or(0.0) * 2.0 * cx.random();
            let sets_off_at = cx.now()
                + if progress == Progress::Failed {
                    pause.max(PAUSE_AFTER_FAILURE)
                } else {
                    pause
                };
            cx.set(self.is_walking, false);
            cx.set(self.sets_off_at, sets_off_at);
        }
        if !cx.has_expired(self.sets_off_at) {
            return cx.sleep();
        }
        self.set_off(cx);
        Status::Running
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stand_still(cx);
    }
}

impl Wander {
    fn set_off(&self, cx: &mut Tick) -> Option<()> {
        let (here, _) = whereabouts(cx)?;
        let centre = self
            .near
            .as_ref()
            .and_then(|near| cx.read(near))
            .map_or(here, |near| cx.locate(near));
        let (radius, pace) = (cx.read(&self.radius)?.max(0.0), cx.read(&self.pace)?);
        let (vicinity, mut random) = (Vicinity::around(cx, here), dice(cx));
        // Each attempt looks nearer, which suits a small room.
        let mut places = (0..ATTEMPTS)
            .map(|attempt| vicinity.stroll(centre, radius / (1 << attempt) as f32, &mut random));
        let place = places.find(|&place| vicinity.shares_room(cx, place))?;
        vicinity.walk(cx, place, NEAR_ENOUGH, pace, true);
        cx.set(self.is_walking, true);
        Some(())
    }
}
