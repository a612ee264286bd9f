use glam::Vec3Swizzles;
use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Progress, is_near};

use super::vicinity::{Vicinity, direction, whereabouts};
use crate::hunting::reach::Opponents;
use crate::hunting::standoff::{draw_near, stop_threatening, threaten};
use crate::hunting::swing;
use crate::parts::{Blow, Body, Combat, Playback, Presentation};
use crate::stopping::stand_still;

node! {
    /// Chases a target and strikes it whenever it is in reach, until it is aborted.
    ///
    /// Chasing and striking are one node, so nothing flips at the edge of reach. Each agent makes for
    /// a place of its own beside the target: straight where the ground is clear, and otherwise along
    /// a path. It fails when the target is unset, gone or beyond `range`.
    ///
    /// With no way to the target, it gets as near as it can and threatens it as `Menace` does. After
    /// 10 s of that it fails, for 20 s or until there is a way.
    Pursue: Action, label "Pursue {target}", needs [Body, Combat], compiled by analyse {
        /// Whom to chase.
        target: Param<NodeRef>,
        /// The farthest that the target may be for a chase to start. One that is under way ends at
        /// a quarter more.
        range: Option<Param<f32>> => min(0.0).unit("m"),
        /// The share of the agent's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        /// How far from the target the agent's own place is, up to three quarters of `reach`.
        spread: Param<f32> => default("1.0").min(0.0).unit("m"),
        /// The farthest that the target may be when a swing starts and when it lands, as for `CanAttack`.
        reach: Param<f32> => default("1.5").min(0.0).unit("m"),
        /// What a blow that lands deals.
        damage: Param<f64> => default("10.0").min(0.0),
        /// The time from the start of a swing until it lands. Left out, it is the animator's
        /// `blow_time`, or else just under half of `animation`, or 0.3 s with none.
        wind_up: Option<Param<f64>> => min(0.0).unit("s"),
        /// The time after that for which the agent stands. Left out, it is the rest of `animation`,
        /// and at least 0.4 s.
        recovery: Option<Param<f64>> => min(0.0).unit("s"),
        /// The time from a blow to the next swing. It survives a change of branch.
        cooldown: Param<f64> => default("1.5").min(0.0).unit("s"),
        /// What each swing plays, if the agent has animations. `""` is nothing.
        animation: Text => default("\"attack\""),
        is_winding_up: Local<bool>,
        busy_until: Local<f64>,
        next_swing_at: Local<f64>,
        // In a standoff, the time of the next threat.
        wary_until: Local<f64>,
        // The place that it makes for or, in a standoff, the time at which it gives up.
        ordered: Scratch,
    }
}

/// The share of `range` at which a chase ends.
const LEEWAY: f32 = 1.25;
/// Metres from its place at which the agent has reached it.
const NEAR_ENOUGH: f32 = 0.2;
/// Radians that it goes round the target in one go. More would lead through the target.
const ARC: f32 = 1.1;
/// Seconds for which it takes paths only, after something that is not in the navmesh stopped it.
const WARY: f64 = 5.0;
/// Seconds before a walk that failed is tried again.
const RETRY: f64 = 0.5;
/// Seconds before the blow and after it, when no animation says otherwise.
const WIND_UP: f64 = 0.3;
const RECOVERY: f64 = 0.4;
/// Seconds for which it threatens a target that it cannot get to, and then leaves it alone.
const PATIENCE: f64 = 10.0;
const REST: f64 = 20.0;
/// Seconds more of patience for each metre that it has yet to walk.
const WALKING: f64 = 0.3;

impl Pursue {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(false, true)
    }
}

impl Behaviour for Pursue {
    fn look(&self, cx: &mut Look) -> Outlook {
        match self.quarry(cx, 1.0) {
            Some(opponents) if !self.has_given_up(cx, &opponents) => Outlook::Acts,
            _ => Outlook::Fails,
        }
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.busy_until, 0.0);
        if self.gives_up_at(cx).is_none() {
            cx.keep(self.ordered, Value::Unset);
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some((_, progress)) = whereabouts(cx) else {
            return cx.lacks::<dyn Body>();
        };
        let Some(opponents) = self.quarry(cx, LEEWAY) else {
            return Status::Failure;
        };
        let reach = cx.read(&self.reach).unwrap_or(0.0);
        if !cx.has_expired(self.busy_until) {
            face(cx, opponents.other.feet);
        } else if cx.get(self.is_winding_up) {
            let damage = cx
                .read(&self.damage)
                .filter(|_| opponents.can_strike(cx, reach));
            let stands_until = cx.now() + swing::recovery(cx, self.recovery.as_ref(), RECOVERY);
            cx.set(self.is_winding_up, false);
            cx.set(self.busy_until, stands_until);
            cx.start_timer(self.next_swing_at, &self.cooldown);
            strike(
                cx,
                opponents.target,
                damage.map_or(Blow::Missed, Blow::Landed),
            );
        } else if cx.has_expired(self.next_swing_at) && opponents.can_strike(cx, reach) {
            self.swing(cx, &opponents);
        } else {
            match cx.kept(self.ordered) {
                Some(Value::Float(gives_up_at)) => {
                    return self.stand_off(cx, &opponents, reach, gives_up_at);
                }
                ordered => self.chase(
                    cx,
                    &opponents,
                    reach,
                    progress,
                    ordered.and_then(|post| post.as_point()),
                ),
            }
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stand_still(cx);
        cx.set(self.is_winding_up, false);
        stop_threatening(cx, &self.animation);
    }
}

impl Pursue {
    fn quarry(&self, cx: &mut Look, leeway: f32) -> Option<Opponents> {
        let target = cx.read(&self.target)?;
        let opponents = Opponents::with(cx, target)?;
        let range = self
            .range
            .as_ref()
            .and_then(|range| cx.read(range))
            .unwrap_or(f32::INFINITY);
        (opponents.own.feet.distance(opponents.other.feet) <= range * leeway).then_some(opponents)
    }

