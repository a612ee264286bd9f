//! Finding the doors between two places.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;
use glam::Vec3;

use super::{Access, Door, DoorId, DoorKind, Place, RoomGraph, Traveller};

/// What makes one route better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RouteMode {
    /// Fewer doors, breadth first. The shorter walk settles a tie.
    #[default]
    FewestDoors,
    /// The shorter walk, measured in straight lines from door to door.
    Distance,
}

/// One end of a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// The room that it is in.
    pub place: Place,
    /// Where it is.
    pub position: Vec3,
}

/// Compared field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    bars: u32,
    doors: u32,
    centimetres: u32,
}

impl Cost {
    fn walking(self, from: Vec3, to: Vec3) -> Self {
        let centimetres = self
            .centimetres
            .saturating_add((from.distance(to) * 100.0) as u32);
        Self {
            centimetres,
            ..self
        }
    }
}

/// A door that the search went through.
struct Crossing {
    door: usize,
    barred: bool,
    into: Place,
    after: Option<usize>,
}

impl RoomGraph {
    /// The end of a route at `position`.
    pub fn stop_at(&self, position: Vec3) -> Stop {
        Stop {
            place: self.room_at(position),
            position,
        }
    }

    /// As [`Self::stop_at`], for someone in the middle of a link, who counts as being at its nearer end.
    pub fn stop_on_link(&self, position: Vec3) -> Stop {
        let links = self.open_ways().filter(|way| way.kind == DoorKind::Link);
        let ends = links.flat_map(|link| {
            [link.front, link.back]
                .map(|place| (place, link.entry_in(place).distance(position), link))
        });
        let on_its_way = ends
            .filter(|&(_, distance, link)| distance <= link.entries[0].distance(link.entries[1]));
        let nearest = on_its_way.min_by(|a, b| a.1.total_cmp(&b.1));
        Stop {
            place: nearest.map_or_else(|| self.room_at(position), |end| end.0),
            position,
        }
    }

    /// The open ways that a walk between two stops would take first, if there is a route without them.
    pub fn dispensable_ways(
        &self,
        from: Stop,
        to: Stop,
        traveller: &Traveller,
    ) -> Option<Vec<DoorId>> {
        let route = self.ways(from, to, traveller, |_| true)?;
        let &(_, into) = route.first().filter(|(first, _)| first.is_open_way())?;
        let is_alike =
            |way: &Door| way.is_open_way() && way.touches(from.place) && way.touches(into);
        self.ways(from, to, traveller, |way| !is_alike(way))?;
        Some(
            self.doors_of(from.place)
                .filter(|way| is_alike(way))
                .map(|way| way.id)
                .collect(),
        )
    }

    /// The doors from one stop to another, in order: none within a room, `None` with no way.
    /// An open way counts as a door in choosing the route, and is left out of it.
    pub fn route(&self, from: Stop, to: Stop, traveller: &Traveller) -> Option<Vec<DoorId>> {
        let ways = self.ways(from, to, traveller, |_| true)?;
        Some(placed(&ways))
    }

    /// The doors and open ways of the best route that has only those which are `wanted`, each with
    /// the place that it leads to.
    pub(crate) fn ways(
        &self,
        from: Stop,
        to: Stop,
        traveller: &Traveller,
        wanted: impl Fn(&Door) -> bool,
    ) -> Option<Vec<(&Door, Place)>> {
        self.search(from, to, |door, place| {
            match self.access(door, place, traveller) {
                Access::Free if wanted(door) => Access::Free,
                _ => Access::Blocked,
            }
        })
    }

    /// As [`Self::route`], but where only bars are in the way, the route to the first of them.
    pub fn approach(&self, from: Stop, to: Stop, traveller: &Traveller) -> Option<Vec<DoorId>> {
        let ways = self.search(from, to, |door, place| self.access(door, place, traveller))?;
        Some(placed(&ways))
    }

    /// Whether the best [approach](Self::approach) has no door on it, so that one simply walks.
    pub fn is_walk(&self, from: Stop, to: Stop, traveller: &Traveller) -> bool {
        from.place == to.place
            || self.has_open_way(from.place)
                && self
                    .approach(from, to, traveller)
                    .is_some_and(|doors| doors.is_empty())
    }

    /// Whether `place` can be left without a door.
    pub fn has_open_way(&self, place: Place) -> bool {
        self.doors_of(place).any(Door::is_open_way)
    }

    /// The side from which someone in `from` comes to `door`, with no other door on the way.
    pub fn side_for(&self, door: &Door, from: Place, traveller: &Traveller) -> Option<Place> {
        if door.touches(from) {
            return Some(from);
        }
        let around = self.open_to(from, traveller);
        around.into_iter().find(|&place| door.touches(place))
    }

    /// The places that `traveller` can get to without a door, nearest first.
    fn open_to(&self, from: Place, traveller: &Traveller) -> Vec<Place> {
        self.spread(from, usize::MAX, |door, place| {
            door.is_open_way() && self.access(door, place, traveller) == Access::Free
        })
    }

