//! Choosing where to look next, and giving it up.

use super::beliefs::{ChosenSpot, GOOD_LOOK};
use super::tour::Tour;
use super::visits::Shortlist;
use super::ways::Ways;
use super::{Beliefs, Mate, SearchSpot};
use crate::rooms::{Access, Door, RoomGraph, Stop, Traveller};

/// How likely a barred room must be before the hunter goes and bangs on its door.
const WORTH_A_BANG: f32 = 0.4;
/// With less chance than this within reach, the hunter is locked away from his target. He then
/// paces to and fro, where he would otherwise dart between the nearest two spots.
const SHUT_OUT: f32 = 0.02;
/// The share of the floor within reach that may be unsearched, once he has looked everywhere.
const ALL_BUT: f32 = 0.01;
/// Metres round a spot that he could not make out, within which he would do no better.
const GIVEN_UP_RADIUS: f32 = 1.5;

/// A choice of spot that has been begun.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    stage: Stage,
    is_thorough: bool,
}

#[derive(Clone, Debug)]
enum Stage {
    Listed(Shortlist),
    /// With the spot of each visit.
    Measured(Tour, Vec<usize>),
    /// To this spot.
    Pacing(usize),
}

impl Beliefs {
    /// Chooses the next spot for a hunter at `from`. `None` means that it can get to none.
    pub fn choose(
        &mut self,
        graph: &RoomGraph,
        from: Stop,
        traveller: &Traveller,
    ) -> Option<SearchSpot> {
        self.choose_among(graph, from, traveller, &[])
    }

    /// As [`Self::choose`], but he leaves to his `mates` what they will come to sooner.
    pub fn choose_among(
        &mut self,
        graph: &RoomGraph,
        from: Stop,
        traveller: &Traveller,
        mates: &[Mate],
    ) -> Option<SearchSpot> {
        self.begin_choice(graph, from, traveller, mates);
        self.finish_choice()
    }

    /// Does a third of the work of [`Self::choose_among`]. News, or a change to the spots, undoes it.
    pub fn begin_choice(
        &mut self,
        graph: &RoomGraph,
        from: Stop,
        traveller: &Traveller,
        mates: &[Mate],
    ) {
        self.follow_warmest();
        let passes = |door: &Door, place| match graph.access(door, place, traveller) {
            Access::Free => true,
            Access::Barred if self.kept_out_of == Some(door.other_side(place)) => false,
            Access::Barred => self.chance_in(door.other_side(place)) >= WORTH_A_BANG,
            Access::Blocked => false,
        };
        let ways = Ways::new(graph, from.place, passes);
        let places = &ways.places;
        let within_reach = || (places.iter()).flat_map(|&place| self.spots.indices_in(place));
        let chances = within_reach().map(|spot| self.chances[spot].total());
        let is_pacing = chances.sum::<f32>() < SHUT_OUT;
        let unsearched = within_reach().filter(|&spot| !self.searched[spot]);
        let rooms_left: f32 = unsearched.map(|spot| self.spots.all()[spot].share).sum();
        let is_thorough = rooms_left < places.len() as f32 * ALL_BUT;
        let stage = if is_pacing {
            let distance = |&spot: &usize| self.spots.all()[spot].origin.distance(from.position);
            (within_reach().max_by(|a, b| distance(a).total_cmp(&distance(b)))).map(Stage::Pacing)
        } else {
            self.shortlist(ways, from, mates).map(Stage::Listed)
        };
        self.choice = stage.map(|stage| Choice { stage, is_thorough });
    }

    /// Does the second third, unless it is done.
    pub fn advance_choice(&mut self) {
        if let Some(Choice { stage, .. }) = &mut self.choice
            && let Stage::Listed(list) = stage
        {
            let (tour, spots) = list.measured();
            *stage = Stage::Measured(tour, spots);
        }
    }

    /// Does the rest. `None` if no choice is under way.
    pub fn finish_choice(&mut self) -> Option<SearchSpot> {
        self.advance_choice();
        let Choice { stage, is_thorough } = self.choice.take()?;
        let (spot, is_pacing) = match stage {
            Stage::Pacing(spot) => (spot, true),
            Stage::Measured(tour, spots) => (spots[tour.first_aim()?], false),
            Stage::Listed(_) => return None,
        };
        self.is_thorough = is_thorough;
        self.goal = Some(ChosenSpot {
            spot,
            scrutiny: 0.0,
            is_pacing,
        });
        self.goal()
    }

    /// The spot that was last chosen, until it is ruled out.
    pub fn goal(&self) -> Option<SearchSpot> {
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
        let is_unseen = self.is_goal_worth_a_visit();
        let Some(ChosenSpot { spot, .. }) = self.goal.take() else {
            return;
        };
        let SearchSpot { place, origin, .. } = self.spots.all()[spot];
        self.kept_out_of = (is_unseen && place != from.place).then_some(place);
        let is_given_up = |&index: &usize| {
            let other = &self.spots.all()[index];
            let is_close = !other.marked && other.origin.distance(origin) <= GIVEN_UP_RADIUS;
            index == spot || is_unseen && (place != from.place || is_close)
        };
        let given_up: Vec<usize> = self.spots.indices_in(place).filter(is_given_up).collect();
        // A room that kept him out may let a mate in.
        if let Some(notes) = self.notes.as_mut().filter(|_| place == from.place) {
            given_up
                .iter()
                .for_each(|&spot| notes.add_look(spot, GOOD_LOOK));
        }
        self.clear(&given_up);
    }
}
