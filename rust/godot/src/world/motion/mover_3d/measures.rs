//! What a mover knows of its body and of its goal. Both are measured afresh a few times a second.

use prowl_world::bulk::Bulk;
use prowl_world::motion::{Collision, Destination, Goal, Situation};

use super::NavigationMover3D;
use super::frame::position;
use crate::engine::prelude::*;
use crate::world::combat::NpcVitals;
use crate::world::motion::feelers_3d::Feelers;
use crate::world::motion::navigator_3d::Finder;

/// Seconds for which a measure stands.
const MEMORY: f64 = 0.25;
/// Seconds for which an answer about reach stands, as a condition asks on every tick.
const REACH_MEMORY: f64 = 0.5;

/// Each with the time on the mover's clock at which it was taken.
#[derive(Default)]
pub(super) struct Measures {
    /// The body's bulk from its origin, and whether it is fit to walk.
    body: Option<(f64, Option<Bulk>, bool)>,
    /// A point that is the goal, and where a walk to it ends.
    goal: Option<(f64, Vec3, Destination)>,
    /// From where and to what reach was asked, and the answer.
    reach: Option<(f64, Vec3, Destination, bool)>,
}

fn is_fit(body: &Gd<Node3D>) -> bool {
    component::<NpcVitals>(body, Among::Children).is_none_or(|vitals| {
        let vitals = vitals.bind();
        !vitals.is_dead() && vitals.vitals.stun_left() <= 0.0
    })
}

impl NavigationMover3D {
    pub(super) fn feelers(&mut self, body: &Gd<Node3D>) -> Feelers {
        let origin = position(body);
        let moved = |bulk: Bulk, by: Vec3| Bulk {
            feet: bulk.feet + by,
            ..bulk
        };
        let known = self
            .measures
            .body
            .filter(|(when, ..)| self.errand.clock - when < MEMORY);
        let (_, bulk, _) = *self.measures.body.insert(known.unwrap_or_else(|| {
            let bulk = bulk_of(body).map(|bulk| moved(bulk, -origin));
            (self.errand.clock, bulk, is_fit(body))
        }));
        Feelers::new(body, bulk.map(|bulk| moved(bulk, origin)), self.step_height)
    }

    pub(super) fn situation(&self, body: &Gd<Node3D>, feelers: &Feelers, delta: f32) -> Situation {
        let pace = self
            .errand
            .order()
            .map_or(Self::PACE_ASIDE, |order| order.pace);
        Situation {
            id: id_of(body),
            frame: physics_frame(),
            bulk: feelers.standing(),
            layers: feelers.layers.0,
            mask: feelers.layers.1,
            contact: self.bump.map(|bump| Collision {
                collider: bump.collider,
                is_loose: bump.loose_body().is_some(),
            }),
            speed: (self.speed * pace).max(0.0),
            is_shoved: self.errand.shove.is_strong(),
            can_make_way: self.measures.body.is_some_and(|(.., is_fit)| is_fit)
                && self.missing_piece().is_none(),
            is_busy: self.errand.facing.is_some(),
            delta,
        }
    }

    /// `None` if the goal has gone.
    pub(super) fn destination(
        &mut self,
        goal: Goal,
        within: f32,
        feelers: &Feelers,
    ) -> Option<Destination> {
        let Goal::Point(point) = goal else {
            return feelers.destination(goal, within);
        };
        let known = self
            .measures
            .goal
            .filter(|&(when, at, _)| self.errand.clock - when < MEMORY && at == point);
        self.measures.goal =
            known.or_else(|| Some((self.errand.clock, point, feelers.destination(goal, within)?)));
        self.measures
            .goal
            .map(|(.., known)| Destination { within, ..known })
    }

    /// Whether a walk to `goal` would have arrived already.
    pub(crate) fn is_at(&mut self, goal: Goal, within: f32) -> bool {
        let Some(body) = self.body().filter(|body| body.is_inside_tree()) else {
            return false;
        };
        let feelers = self.feelers(&body);
        let goal = feelers.destination(goal, within);
        goal.is_some_and(|goal| self.errand.is_at(&feelers.standing(), &goal))
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub(crate) fn can_reach(mut this: Gd<Self>, goal: Goal, within: f32) -> bool {
        let mut mover = this.bind_mut();
        let Some(body) = mover.body().filter(|body| body.is_inside_tree()) else {
            return false;
        };
        let mut feelers = mover.feelers(&body);
        let Some(goal) = feelers.destination(goal, within) else {
            return false;
        };
        let here = mover.errand.pilot.landing().unwrap_or(feelers.bulk.feet);
        if let Some((when, from, to, answer)) = mover.measures.reach
            && mover.errand.clock - when < REACH_MEMORY
            && from.distance(here) < 2.0
            && to.ground.distance(goal.ground) < 0.25
            && to.within == goal.within
        {
            return answer;
        }
        let (clock, is_map_behind) = (mover.errand.clock, mover.errand.is_map_behind());
        drop(mover);
        (feelers.bulk.feet, feelers.sought) = (here, goal.body.map(|(id, _)| id));
        let answer = Finder::of(&body).can_reach(&goal, is_map_behind, &mut feelers);
        this.bind_mut().measures.reach = Some((clock, here, goal, answer));
        answer
    }
}
