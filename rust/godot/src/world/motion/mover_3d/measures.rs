//! What a mover knows of its body and of its goal. Both are measured afresh a few times a second.

use prowl_world::bulk::Bulk;
use prowl_world::motion::{Collision, Destination, Goal, Situation};

use super::NavigationMover3D;
use super::frame::position;
use crate::engine::prelude::*;
use crate::world::combat::NpcVitals;
use crate::world::motion::feelers_3d::Feelers;
use crate::world::motion::finder::Finder;

/// Seconds for which a measure stands.
const MEMORY: f64 = 0.25;
/// Among many movers, the same for the floor under a node, and the wall before it.
const NODE_MEMORY: f64 = 0.1;
/// Metres that the node and the body may each go meanwhile, on the level.
const STRAYING: f32 = 0.6;
/// Seconds for which an answer about reach stands, as a condition asks on every tick.
const REACH_MEMORY: f64 = 0.5;

/// Each with the time on the mover's clock at which it was taken.
#[derive(Default)]
pub(super) struct Measures {
    /// The body's bulk from its origin, and whether it is fit to walk.
    body: Option<(f64, Option<Bulk>, bool)>,
    /// The id of its world's colliders, which is noted with that.
    space: Option<u64>,
    /// A point that is the goal, and where a walk to it ends.
    goal: Option<(f64, Vec3, Destination)>,
    nodes: Vec<(f64, NodeMeasure)>,
    /// From where and to what reach was asked, and the answer.
    reach: Option<(f64, Vec3, Destination, bool)>,
}

/// Where a walk to a node ends.
struct NodeMeasure {
    /// The node's id, and the metres that were near enough.
    asked: (u64, f32),
    /// Where the node and the body's feet were.
    places: [Vec3; 2],
    found: Destination,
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
        if known.is_none() {
            let space = body.get_world_3d().and_then(|world| space_of(&world));
            self.measures.space = space.as_ref().map(id_of);
        }
        let bulk = bulk.map(|bulk| moved(bulk, origin));
        let mut feelers = Feelers::new(body, bulk, self.step_height);
        (feelers.space, feelers.is_among_many) = (self.measures.space, self.errand.is_among_many());
        feelers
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
        let point = match goal {
            Goal::Point(point) => point,
            Goal::Node(id) if feelers.is_among_many => {
                return self.node_destination(id, within, feelers);
            }
            Goal::Node(_) => return feelers.destination(goal, within),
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

    /// Where a walk to a node ends, by a recent measure that is moved along with the node.
    fn node_destination(&mut self, id: u64, within: f32, feelers: &Feelers) -> Option<Destination> {
        let (clock, nodes) = (self.errand.clock, &mut self.measures.nodes);
        let (asked, places) = ((id, within), [position(&present(id)?), feelers.bulk.feet]);
        let is_near =
            |(was, is): (Vec3, Vec3)| was.distance(is) < STRAYING && (was.y - is.y).abs() < 0.05;
        nodes.retain(|(when, known)| {
            let has_strayed = || !known.places.into_iter().zip(places).all(is_near);
            clock - when < NODE_MEMORY && !(known.asked == asked && has_strayed())
        });
        if let Some((_, known)) = nodes.iter().find(|(_, known)| known.asked == asked) {
            let ground = known.found.ground + (places[0] - known.places[0]).with_y(0.0);
            return Some(Destination {
                ground,
                ..known.found
            });
        }
        let found = feelers.destination(Goal::Node(id), within)?;
        nodes.push((
            clock,
            NodeMeasure {
                asked,
                places,
                found,
            },
        ));
        Some(found)
    }

    /// Whether a walk to `goal` would have arrived already.
    pub(crate) fn is_at(&mut self, goal: Goal, within: f32) -> bool {
        let Some(body) = self.body().filter(is_present) else {
            return false;
        };
        let feelers = self.feelers(&body);
        let matters = |point| self.errand.may_be_at(feelers.bulk.feet, point, within);
        let goal = match goal {
            Goal::Node(id) if feelers.is_among_many => self.node_destination(id, within, &feelers),
            _ => feelers.destination_if(goal, within, matters),
        };
        goal.is_some_and(|goal| self.errand.is_at(&feelers.standing(), &goal))
    }

    /// Whether a walk to `goal` would be given a path that gets there.
    pub(crate) fn can_reach(mut this: Gd<Self>, goal: Goal, within: f32) -> bool {
        let mut mover = this.bind_mut();
        let Some(body) = mover.body().filter(is_present) else {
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