    /// Whether `doors` still lead from one place to the other, or to a bar on the way there.
    pub fn is_route_open(
        &self,
        doors: &[DoorId],
        from: Place,
        to: Place,
        traveller: &Traveller,
    ) -> bool {
        let mut place = from;
        for &id in doors {
            let Some(door) = self.door(id) else {
                return false;
            };
            let Some(side) = self.side_for(door, place, traveller) else {
                return false;
            };
            match self.access(door, side, traveller) {
                Access::Free => place = door.other_side(side),
                Access::Blocked => return false,
                Access::Barred if Some(&id) != doors.last() => return false,
                // Worth a bang only while there is no way round.
                Access::Barred => {
                    return door.other_side(side) == to
                        || !self.reachable(from, traveller).contains(&to);
                }
            }
        }
        // The route may also end where an open way is barred.
        let leads_on = |place| {
            let is_bar = |way: &Door| {
                way.is_open_way() && self.access(way, place, traveller) == Access::Barred
            };
            let is_shut_out = || !self.reachable(from, traveller).contains(&to);
            place == to || self.doors_of(place).any(is_bar) && is_shut_out()
        };
        place == to || self.open_to(place, traveller).into_iter().any(leads_on)
    }

    /// Every place that `traveller` can get to, `from` first and the fewest doors away next.
    pub fn reachable(&self, from: Place, traveller: &Traveller) -> Vec<Place> {
        self.spread(from, usize::MAX, |door, place| {
            self.access(door, place, traveller) == Access::Free
        })
    }

    /// The places at most `doors` doors from `from`, through doors that `passes` from a place.
    pub fn spread(
        &self,
        from: Place,
        doors: usize,
        passes: impl Fn(&Door, Place) -> bool,
    ) -> Vec<Place> {
        let mut found = vec![from];
        let mut seen = HashSet::from_iter([from]);
        let mut layer = 0..1;
        for _ in 0..doors.min(self.doors().len()) {
            for index in layer.clone() {
                let place = found[index];
                for door in self.doors_of(place).filter(|door| passes(door, place)) {
                    if seen.insert(door.other_side(place)) {
                        found.push(door.other_side(place));
                    }
                }
            }
            layer = layer.end..found.len();
        }
        found
    }

    /// The most places that doors join up, locked or not.
    pub fn largest_part(&self) -> Vec<Place> {
        let (mut largest, mut seen) = (Vec::new(), HashSet::default());
        for room in self.rooms() {
            if !seen.contains(&Some(room.id)) {
                let part = self.spread(Some(room.id), usize::MAX, |_, _| true);
                seen.extend(part.iter().copied());
                if part.len() > largest.len() {
                    largest = part;
                }
            }
        }
        largest
    }

    fn search(
        &self,
        from: Stop,
        to: Stop,
        access: impl Fn(&Door, Place) -> Access,
    ) -> Option<Vec<(&Door, Place)>> {
        if from.place == to.place {
            return Some(Vec::new());
        }
        let mut steps: Vec<Crossing> = Vec::new();
        let mut frontier = BinaryHeap::new();
        // A best route never uses a door twice, in either direction.
        let mut passed = vec![false; self.doors().len()];
        let (mut here, mut spent, mut last) = (from, Cost::default(), None);
        while here.place != to.place {
            for &index in self
                .exits_of(here.place)
                .iter()
                .filter(|&&index| !passed[index])
            {
                let door = &self.doors()[index];
                let barred = match access(door, here.place) {
                    Access::Free => false,
                    Access::Barred => true,
                    Access::Blocked => continue,
                };
                let into = door.other_side(here.place);
                let mut cost = spent.walking(here.position, door.doorway.centre);
                cost.bars += u32::from(barred);
                cost.doors += u32::from(self.route_mode == RouteMode::FewestDoors);
                if into == to.place {
                    cost = cost.walking(door.doorway.centre, to.position);
                }
                frontier.push(Reverse((cost, steps.len())));
                steps.push(Crossing {
                    door: index,
                    barred,
                    into,
                    after: last,
                });
            }
            let (cost, index) = std::iter::from_fn(|| frontier.pop())
                .map(|Reverse(entry)| entry)
                .find(|&(_, index)| !passed[steps[index].door])?;
            let step = &steps[index];
            passed[step.door] = true;
            here = Stop {
                place: step.into,
                position: self.doors()[step.door].doorway.centre,
            };
            (spent, last) = (cost, Some(index));
        }
        let mut route = Vec::new();
        while let Some(step) = last.map(|index| &steps[index]) {
            if step.barred {
                route.clear();
            }
            route.push((&self.doors()[step.door], step.into));
            last = step.after;
        }
        route.reverse();
        Some(route)
    }
}

fn placed(ways: &[(&Door, Place)]) -> Vec<DoorId> {
    let doors = ways.iter().filter(|(door, _)| !door.is_open_way());
    doors.map(|(door, _)| door.id).collect()
}