    fn swing(&self, cx: &mut Tick, opponents: &Opponents) {
        stand_still(cx);
        face(cx, opponents.other.feet);
        cx.set(self.is_winding_up, true);
        // A target on a crate is struck from where the standoff has led.
        if self.gives_up_at(cx).is_some() {
            self.begin_standoff(cx, opponents);
        }
        let show = cx
            .part::<dyn Presentation>()
            .filter(|_| !self.animation.is_empty());
        if let Some(Err(advice)) =
            show.map(|show| show.play_animation(&self.animation, Playback::default()))
        {
            cx.warn(&advice);
        }
        strike(cx, opponents.target, Blow::Started);
        let falls_at = cx.now() + swing::wind_up(cx, self.wind_up.as_ref(), WIND_UP);
        cx.set(self.busy_until, falls_at);
    }

    fn chase(
        &self,
        cx: &mut Tick,
        opponents: &Opponents,
        reach: f32,
        progress: Progress,
        ordered: Option<Vec3>,
    ) {
        let (here, there) = (opponents.own.feet, opponents.other.feet);
        if progress == Progress::Failed {
            stand_still(cx);
            if is_cut_off(cx, opponents) {
                return self.begin_standoff(cx, opponents);
            }
            let now = cx.now();
            cx.set(self.wary_until, now + WARY);
            return cx.set(self.busy_until, now + RETRY);
        }
        let own_side = direction(cx.draw_ahead(0).unit());
        let side = (here - there)
            .xz()
            .normalize_or(own_side)
            .rotate_towards(own_side, ARC);
        let offset =
            side * (cx.read(&self.spread).unwrap_or(0.0).min(reach * 0.75) + opponents.girth());
        let post = there + Vec3::new(offset.x, 0.0, offset.y);
        // From afar, a small move of the target is not worth a new path.
        let slack = (here.distance(post) * 0.15).max(NEAR_ENOUGH * 1.5);
        let is_current = progress != Progress::Idle
            && ordered.is_some_and(|ordered| ordered.distance(post) <= slack);
        if is_current && progress == Progress::Moving {
            return;
        }
        if is_current || is_near(here, post, NEAR_ENOUGH * 1.5) {
            if opponents.distance() > reach && is_cut_off(cx, opponents) {
                stand_still(cx);
                self.begin_standoff(cx, opponents);
            }
            return face(cx, there);
        }
        let (vicinity, may_cut) = (Vicinity::around(cx, here), cx.has_expired(self.wary_until));
        let pace = cx.read(&self.pace).unwrap_or(1.0);
        let place = vicinity.beside_target(cx, there, offset);
        vicinity.walk(cx, place, NEAR_ENOUGH, pace, may_cut);
        cx.keep(self.ordered, post);
    }

    fn gives_up_at(&self, cx: &mut Look) -> Option<f64> {
        cx.kept(self.ordered)
    }

    fn has_given_up(&self, cx: &mut Look, opponents: &Opponents) -> bool {
        let is_resting = self
            .gives_up_at(cx)
            .is_some_and(|time| cx.is_due(time) && !cx.is_due(time + REST));
        is_resting
            && is_cut_off(cx, opponents)
            && !cx
                .read(&self.reach)
                .is_some_and(|reach| opponents.can_strike(cx, reach))
    }

    fn begin_standoff(&self, cx: &mut Tick, opponents: &Opponents) {
        let gives_up_at =
            cx.now() + PATIENCE + (f64::from(opponents.distance()) * WALKING).min(PATIENCE);
        cx.keep(self.ordered, gives_up_at);
    }

    fn stand_off(
        &self,
        cx: &mut Tick,
        opponents: &Opponents,
        reach: f32,
        gives_up_at: f64,
    ) -> Status {
        if cx.is_due(gives_up_at + REST) || !is_cut_off(cx, opponents) {
            stand_still(cx);
            stop_threatening(cx, &self.animation);
            cx.keep(self.ordered, Value::Unset);
        } else if opponents.can_strike(cx, reach) {
            face(cx, opponents.other.feet);
        } else if cx.is_due(gives_up_at) {
            return Status::Failure;
        } else {
            let pace = cx.read(&self.pace).unwrap_or(1.0);
            if draw_near(cx, opponents, pace, &self.animation) && cx.has_expired(self.wary_until) {
                let next = threaten(cx, &self.animation);
                cx.set(self.wary_until, next);
            }
        }
        Status::Running
    }
}

/// Whether no ground leads to the target.
fn is_cut_off(cx: &mut Look, opponents: &Opponents) -> bool {
    cx.part::<dyn Body>().is_some_and(|body| {
        !body.can_reach(
            Goal::Point(opponents.other.feet),
            opponents.other.feet,
            NEAR_ENOUGH + opponents.girth(),
        )
    })
}

fn face(cx: &mut Tick, point: Vec3) {
    if let Some(body) = cx.part::<dyn Body>() {
        body.face(point);
    }
}

fn strike(cx: &mut Tick, target: NodeRef, blow: Blow) {
    if let Some(combat) = cx.part::<dyn Combat>() {
        combat.strike(target, blow);
    }
}
