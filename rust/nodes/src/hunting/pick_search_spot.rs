use std::f32::consts::TAU;

use prowl_tree::prelude::*;
use prowl_world::rooms::{Place, RoomGraph, RoomId};

use crate::parts::{Building, Senses};

node! {
    /// Picks somewhere to search, at random, in a room that the agent can get to: one of the room's
    /// markers, or any point of its floor if it has none. It keeps away from where the agent stands.
    ///
    /// Outside, and in a level with no rooms, it picks a marker or a point a few metres from `near`.
    /// With no `near`, one who is shut out of every room picks a point of the ground round him.
    PickSearchSpot: Action, label "Pick a search spot[ near {near}]", needs [Senses] {
        /// The key that gets the position.
        into: KeyOf<Vec3>,
        /// A node, a room or a position. If it is given, only its room and those around are picked.
        near: Option<Param<Target>>,
        /// How many doors from `near` the room may be.
        doors: i64 => default("1").min(0.0),
        /// The group of the markers.
        group: Text => default("\"search_spot\""),
    }
}

/// Metres from `near` within which open ground is searched.
const OPEN_GROUND_RADIUS: f32 = 4.0;
/// The same from an agent who can get into no room.
const SHUT_OUT_RADIUS: f32 = 12.0;
/// Metres within which a spot counts as just searched. Any nearer, and he would hardly move.
const JUST_SEARCHED: f32 = 3.5;
/// The points of a room that the agent draws, to find one that it has not just searched.
const DRAWS: usize = 12;

impl Behaviour for PickSearchSpot {
    fn tick(&self, cx: &mut Tick) -> Status {
        self.pick(cx)
            .map_or(Status::Failure, |spot| cx.write(self.into, spot))
    }
}

impl PickSearchSpot {
    fn pick(&self, cx: &mut Tick) -> Option<Vec3> {
        let graph = cx
            .part::<dyn Building>()
            .and_then(|building| building.graph())
            .unwrap_or_default();
        let here = super::own_position(cx)?;
        let near = match super::read_if_given(cx, &self.near)? {
            Some(Target::Node(node)) if graph.room(RoomId(node.0)).is_some() => {
                graph.centre_of(RoomId(node.0))
            }
            Some(target) => Some(cx.position_of(target)?),
            None => None,
        };
        let places = self.places(cx, &graph, here, near);
        let place = any_of(cx, &places)?;
        let members = super::sense(cx, |senses| senses.members(Some(&self.group)))?;
        let markers: Vec<Vec3> = (members.into_iter())
            .filter_map(|marker| cx.host().position_of(marker))
            .filter(|&marker| {
                graph.room_at(marker) == place && marker.distance(here) > JUST_SEARCHED
            })
            .collect();
        let shut_out = (!graph.rooms().is_empty()).then_some((here, SHUT_OUT_RADIUS));
        let open_ground = near.map(|near| (near, OPEN_GROUND_RADIUS)).or(shut_out);
        let draw = |cx: &mut Tick| {
            let [u, v, w] = [(); 3].map(|()| cx.random() as f32);
            match place.and_then(|id| graph.room(id)) {
                Some(room) => Some(room.floor.point(u, v, w)),
                None => {
                    let (sine, cosine) = (u * TAU).sin_cos();
                    let (centre, radius) = open_ground?;
                    let point = centre + Vec3::new(sine, 0.0, cosine) * radius * v.sqrt();
                    Some(graph.room_at(point).map_or(point, |_| centre))
                }
            }
        };
        let mut point = draw(cx);
        if let Some(marker) = any_of(cx, &markers) {
            return Some(marker);
        }
        for _ in 1..DRAWS {
            let distance = point?.distance(here);
            if distance <= JUST_SEARCHED {
                point = draw(cx)
                    .filter(|other| other.distance(here) > distance)
                    .or(point);
            }
        }
        point
    }

    fn places(
        &self,
        cx: &mut Tick,
        graph: &RoomGraph,
        here: Vec3,
        near: Option<Vec3>,
    ) -> Vec<Place> {
        let traveller = cx
            .part::<dyn Building>()
            .map(|building| building.traveller())
            .unwrap_or_default();
        let own = graph.room_at(here);
        let mut places = graph.reachable(own, &traveller);
        let centre = near.map(|near| graph.room_at(near));
        match centre {
            Some(centre) => {
                let around = graph.spread(centre, self.doors as usize, |_, _| true);
                places.retain(|place| {
                    around.contains(place) && (place.is_some() || centre.is_none())
                });
            }
            None if places.iter().any(|&place| place.is_some() && place != own) => {
                places.retain(|&place| place.is_some() && place != own);
            }
            None => places.truncate(1),
        }
        places
    }
}

fn any_of<T: Copy>(cx: &mut Tick, items: &[T]) -> Option<T> {
    items
        .get((cx.random() * items.len() as f64) as usize)
        .copied()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use prowl_tree::prelude::*;

    use super::super::test_host::{MARKER, TestHost, agent};

    fn picks(near: &str, change: impl FnOnce(&mut TestHost)) -> Vec<Vec3> {
        let mut agent = agent(&format!(r#"PickSearchSpot(into: "spot"{near})"#));
        change(&mut agent.host);
        let mut pick = |_| {
            agent.step(1.0);
            agent.get("spot").as_point()
        };
        (0..60).filter_map(&mut pick).collect()
    }

    fn rooms(picks: &[Vec3]) -> Vec<i32> {
        BTreeSet::from_iter(picks.iter().map(|spot| (spot.x / 6.0).round() as i32))
            .into_iter()
            .collect()
    }

    const NEAR: &str = r#", near: Var("target")"#;

    #[test]
    fn picks_the_targets_room_and_its_neighbours_and_their_markers() {
        let picks = picks(NEAR, |host| {
            host.build(6, None);
            host.player = Vec3::X * 18.0;
        });
        assert_eq!(rooms(&picks), [2, 3, 4]);
        assert!(picks.iter().all(|&spot| spot == MARKER || spot.x > 15.0));
    }

    #[test]
    fn with_no_target_picks_any_other_room_that_can_be_reached() {
        assert_eq!(rooms(&picks("", |host| host.build(6, Some(3)))), [1, 2]);
    }

    #[test]
    fn shut_in_one_room_he_picks_its_far_parts_and_not_where_he_stands() {
        let corner = Vec3::new(-1.5, 0.0, 1.5);
        let picks = picks("", |host| {
            host.build(2, Some(1));
            host.position = corner;
        });
        assert!(
            picks.len() == 60 && picks.iter().all(|spot| spot.distance(corner) > 3.0),
            "{picks:?}"
        );
    }

    #[test]
    fn by_a_door_he_does_not_pick_the_floor_just_beyond_it() {
        let by_door = Vec3::X * 2.0;
        let picks = picks("", |host| {
            host.build(3, Some(2));
            host.position = by_door;
        });
        assert!(picks.len() == 60 && picks.iter().all(|spot| spot.distance(by_door) > 3.0));
    }

    #[test]
    fn with_no_rooms_picks_a_marker_or_the_ground_near_the_target() {
        assert_eq!(picks(NEAR, |_| {}), [MARKER; 60]);
        let ground = picks(NEAR, |host| host.position = MARKER);
        assert!(ground.len() == 60 && ground.iter().all(|spot| spot.length() <= 4.0));
    }
}
