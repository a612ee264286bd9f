//! Whom a blow can get to. Every node that strikes goes by this rule.

use glam::Vec3Swizzles;
use prowl_tree::prelude::*;
use prowl_world::bulk::Bulk;

use crate::parts::{Building, Combat, Shapes};

/// The radius, in metres, of the bodies between whose axes a reach is given.
const USUAL_RADIUS: f32 = 0.4;
/// The shares of an attacker's height between which a blow starts: its knees and its shoulders.
const STRIKING_SPAN: [f32; 2] = [0.25, 0.8];
/// The shares of a target's height between which it is struck.
const STRUCK_SPAN: [f32; 2] = [0.1, 0.9];
/// The share of a shooter's height from which it fires.
const MUZZLE: f32 = 0.8;
/// The shares of a target's height at which it is shot: its chest or, over cover, its head.
const SHOT_AT: [f32; 2] = [0.65, 0.9];
/// The first metres up or down count double, as no lunge helps with those.
const ARM: f32 = 0.75;

/// An attacker and its target.
#[derive(Clone, Copy)]
pub(crate) struct Opponents {
    pub own: Bulk,
    pub other: Bulk,
    pub target: NodeRef,
}

/// The room that `node` takes up: a person's, unless it can be measured.
pub(crate) fn bulk_of(cx: &mut Look, node: NodeRef) -> Option<Bulk> {
    let measured = cx
        .part::<dyn Shapes>()
        .and_then(|shapes| shapes.bulk_of(node));
    measured.or_else(|| cx.host().position_of(node).map(Bulk::person))
}

impl Opponents {
    pub fn with(cx: &mut Look, target: NodeRef) -> Option<Self> {
        let agent = cx.host().agent()?;
        Some(Self {
            own: bulk_of(cx, agent)?,
            other: bulk_of(cx, target)?,
            target,
        })
    }

    /// Metres by which broad bodies keep the two axes farther apart than usual.
    pub fn girth(&self) -> f32 {
        (self.own.radius - USUAL_RADIUS).max(0.0) + (self.other.radius - USUAL_RADIUS).max(0.0)
    }

    /// The least reach with which the target can be struck.
    pub fn distance(&self) -> f32 {
        let (from, to) = self.line();
        let (level, rise) = (from.xz().distance(to.xz()), (to.y - from.y).abs());
        glam::Vec2::new(level - self.girth().min(level), rise + rise.min(ARM)).length()
    }

    /// Whether the target is within `reach`, with nothing solid in between, and not in a safe room.
    pub fn can_strike(&self, cx: &mut Look, reach: f32) -> bool {
        let is_near = self.distance() <= reach;
        if !is_near || is_sheltered(cx, self.other.feet) {
            return false;
        }
        let (from, to) = self.line();
        match cx.part::<dyn Combat>() {
            Some(combat) => combat.is_exposed(self.target, from, to),
            None => {
                cx.lacks::<dyn Combat>();
                false
            }
        }
    }

    /// Metres between their feet.
    pub fn separation(&self) -> f32 {
        self.own.feet.distance(self.other.feet)
    }

    /// Whether the target is within `range`, in a line of fire that no bystander is in, and not in a safe room.
    pub fn can_shoot(&self, cx: &mut Look, range: f32) -> bool {
        let is_near = self.separation() <= range;
        if !is_near || is_sheltered(cx, self.other.feet) {
            return false;
        }
        let Some(combat) = cx.part::<dyn Combat>() else {
            cx.lacks::<dyn Combat>();
            return false;
        };
        let muzzle = self.own.at(MUZZLE);
        SHOT_AT
            .map(|share| self.other.at(share))
            .into_iter()
            .any(|aim| {
                combat.is_exposed(self.target, muzzle, aim)
                    && !combat.is_bystander_in_the_way(self.target, muzzle, aim)
            })
    }

    /// Whether a step towards the target leads through no door.
    pub fn shares_room(&self, cx: &mut Look) -> bool {
        is_walk(cx, self.own.feet, self.other.feet)
    }

    /// The way of a blow, from axis to axis: at the target's middle, or as near to that as gets.
    fn line(&self) -> (Vec3, Vec3) {
        let nearest = |body: &Bulk, span: [f32; 2], height: f32| {
            let [low, high] = span.map(|share| body.at(share).y);
            body.feet.with_y(height.max(low).min(high))
        };
        let from = nearest(&self.own, STRIKING_SPAN, self.other.at(0.5).y);
        (from, nearest(&self.other, STRUCK_SPAN, from.y))
    }
}

/// As [`Opponents::can_strike`].
pub(super) fn can_strike(cx: &mut Look, target: NodeRef, reach: f32) -> bool {
    Opponents::with(cx, target).is_some_and(|opponents| opponents.can_strike(cx, reach))
}

/// Whether the way between two points leads through no door.
pub(super) fn is_walk(cx: &mut Look, from: Vec3, to: Vec3) -> bool {
    cx.part::<dyn Building>().is_none_or(|building| {
        building.graph().is_none_or(|graph| {
            graph.is_walk(
                graph.stop_at(from),
                graph.stop_at(to),
                &building.traveller(),
            )
        })
    })
}

pub(super) fn is_sheltered(cx: &mut Look, there: Vec3) -> bool {
    let Some(graph) = cx
        .part::<dyn Building>()
        .and_then(|building| building.graph())
    else {
        return false;
    };
    let room = graph.room_at(there).and_then(|id| graph.room(id));
    room.is_some_and(|room| room.safe)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(other: Bulk) -> f32 {
        let (own, target) = (Bulk::person(Vec3::ZERO), NodeRef(1));
        Opponents { own, other, target }.distance()
    }

    fn person(x: f32, y: f32) -> Bulk {
        Bulk::person(Vec3::new(x, y, 0.0))
    }

    #[test]
    fn on_level_ground_it_is_from_axis_to_axis_but_for_broad_bodies() {
        for (radius, height, expected) in [(0.4, 1.8, 2.0), (0.2, 0.9, 2.0), (1.4, 5.0, 1.0)] {
            let other = Bulk {
                radius,
                height,
                ..person(2.0, 0.0)
            };
            assert!((distance(other) - expected).abs() < 1e-5);
        }
    }

    #[test]
    fn a_crate_or_a_slope_costs_nothing_and_a_ledge_or_a_storey_is_too_far() {
        for rise in [-1.0, 0.5, 1.0] {
            assert!((distance(person(1.2, rise)) - 1.2).abs() < 1e-5);
        }
        for rise in [-2.6, 2.3] {
            assert!(distance(person(0.0, rise)) > 1.5);
        }
        assert!(distance(person(f32::NAN, 0.0)).is_nan());
    }
}
