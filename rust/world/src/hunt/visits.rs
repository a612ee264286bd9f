//! What is left to do in a search: rooms to walk into, corners to look at and hiding places to try.

use glam::Vec3;
use smallvec::SmallVec;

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

#[derive(Clone, Debug)]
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

/// The visits that are worth putting in order. The rest are planned afresh once the first is done.
#[derive(Clone, Debug)]
pub(super) struct Shortlist {
    ways: Ways,
    from: Stop,
    visits: Vec<Visit>,
    /// The probability that all would clear, with those that were left out.
    whole: f32,
}

impl Shortlist {
    /// Their tour, and the spot that each makes for.
    pub fn measured(&self) -> (Tour, Vec<usize>) {
        let tour = Tour {
            legs: legs_between(&self.ways, self.from, &self.visits),
            chances: self.visits.iter().map(|visit| visit.chance).collect(),
            whole: self.whole,
        };
        (tour, self.visits.iter().map(|visit| visit.spot).collect())
    }
}

impl Beliefs {
    pub(super) fn shortlist(&self, ways: Ways, from: Stop, mates: &[Mate]) -> Option<Shortlist> {
        let (reach, claims) = (ways.reach(from), Claims::new(&ways, from, mates));
        let mut visits: Vec<(f32, Visit)> = (ways.places.iter())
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
        let visits = (visits.into_iter().take(MOST_VISITS))
            .filter_map(|(promise, visit)| (promise >= best * SLIGHT).then_some(visit))
            .collect();
        Some(Shortlist {
            ways,
            from,
            visits,
            whole,
        })
    }

    fn visits_in(&self, place: Place, from: Stop, reach: &Distances) -> SmallVec<[Visit; 2]> {
        let Some((_, entry)) = reach.way_to(place, None) else {
            return SmallVec::new();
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
        let (mut visits, mut open) = (SmallVec::new(), SmallVec::<[(f32, usize); 64]>::new());
        for spot in self.spots.indices_in(place) {
            let (chance, origin) = (chance_at(spot), spots[spot].origin);
            match spots[spot].marked {
                true => visits.push(visit(spot, chance, Some(origin), RUMMAGE_TOLL)),
                false => open.push((
                    chance / (origin.distance(entry.position) + CORNER_RADIUS),
                    spot,
                )),
            }
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        let chances = || open.iter().map(|&(_, spot)| chance_at(spot));
        let (whole, highest) = (chances().sum::<f32>(), chances().fold(0.0, f32::max));
        if place != from.place && whole > highest * open.len() as f32 * EVEN {
            visits.push(visit(open[0].1, whole, None, ENTERING_TOLL));
            return visits;
        }
        let mut open = Vec::from_iter(open.into_iter().map(|(_, spot)| spot));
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
    // The few stops that each visit has ended at, as looking among them all is slow.
    let mut ends = vec![SmallVec::<[usize; 6]>::new(); visits.len()];
    while let Some(&stop) = stops.get(next) {
        let reach = ways.reach_as_far_as(stop, &goals);
        for (visit, ends) in visits.iter().zip(&mut ends) {
            let (metres, end) = (reach.way_to(visit.place, visit.stand)).unwrap_or((NO_WAY, from));
            let usual = ends.iter().copied().find(|&index| stops[index] == end);
            let to = usual.unwrap_or_else(|| {
                let known = stops.iter().position(|&other| other == end);
                ends.push(known.unwrap_or(stops.len()));
                stops.extend(known.is_none().then_some(end));
                ends[ends.len() - 1]
            });
            let metres = metres + visit.toll;
            legs.push(TourLeg { metres, to });
        }
        next += 1;
    }
    legs
}
