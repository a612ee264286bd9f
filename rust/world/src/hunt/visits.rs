//! What is left to do in a search: rooms to walk into, corners to look at and hiding places to try.

use glam::Vec3;

use super::sharing::Claims;
use super::tour::{Tour, TourLeg};
use super::ways::{Distances, Ways};
use super::{Beliefs, Mate};
use crate::rooms::{Place, Stop};

/// Metres that could be walked in the time that it takes to see what is in a room, on entering.
const ENTERING_TOLL: f32 = 0.5;
/// The same for turning to a corner and making it out.
const GLANCE_TOLL: f32 = 2.0;
/// The same for looking round at a marked spot.
const RUMMAGE_TOLL: f32 = 5.0;
/// The same for a visit to which there is no way back, as after a one-way door.
const NO_WAY: f32 = 1e4;
/// Metres round an automatic spot that are seen with it.
const CORNER_RADIUS: f32 = 3.0;
/// A place is planned as one corner for each so many spots, and as at least [`FEWEST_CORNERS`].
const SPOTS_TO_A_CORNER: usize = 12;
const FEWEST_CORNERS: usize = 3;
/// A room's mean chance over its highest, below which it has been looked into already.
const EVEN: f32 = 0.3;
/// Metres away at which a visit promises half of what it would here.
const HORIZON: f32 = 30.0;
/// The share of the best visit's promise below which another is left for a later plan.
const SLIGHT: f32 = 0.02;
const MOST_VISITS: usize = 36;

struct Visit {
    /// The spot to make for.
    spot: usize,
    place: Place,
    /// The probability that it clears.
    chance: f32,
    /// Where it is done. With none, it is done on entering the room by any door.
    stand: Option<Vec3>,
    /// In metres.
    toll: f32,
}

impl Beliefs {
    /// The first spot of the best tour of `places`. The rest is planned afresh once that is seen.
    pub(super) fn first_spot(
        &self,
        ways: &Ways,
        from: Stop,
        places: &[Place],
        mates: &[Mate],
    ) -> Option<usize> {
        let (reach, claims) = (ways.reach(from), Claims::new(ways, from, mates));
        let mut visits: Vec<(f32, Visit)> = (places.iter())
            .flat_map(|&place| self.visits_in(place, from, &reach))
            .filter_map(|mut visit| {
                let (metres, _) = reach.way_to(visit.place, visit.stand)?;
                visit.chance *= claims.share(visit.place, visit.stand, metres);
                Some((visit.chance / (metres + HORIZON), visit))
            })
            .collect();
        visits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let whole = visits.iter().map(|(_, visit)| visit.chance).sum();
        let best = visits.first()?.0;
        let visits: Vec<Visit> = (visits.into_iter().take(MOST_VISITS))
            .filter_map(|(promise, visit)| (promise >= best * SLIGHT).then_some(visit))
            .collect();
        let tour = Tour {
            legs: legs_between(ways, from, &visits),
            chances: visits.iter().map(|visit| visit.chance).collect(),
            whole,
        };
        Some(visits[tour.first_aim()?].spot)
    }

    fn visits_in(&self, place: Place, from: Stop, reach: &Distances) -> Vec<Visit> {
        let Some((_, entry)) = reach.way_to(place, None) else {
            return Vec::new();
        };
        let spots = self.spots.all();
        let chance_at = |spot: usize| self.chances[spot].total();
        let visit = |spot, chance, stand, toll| Visit {
            spot,
            place,
            chance,
            stand,
            toll,
        };
        let (marked, mut open): (Vec<_>, Vec<_>) =
            (self.spots.indices_in(place)).partition(|&spot| spots[spot].marked);
        let rummage = |spot| {
            visit(
                spot,
                chance_at(spot),
                Some(spots[spot].origin),
                RUMMAGE_TOLL,
            )
        };
        let mut visits: Vec<Visit> = marked.into_iter().map(rummage).collect();

        let promise =
            |spot| chance_at(spot) / (spots[spot].origin.distance(entry.position) + CORNER_RADIUS);
        open.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)));
        let chances = || open.iter().map(|&spot| chance_at(spot));
        let (whole, highest) = (chances().sum::<f32>(), chances().fold(0.0, f32::max));
        if place != from.place && whole > highest * open.len() as f32 * EVEN {
            visits.push(visit(open[0], whole, None, ENTERING_TOLL));
            return visits;
        }
        for _ in 0..FEWEST_CORNERS.max(open.len() / SPOTS_TO_A_CORNER) {
            let Some(&spot) = open.first() else { break };
            let middle = spots[spot].origin;
            let is_near =
                |other: &mut usize| spots[*other].origin.distance(middle) <= CORNER_RADIUS;
            let chance = open.extract_if(.., is_near).map(chance_at).sum();
            // A corner comes into view from about halfway.
            visits.push(visit(
                spot,
                chance,
                Some(entry.position.midpoint(middle)),
                GLANCE_TOLL,
            ));
        }
        visits
    }
}

/// For `from`, and then each stop at which a visit can end, the leg to each visit.
fn legs_between(ways: &Ways, from: Stop, visits: &[Visit]) -> Vec<TourLeg> {
    let (mut stops, mut legs) = (vec![from], Vec::new());
    let (goals, mut next) = (ways.goals(visits.iter().map(|visit| visit.place)), 0);
    while let Some(&stop) = stops.get(next) {
        let reach = ways.reach_as_far_as(stop, &goals);
        for visit in visits {
            let (metres, end) = (reach.way_to(visit.place, visit.stand)).unwrap_or((NO_WAY, from));
            let known = stops.iter().position(|&other| other == end);
            legs.push(TourLeg {
                metres: metres + visit.toll,
                to: known.unwrap_or(stops.len()),
            });
            stops.extend(known.is_none().then_some(end));
        }
        next += 1;
    }
    legs
}
