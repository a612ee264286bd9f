use glam::Vec3Swizzles;

use super::terrain::{Terrain, direction, stand_still, whereabouts};
use crate::host::Need;
use crate::host::combat::Blow;
use crate::host::presentation::Playback;
use crate::motion::{Progress, is_near};
use crate::prelude::*;

node! {
    /// Chases a target and strikes it whenever it is in reach, until it is aborted.
    ///
    /// Chasing and striking are one node, so nothing flips at the edge of reach. Each agent makes for
    /// a place of its own beside the target: straight where the ground is clear, and otherwise along
    /// a path. It fails when the target is unset, gone or beyond `range`.
    Pursue: Action, label "Pursue {target}", needs [Body, Combat] {
        /// Whom to chase.
        target: Param<NodeRef>,
        /// The farthest that the target may be for a chase to start. One that is under way ends at
        /// a quarter more.
        range: Option<Param<f32>> => min(0.0).unit("m"),
        /// The share of the agent's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        /// How far from the target the agent's own place is, up to three quarters of `reach`.
        spread: Param<f32> => default("1.0").min(0.0).unit("m"),
        /// The farthest that the target may be when a swing starts and when it lands, from origin to origin.
        reach: Param<f32> => default("1.5").min(0.0).unit("m"),
        /// What a blow that lands deals.
        damage: Param<f64> => default("10.0").min(0.0),
        /// The time from the start of a swing until it lands.
        wind_up: Param<f64> => default("0.3").min(0.0).unit("s"),
        /// The time after that for which the agent stands.
        recovery: Param<f64> => default("0.4").min(0.0).unit("s"),
        /// The time from a blow to the next swing. It survives a change of branch.
        cooldown: Param<f64> => default("1.5").min(0.0).unit("s"),
        /// What each swing plays, if the agent has animations. `""` is nothing.
        animation: Text => default("\"attack\""),
        is_winding_up: Local<bool>,
        busy_until: Local<f64>,
        next_swing_at: Local<f64>,
        wary_until: Local<f64>,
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

impl Behaviour for Pursue {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(false, true)
    }

    fn look(&self, cx: &mut Look) -> Outlook {
        let here = whereabouts(cx).map(|(here, _)| here);
        if here.and_then(|here| self.quarry(cx, here, 1.0)).is_some() { Outlook::Acts } else { Outlook::Fails }
    }

    fn enter(&self, cx: &mut Tick) {
        cx.set(self.busy_until, 0.0);
        cx.keep(self.ordered, Value::Unset);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some((here, progress)) = whereabouts(cx) else { return cx.lacks(Need::Body) };
        let Some((target, there)) = self.quarry(cx, here, LEEWAY) else { return Status::Failure };
        let reach = cx.read(&self.reach).unwrap_or(0.0);
        let can_strike = |cx: &mut Tick| is_near(here, there, reach) && cx.host().combat().is_some_and(|combat| combat.is_exposed(target));
        if !cx.has_expired(self.busy_until) {
            face(cx, there);
        } else if cx.get(self.is_winding_up) {
            let damage = cx.read(&self.damage).filter(|_| can_strike(cx));
            cx.set(self.is_winding_up, false);
            cx.start_timer(self.busy_until, &self.recovery);
            cx.start_timer(self.next_swing_at, &self.cooldown);
            strike(cx, target, damage.map_or(Blow::Missed, Blow::Landed));
        } else if cx.has_expired(self.next_swing_at) && can_strike(cx) {
            self.swing(cx, target, there);
        } else {
            self.chase(cx, (here, there), reach, progress);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stand_still(cx);
        cx.set(self.is_winding_up, false);
        if let Some(show) = cx.host().presentation() {
            show.stop_animation(Some(&self.animation));
        }
    }
}

impl Pursue {
    fn quarry(&self, cx: &mut Look, here: Vec3, leeway: f32) -> Option<(NodeRef, Vec3)> {
        let target = cx.read(&self.target)?;
        let there = cx.host().position_of(target)?;
        let range = self.range.as_ref().and_then(|range| cx.read(range)).unwrap_or(f32::INFINITY);
        (here.distance(there) <= range * leeway).then_some((target, there))
    }

    fn swing(&self, cx: &mut Tick, target: NodeRef, there: Vec3) {
        stand_still(cx);
        face(cx, there);
        cx.set(self.is_winding_up, true);
        cx.start_timer(self.busy_until, &self.wind_up);
        let show = cx.host().presentation().filter(|_| !self.animation.is_empty());
        if let Some(Err(advice)) = show.map(|show| show.play_animation(&self.animation, Playback::default())) {
            cx.warn(&advice);
        }
        strike(cx, target, Blow::Started);
    }

    fn chase(&self, cx: &mut Tick, (here, there): (Vec3, Vec3), reach: f32, progress: Progress) {
        if progress == Progress::Failed {
            stand_still(cx);
            let now = cx.now();
            cx.set(self.wary_until, now + WARY);
            return cx.set(self.busy_until, now + RETRY);
        }
        let own_side = direction(cx.draw_ahead(0).unit());
        let side = (here - there).xz().normalize_or(own_side).rotate_towards(own_side, ARC);
        let offset = side * cx.read(&self.spread).unwrap_or(0.0).min(reach * 0.75);
        let post = there + Vec3::new(offset.x, 0.0, offset.y);
        // From afar, a small move of the target is not worth a new path.
        let slack = (here.distance(post) * 0.15).max(NEAR_ENOUGH * 1.5);
        let is_current = progress != Progress::Idle && cx.kept::<Vec3>(self.ordered).is_some_and(|ordered| ordered.distance(post) <= slack);
        if is_current && progress == Progress::Moving {
            return;
        }
        if is_current || is_near(here, post, NEAR_ENOUGH * 1.5) {
            return face(cx, there);
        }
        let (terrain, may_cut) = (Terrain::around(cx, here), cx.has_expired(self.wary_until));
        let pace = cx.read(&self.pace).unwrap_or(1.0);
        terrain.walk(cx, terrain.beside(there, offset), NEAR_ENOUGH, pace, may_cut);
        cx.keep(self.ordered, post);
    }
}

fn face(cx: &mut Tick, point: Vec3) {
    if let Some(body) = cx.host().body() {
        body.face(point);
    }
}

fn strike(cx: &mut Tick, target: NodeRef, blow: Blow) {
    if let Some(combat) = cx.host().combat() {
        combat.strike(target, blow);
    }
}
