//! Choosing where to look next, and giving it up.

use super::beliefs::{GOOD_LOOK, Goal};
use super::tour::Tour;
use super::{Beliefs, Spot};
use crate::rooms::{Access, Door, RoomGraph, Stop, Traveller};

/// How likely a barred room must be before the hunter goes and bangs on its door.
const WORTH_A_BANG: f32 = 0.4;
/// With less chance than this within reach, the hunter is locked away from his target. He then
/// paces to and fro, where he would otherwise dart between the nearest two spots.
const SHUT_OUT: f32 = 0.02;

impl Beliefs {
    /// Chooses the next spot for a hunter at `from`. `None` means that it can get to none.
    pub fn choose(&mut self, graph: &RoomGraph, from: Stop, traveller: &Traveller) -> Option<Spot> {
        let passes = |door: &Door, place| match graph.access(door, place, traveller) {
            Access::Free => true,
            Access::Barred => self.chance_in(door.other_side(place)) >= WORTH_A_BANG,
            Access::Blocked => false,
        };
        let places = graph.spread(from.place, usize::MAX, passes);
        let within_reach = || (places.iter()).flat_map(|&place| self.spots.indices_in(place));
        let chances = || within_reach().map(|spot| self.chances[spot].total());
        let is_pacing = chances().sum::<f32>() < SHUT_OUT;
        let spot = if is_pacing {
            let distance = |&spot: &usize| self.spots.all()[spot].position.distance(from.position);
            within_reach().max_by(|a, b| distance(a).total_cmp(&distance(b)))?
        } else {
            let tour = Tour {
                beliefs: self,
                graph,
                from,
                passes,
                likeliest: chances().fold(0.0, f32::max),
            };
            tour.first_spot()?
        };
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
            goal.is_pacing || goal.scrutiny < GOOD_LOOK || self.spots.all()[goal.spot].marked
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
}
