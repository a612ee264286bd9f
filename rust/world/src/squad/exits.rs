//! Who waits at which door of the room that a foe is in.

use glam::Vec3;

use crate::rooms::{Door, RoomGraph, Stop, Traveller};

/// Gives each of `members` a place to stand outside an exit of the foe's room, or none. The nearest
/// goes in, as do those who are there already. At most half get a post, and at most `most`.
pub fn cover_exits(
    graph: &RoomGraph,
    foe: Stop,
    members: &[(Stop, Traveller)],
    most: usize,
) -> Vec<Option<Vec3>> {
    let mut posts = vec![None; members.len()];
    let gap = |&member: &usize| {
        let at = members[member].0;
        (at.place != foe.place, at.position.distance(foe.position))
    };
    let by_gap = |a: &usize, b: &usize| gap(a).0.cmp(&gap(b).0).then(gap(a).1.total_cmp(&gap(b).1));
    let Some(first) = (0..members.len())
        .min_by(by_gap)
        .filter(|_| foe.place.is_some())
    else {
        return posts;
    };
    let route = graph.ways(members[first].0, foe, &members[first].1, |_| true);
    let way_in = route.and_then(|route| Some(route.last()?.0.id));
    let is_exit = |door: &&Door| {
        !door.locked && (!door.one_way || door.front == foe.place) && Some(door.id) != way_in
    };
    let exits: Vec<Stop> = (graph.doors_of(foe.place).filter(is_exit))
        .map(|door| Stop {
            place: door.other_side(foe.place),
            position: door.entry_in(door.other_side(foe.place)),
        })
        .collect();
    let spare = (0..members.len())
        .filter(|&member| member != first && members[member].0.place != foe.place);
    let mut pairs: Vec<_> = spare
        .flat_map(|member| exits.iter().map(move |exit| (member, exit)))
        .collect();
    let walk =
        |&(member, exit): &(usize, &Stop)| members[member].0.position.distance(exit.position);
    pairs.sort_by(|a, b| walk(a).total_cmp(&walk(b)));
    let mut left = most.min(members.len() / 2);
    for (member, exit) in pairs {
        let (at, traveller) = &members[member];
        // One who would have to cross the room to get there may as well stay in it.
        let goes_round = || {
            graph
                .ways(*at, *exit, traveller, |door| !door.touches(foe.place))
                .is_some()
        };
        if left > 0
            && posts[member].is_none()
            && !posts.contains(&Some(exit.position))
            && goes_round()
        {
            posts[member] = Some(exit.position);
            left -= 1;
        }
    }
    posts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::RoomId;
    use crate::rooms::fixtures::grid;

    fn rooms_of_posts(columns: u64, rows: u64, foe: u64, members: &[u64]) -> Vec<Option<u64>> {
        let (rooms, doors) = grid(columns, rows);
        let graph = RoomGraph::new(rooms, doors);
        let middle = |id| graph.stop_at(graph.centre_of(RoomId(id)).unwrap());
        let members: Vec<_> = members
            .iter()
            .map(|&id| (middle(id), Traveller::default()))
            .collect();
        let posts = cover_exits(&graph, middle(foe), &members, 2).into_iter();
        posts.map(|post| Some(graph.room_at(post?)?.0)).collect()
    }

    #[test]
    fn the_nearest_goes_in_and_others_wait_outside_the_other_doors() {
        assert_eq!(rooms_of_posts(3, 1, 1, &[0, 2]), [None, Some(2)]);
        assert_eq!(
            rooms_of_posts(3, 2, 1, &[0, 3, 5, 1]),
            [Some(0), Some(4), None, None]
        );
    }

    #[test]
    fn nobody_is_posted_at_the_way_in_or_beyond_the_foe() {
        assert_eq!(rooms_of_posts(4, 1, 2, &[1, 0, 0]), [None; 3]);
        assert_eq!(rooms_of_posts(3, 1, 1, &[0]), [None]);
    }
}
