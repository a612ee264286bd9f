//! Choosing where to look next: the most probability for the least walking.

use glam::Vec3;

use super::beliefs::Goal;
use super::{Beliefs, Spot};
use crate::rooms::{Access, RoomGraph, Stop, Traveller};
use crate::senses::{Arrival, flood};

/// Metres that could be walked in the time that a door takes.
const DOOR_TOLL: f32 = 5.0;
/// Metres that could be walked in the time that turning to a spot and looking at it takes.
const LOOK_TOLL: f32 = 3.0;
/// The part of a room that is seen on entering it, whichever spot one is making for.
const SEEN_ON_ENTERING: f32 = 0.6;
/// How likely a barred room must be before the hunter goes and bangs on its door.
const WORTH_A_BANG: f32 = 0.4;
/// With less chance than this within reach, the hunter is locked away from his target. He then
/// paces to and fro, where he would otherwise dart between the nearest two spots.
const SHUT_OUT: f32 = 0.02;

impl Beliefs {
    /// Chooses the next spot for a hunter at `from`. `None` means that it can get to none.
    pub fn choose(&mut self, graph: &RoomGraph, from: Stop, traveller: &Traveller) -> Option<Spot> {
        let free = |door: &_, place| graph.access(door, place, traveller) == Access::Free;
        let mut arrivals = flood(graph, from, f32::MAX, |door, place| {
            free(door, place).then_some(DOOR_TOLL)
        });
        for index in 0..arrivals.len() {
            let outside = arrivals[index];
            let worth_a_bang = graph.doors_of(outside.place).filter(|door| {
                graph.access(door, outside.place, traveller) == Access::Barred
                    && self.chance_in(door.other_side(outside.place)) >= WORTH_A_BANG
            });
            arrivals.extend(worth_a_bang.map(|door| outside.through(door, DOOR_TOLL)));
        }
        let within_reach: f32 = arrivals
            .iter()
            .map(|arrival| self.chance_in(arrival.place))
            .sum();
        let is_pacing = within_reach < SHUT_OUT;
        let scores =
            (arrivals.iter()).flat_map(|arrival| self.scores(arrival, arrival.place != from.place));
        let far_is_better = |(spot, score): (usize, f32)| {
            let distance = self.spots.all()[spot].position.distance(from.position);
            (spot, if is_pacing { distance } else { score })
        };
        let (spot, _) = scores
            .map(far_is_better)
            .filter(|(_, score)| score.is_finite())
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        self.goal = Some(Goal {
            spot,
            scrutiny: 0.0,
            is_pacing,
        });
        self.goal()
    }

    /// The spot that was last chosen, until it is ruled out.
    pub fn goal(&self) -> Option<Spot> {
        self.goal.map(|goal| self.spots.all()[goal.spot])
    }

    /// Whether there is still a reason to walk to the chosen spot. A marked one is always visited.
    pub fn is_goal_worth_a_visit(&self) -> bool {
        self.goal.is_some_and(|goal| {
            goal.is_pacing || goal.scrutiny < 1.0 || self.spots.all()[goal.spot].marked
        })
    }

    /// Gives up the chosen spot, whether it was searched or could not be reached. A hunter at
    /// `from` that was kept out of its room gives up the whole room.
    pub fn rule_out_goal(&mut self, from: Stop) {
        let kept_out = self.is_goal_worth_a_visit();
        let Some(Goal { spot, .. }) = self.goal.take() else {
            return;
        };
        let place = self.spots.all()[spot].place;
        self.clear(match kept_out && place != from.place {
            true => self.spots.indices_in(place),
            false => spot..spot + 1,
        });
    }

    fn scores(&self, arrival: &Arrival, entering: bool) -> impl Iterator<Item = (usize, f32)> {
        let in_room = if entering {
            self.chance_in(arrival.place)
        } else {
            0.0
        };
        self.spots.indices_in(arrival.place).map(move |index| {
            let own = self.chances[index].total();
            let worth = own + SEEN_ON_ENTERING * (in_room - own).max(0.0);
            (
                index,
                worth / (self.cost_of_seeing(arrival, index) + LOOK_TOLL),
            )
        })
    }

    /// An automatic spot is seen from about halfway across its room.
    fn cost_of_seeing(&self, arrival: &Arrival, index: usize) -> f32 {
        let spot = &self.spots.all()[index];
        let part = if spot.marked { 1.0 } else { 0.5 };
        arrival.cost_to(Vec3::lerp(arrival.position, spot.origin, part))
    }
}
