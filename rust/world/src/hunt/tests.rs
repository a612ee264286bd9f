use glam::{Vec2, Vec3, vec3};
use prowl_random::Random;

use super::*;
use crate::navmesh::fixtures::rectangle;
use crate::navmesh::{NavMesh, Soup};
use crate::rooms::fixtures::grid;
use crate::rooms::{Door, DoorId, Doorway, Floor, Place, Room, RoomGraph, RoomId, Stop, Traveller};

const SPACING: f32 = 3.0;

fn building(
    columns: u64,
    rows: u64,
    change: impl FnOnce(&mut Vec<Room>, &mut Vec<Door>),
) -> (RoomGraph, Beliefs) {
    let (mut rooms, mut doors) = grid(columns, rows);
    change(&mut rooms, &mut doors);
    let graph = RoomGraph::new(rooms, doors);
    let beliefs = Beliefs::new(Spots::new(&graph, &[], SPACING));
    (graph, beliefs)
}

fn room(id: u64) -> Place {
    Some(RoomId(id))
}

fn middle(graph: &RoomGraph, id: u64) -> Stop {
    graph.stop_at(graph.centre_of(RoomId(id)).unwrap())
}

fn pass_time(beliefs: &mut Beliefs, graph: &RoomGraph, seconds: u32) {
    for _ in 0..seconds * 4 {
        beliefs.spread(graph, &Habits::default(), 0.25);
    }
}

fn assert_whole(beliefs: &Beliefs) {
    let whole: f32 = beliefs.places().map(|(_, chance)| chance).sum();
    assert!((whole - 1.0).abs() < 1e-3, "{whole}");
}

#[test]
fn automatic_spots_cover_the_floor_that_markers_do_not() {
    let floor = Floor::rectangle(Vec3::ZERO, Vec2::new(20.0, 8.0));
    let door = Door::new(DoorId(1), Doorway::new(Vec3::X * 10.0, Vec3::X));
    let graph = RoomGraph::new(vec![Room::new(RoomId(0), floor)], vec![door]);
    let marker = vec3(-8.0, 0.0, 2.0);
    let spots = Spots::new(&graph, &[marker, Vec3::NAN], SPACING);
    let gap_at = |point: Vec3| {
        spots
            .all()
            .iter()
            .map(|spot| spot.position.distance(point))
            .fold(f32::MAX, f32::min)
    };
    for (x, z) in (-9..=9).flat_map(|x| (-3..=3).map(move |z| (x, z))) {
        assert!(gap_at(vec3(x as f32, 0.0, z as f32)) < SPACING + 1.0);
    }
    let (marked, automatic): (Vec<&SearchSpot>, _) =
        spots.all().iter().partition(|spot| spot.marked);
    assert_eq!(marked.len(), 1);
    assert!(
        automatic
            .iter()
            .all(|spot| spot.position.distance(marker) > SPACING)
    );
    assert_eq!(
        automatic.iter().filter(|spot| spot.place.is_none()).count(),
        1
    );
}

#[test]
fn belief_spreads_through_doors_but_not_locked_ones() {
    let (graph, mut beliefs) = building(4, 1, |_, doors| doors[0].locked = true);
    beliefs.suspect(middle(&graph, 1), 1.0);
    assert!(beliefs.chance_in(room(1)) > 0.999);
    pass_time(&mut beliefs, &graph, 3);
    let [behind_lock, _, next, beyond] = [0, 1, 2, 3].map(|id| beliefs.chance_in(room(id)));
    assert!(next > 0.2 && next > beyond && beyond > 0.02 && behind_lock < 0.002);
    assert_whole(&beliefs);
}

#[test]
fn looking_clears_what_is_seen_and_doubt_returns() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    beliefs.look(&[room(0)], |_| true, |_| 1.0);
    assert!(beliefs.chance_in(room(0)) < 0.01);
    pass_time(&mut beliefs, &graph, 600);
    assert!(beliefs.chance_in(room(0)) > 0.15);
    assert_whole(&beliefs);
}

#[test]
fn a_far_look_at_a_hiding_place_rules_out_only_a_passer_by() {
    let graph = RoomGraph::default();
    let mut beliefs = Beliefs::new(Spots::new(&graph, &[Vec3::ZERO, Vec3::X * 50.0], SPACING));
    beliefs.suspect(graph.stop_at(Vec3::ZERO), 0.5);
    let mut chance_after_look = |is_near| {
        beliefs.look(
            &[None],
            |_| is_near,
            |spot| f32::from(spot.position.x == 0.0),
        );
        beliefs.spots().next().unwrap().1
    };
    assert!((chance_after_look(false) - 0.5).abs() < 0.01);
    assert!(chance_after_look(true) < 0.01);
}

#[test]
fn no_evidence_however_odd_breaks_the_sum() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    for odd in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        beliefs.suspect(middle(&graph, 0), odd);
        beliefs.suspect(
            Stop {
                place: room(1),
                position: Vec3::splat(odd),
            },
            0.5,
        );
        for _ in 0..100 {
            beliefs.look(&[room(0), room(1), room(9), None], |_| true, |_| odd);
        }
        beliefs.spread(
            &graph,
            &Habits {
                speed: odd,
                settle_time: odd,
                doubt_time: odd,
            },
            0.25,
        );
        assert_whole(&beliefs);
    }
}

#[test]
fn he_prefers_the_near_until_a_noise_says_otherwise() {
    let (graph, mut beliefs) = building(5, 1, |_, _| {});
    let (from, anyone) = (middle(&graph, 0), Traveller::default());
    beliefs.look(&[room(0)], |_| true, |_| 1.0);
    assert_eq!(
        beliefs.choose(&graph, from, &anyone).unwrap().place,
        room(1)
    );
    assert!(beliefs.is_goal_worth_a_visit());
    beliefs.look(&[room(1)], |_| true, |_| 1.0);
    assert!(!beliefs.is_goal_worth_a_visit());
    beliefs.suspect(middle(&graph, 4), 0.7);
    assert_eq!(beliefs.goal(), None);
    assert_eq!(
        beliefs.choose(&graph, from, &anyone).unwrap().place,
        room(4)
    );
}

#[test]
fn a_safe_room_is_chosen_only_when_likely_and_then_given_up_whole() {
    let (graph, mut beliefs) = building(4, 1, |rooms, _| rooms[0].safe = true);
    let (from, hunter) = (middle(&graph, 1), Traveller::default());
    beliefs.look(&[room(1)], |_| true, |_| 1.0);
    assert_eq!(
        beliefs.choose(&graph, from, &hunter).unwrap().place,
        room(2)
    );
    beliefs.suspect(middle(&graph, 0), 0.9);
    assert_eq!(
        beliefs.choose(&graph, from, &hunter).unwrap().place,
        room(0)
    );
    beliefs.rule_out_goal(from);
    assert_eq!(
        beliefs.choose(&graph, from, &hunter).unwrap().place,
        room(2)
    );
}

#[test]
fn he_goes_elsewhere_between_two_tries_at_a_safe_room_however_sure_he_is() {
    let (graph, mut beliefs) = building(3, 1, |rooms, _| rooms[0].safe = true);
    let from = middle(&graph, 1);
    for expected in [0, 2, 0, 2] {
        beliefs.suspect(middle(&graph, 0), 1.0);
        let spot = beliefs.choose(&graph, from, &Traveller::default());
        assert_eq!(spot.unwrap().place, room(expected));
        beliefs.rule_out_goal(from);
    }
}

#[test]
fn with_no_rooms_markers_are_searched_in_turn() {
    let graph = RoomGraph::default();
    let from = graph.stop_at(Vec3::ZERO);
    assert_eq!(
        Beliefs::default().choose(&graph, from, &Traveller::ANYONE),
        None
    );
    let mut beliefs = Beliefs::new(Spots::new(&graph, &[Vec3::X * 9.0, Vec3::X], SPACING));
    for expected in [1.0, 9.0] {
        assert_eq!(
            beliefs
                .choose(&graph, from, &Traveller::ANYONE)
                .unwrap()
                .position
                .x,
            expected
        );
        beliefs.rule_out_goal(from);
    }
}

#[test]
fn a_loaded_hunter_does_not_go_back_to_the_door_that_has_just_kept_him_out() {
    let (graph, mut beliefs) = building(3, 1, |rooms, _| rooms[2].safe = true);
    let (here, anyone) = (middle(&graph, 1), Traveller::default());
    beliefs.suspect(middle(&graph, 2), 1.0);
    assert_eq!(
        beliefs.choose(&graph, here, &anyone).unwrap().place,
        room(2)
    );
    beliefs.rule_out_goal(here);
    beliefs.suspect(middle(&graph, 2), 1.0);
    let mut loaded = Beliefs::restore(Spots::new(&graph, &[], SPACING), &beliefs.save());
    let next = beliefs.choose(&graph, here, &anyone);
    assert_ne!(next.unwrap().place, room(2));
    assert_eq!(loaded.choose(&graph, here, &anyone), next);
}

#[test]
fn beliefs_survive_a_save_and_a_change_of_level() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    beliefs.suspect(middle(&graph, 1), 0.9);
    let goal = beliefs.choose(&graph, middle(&graph, 0), &Traveller::ANYONE);
    let saved = beliefs.save();
    assert_eq!(
        Beliefs::restore(Spots::new(&graph, &[], SPACING), &saved).save(),
        saved
    );

    let (larger, _) = building(3, 1, |_, _| {});
    let carried = Beliefs::restore(Spots::new(&larger, &[], SPACING), &saved);
    assert!(carried.chance_in(room(1)) > 0.6 && carried.chance_in(room(2)) > 0.1);
    assert_eq!(carried.goal(), goal);
    assert_whole(&carried);
}

#[test]
fn news_of_a_second_target_does_not_wipe_out_the_trail_of_the_first() {
    let (graph, mut beliefs) = building(7, 1, |_, _| {});
    let next = |beliefs: &mut Beliefs| {
        let spot = beliefs.choose(&graph, middle(&graph, 3), &Traveller::ANYONE);
        spot.unwrap().place
    };
    beliefs.suspect_of(1, middle(&graph, 0), 1.0);
    pass_time(&mut beliefs, &graph, 1);
    beliefs.suspect_of(2, middle(&graph, 6), 1.0);
    beliefs.suspect_of(3, middle(&graph, 3), 0.2);
    assert!(beliefs.chance_in(room(6)) > 0.99);
    let saved = beliefs.save();
    let mut loaded = Beliefs::restore(Spots::new(&graph, &[], SPACING), &saved);
    assert_eq!(loaded.save(), saved);

    beliefs.look(&[room(6)], |_| true, |_| 1.0);
    assert!(next(&mut beliefs) < room(2), "the second was not there");
    loaded.forget(2);
    assert!(next(&mut loaded) < room(2), "the second is dead");
    assert_eq!(loaded.targets().collect::<Vec<_>>(), [1, 3]);
    assert_whole(&loaded);
}

/// Doors passed before entering `hideout`, by a hunter who sees all of any room that he is in.
fn doors_to_find(
    graph: &RoomGraph,
    hideout: u64,
    mut next: impl FnMut(Stop, &[Place]) -> Stop,
) -> usize {
    let (mut here, mut doors) = (middle(graph, 0), 0);
    let mut passed = vec![here.place];
    while here.place != room(hideout) {
        let goal = next(here, &std::mem::take(&mut passed));
        for door in graph.route(here, goal, &Traveller::ANYONE).unwrap() {
            if here.place != room(hideout) {
                here = middle(
                    graph,
                    graph.door(door).unwrap().other_side(here.place).unwrap().0,
                );
                passed.push(here.place);
                doors += 1;
            }
        }
    }
    doors
}

#[test]
fn the_search_passes_far_fewer_doors_than_picking_rooms_at_random() {
    // A comb: every row is a dead end off the first column.
    let (graph, fresh) = building(6, 6, |_, doors| {
        doors.retain(|door| door.doorway.normal.z == 0.0 || door.doorway.centre.x == 0.0)
    });
    let mut random = Random::new(1);
    let (mut honest, mut aimless) = (0, 0);
    for hideout in 1..36 {
        let mut beliefs = fresh.clone();
        honest += doors_to_find(&graph, hideout, |here, passed| {
            pass_time(&mut beliefs, &graph, 3 * passed.len() as u32);
            beliefs.look(passed, |_| true, |_| 1.0);
            graph.stop_at(
                beliefs
                    .choose(&graph, here, &Traveller::ANYONE)
                    .unwrap()
                    .position,
            )
        });
        aimless += doors_to_find(&graph, hideout, |_, _| {
            middle(&graph, random.index(36) as u64)
        });
    }
    assert!(honest * 2 < aimless, "{honest} against {aimless}");
}

/// The mean number of steps, of a door each, until one of three hunters has been in a room.
fn steps_to_find(graph: &RoomGraph, fresh: &Beliefs, starts: [u64; 3], shares: bool) -> f32 {
    let mut hunters = starts.map(|start| (fresh.clone(), middle(graph, start)));
    let (mut found, mut steps) = (Vec::new(), 0);
    while found.len() < graph.rooms().len() {
        steps += graph.rooms().len() - found.len();
        let mut findings = Findings::default();
        for (beliefs, here) in &mut hunters {
            beliefs.set_sharing(shares);
            pass_time(beliefs, graph, 3);
            beliefs.look(&[here.place], |_| true, |_| 1.0);
            beliefs.report(&mut findings);
            found.extend((!found.contains(&here.place)).then_some(here.place));
        }
        for index in 0..3 {
            let mates = hunters
                .iter()
                .enumerate()
                .filter(|(other, _)| shares && *other != index);
            let mate = |(_, (beliefs, here)): (usize, &(Beliefs, Stop))| {
                let (position, goal) = (here.position, graph.stop_at(beliefs.goal()?.position));
                Some(Mate { position, goal })
            };
            let mates: Vec<_> = mates.filter_map(mate).collect();
            let (beliefs, here) = &mut hunters[index];
            beliefs.take_in(&findings);
            let goal = beliefs.choose_among(graph, *here, &Traveller::ANYONE, &mates);
            let route = graph.route(
                *here,
                graph.stop_at(goal.unwrap().position),
                &Traveller::ANYONE,
            );
            if let Some(&door) = route.unwrap().first() {
                *here = middle(
                    graph,
                    graph.door(door).unwrap().other_side(here.place).unwrap().0,
                );
            }
        }
    }
    steps as f32 / found.len() as f32
}

#[test]
fn three_who_share_find_far_sooner_than_three_who_do_not() {
    let (graph, fresh) = building(5, 5, |_, _| {});
    let steps =
        |shares| [[0; 3], [12; 3]].map(|starts| steps_to_find(&graph, &fresh, starts, shares));
    for (apart, together) in std::iter::zip(steps(false), steps(true)) {
        assert!(together < apart * 0.55, "{together} against {apart}");
    }
}

#[test]
fn a_mates_look_counts_only_if_it_is_later_than_his_own_news() {
    let (graph, mut mate) = building(3, 1, |_, _| {});
    mate.set_sharing(true);
    let mut hunter = mate.clone();
    mate.look(&[room(0), room(1)], |_| true, |_| 1.0);
    pass_time(&mut mate, &graph, 5);
    pass_time(&mut hunter, &graph, 5);
    let mut findings = Findings::default();
    Beliefs::restore(Spots::new(&graph, &[], SPACING), &mate.save()).report(&mut findings);
    let mut warned = hunter.clone();
    warned.suspect(middle(&graph, 0), 0.5);
    for (beliefs, likeliest) in [(&mut hunter, 2), (&mut warned, 0)] {
        beliefs.take_in(&findings);
        assert!(beliefs.chance_in(room(likeliest)) > 0.6);
    }
}

#[test]
fn a_hunter_who_is_locked_in_paces_to_the_far_side() {
    let (graph, mut beliefs) = building(10, 10, |_, doors| {
        doors.iter_mut().for_each(|door| door.locked = true)
    });
    let near = beliefs
        .choose(&graph, middle(&graph, 0), &Traveller::ANYONE)
        .unwrap();
    let far = beliefs
        .choose(&graph, graph.stop_at(near.position), &Traveller::ANYONE)
        .unwrap();
    assert_eq!(far.place, room(0));
    assert!(far.position.distance(near.position) > SPACING);
    assert!(beliefs.goal.unwrap().is_pacing);
}

#[test]
fn he_turns_from_a_near_dead_end_to_a_wing_of_many_rooms() {
    let (graph, mut beliefs) = building(8, 1, |_, _| {});
    beliefs.look(&[room(0), room(2)], |_| true, |_| 0.05);
    beliefs.look(&[room(1)], |_| true, |_| 1.0);
    let by_the_dead_end = graph.stop_at(Vec3::X * 5.7);
    let spot = beliefs.choose(&graph, by_the_dead_end, &Traveller::ANYONE);
    assert_eq!(spot.unwrap().place, room(2));
}

#[test]
fn a_look_that_would_have_caught_his_eye_is_enough() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    let spot = beliefs.choose(&graph, middle(&graph, 0), &Traveller::ANYONE);
    let place = spot.unwrap().place;
    beliefs.look(&[place], |_| true, |_| 0.1);
    assert!(beliefs.is_goal_worth_a_visit());
    beliefs.look(&[place], |_| true, |_| 0.25);
    assert!(!beliefs.is_goal_worth_a_visit() && beliefs.chance_in(place) < 0.01);
}

#[test]
fn he_goes_on_into_a_room_that_the_open_door_shows_little_of() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    beliefs.look(&[room(0)], |_| true, |_| 1.0);
    let goal = beliefs.choose(&graph, middle(&graph, 0), &Traveller::ANYONE);
    let only_the_goal = |spot: &SearchSpot| f32::from(Some(*spot) == goal);
    beliefs.look(&[room(0), room(1)], |_| true, only_the_goal);
    assert!(beliefs.is_goal_worth_a_visit());
    beliefs.look(&[room(1), room(0)], |_| true, only_the_goal);
    assert!(!beliefs.is_goal_worth_a_visit());
}

#[test]
fn once_he_has_looked_everywhere_only_a_close_look_counts_until_there_is_news() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    let is_cleared_from_afar = |beliefs: &Beliefs| {
        let mut beliefs = beliefs.clone();
        beliefs.choose(&graph, middle(&graph, 0), &Traveller::ANYONE);
        beliefs.look(&[room(0)], |_| false, |_| 1.0);
        beliefs.chance_in(room(0)) < 0.1
    };
    assert!(is_cleared_from_afar(&beliefs));
    beliefs.look(&[room(0), room(1)], |_| false, |_| 1.0);
    assert!(!is_cleared_from_afar(&beliefs));
    beliefs.suspect(middle(&graph, 1), 0.5);
    assert!(is_cleared_from_afar(&beliefs));
}

#[test]
fn a_choice_in_stages_is_the_choice_at_once_unless_news_comes() {
    let (rooms, doors) = grid(7, 7);
    let graph = RoomGraph::new(rooms, doors);
    let mut staged = Beliefs::new(Spots::new(&graph, &[], 1.2));
    let (mut at_once, from) = (staged.clone(), middle(&graph, 24));
    staged.begin_choice(&graph, from, &Traveller::ANYONE, &[]);
    staged.advance_choice();
    let mut alarmed = staged.clone();
    assert!(at_once.choose(&graph, from, &Traveller::ANYONE).is_some());
    assert_eq!(staged.finish_choice(), at_once.goal());
    alarmed.suspect(middle(&graph, 0), 0.9);
    assert_eq!(alarmed.finish_choice(), None);
}

#[test]
fn he_takes_a_one_way_door_last() {
    let (graph, mut beliefs) = building(4, 1, |_, doors| {
        let doorway = Doorway::new(doors[0].doorway.centre, Vec3::X);
        doors[0] = Door {
            one_way: true,
            ..Door::new(doors[0].id, doorway)
        };
    });
    beliefs.look(&[room(1)], |_| true, |_| 1.0);
    beliefs.suspect(middle(&graph, 0), 0.3);
    let spot = beliefs.choose(&graph, middle(&graph, 1), &Traveller::ANYONE);
    assert_eq!(spot.unwrap().place, room(2));
}

#[test]
fn finer_spots_share_the_chances_that_were_saved() {
    let (graph, mut coarse) = building(3, 1, |_, _| {});
    coarse.look(&[room(0)], |_| true, |_| 1.0);
    coarse.suspect(middle(&graph, 2), 0.5);
    let fine = Beliefs::restore(Spots::new(&graph, &[], 1.2), &coarse.save());
    assert!(fine.spots().count() > 2 * coarse.spots().count());
    for (place, chance) in coarse.places() {
        assert!((fine.chance_in(place) - chance).abs() < 1e-5);
    }
}

#[test]
fn a_hiding_place_stays_likely_among_finer_spots() {
    let (graph, _) = building(1, 1, |_, _| {});
    for spacing in [1.2, 3.0] {
        let beliefs = Beliefs::new(Spots::new(&graph, &[Vec3::X * 2.0], spacing));
        let (_, chance) = beliefs.spots().find(|(spot, _)| spot.marked).unwrap();
        assert!((0.2..0.5).contains(&chance), "{chance} at {spacing} m");
    }
}

#[test]
fn spots_move_with_their_level() {
    let (graph, mut beliefs) = building(2, 1, |_, _| {});
    let before = beliefs.spots.all().to_vec();
    let graph = std::sync::Arc::new(graph);
    for metres in [30.0, 50.0] {
        let moved = graph.carried(glam::Affine3A::from_translation(Vec3::Z * metres));
        beliefs.spots_mut().follow(&moved);
        for (old, new) in before.iter().zip(beliefs.spots.all()) {
            assert!(
                new.position
                    .abs_diff_eq(old.position + Vec3::Z * metres, 1e-3)
            );
        }
    }
}

/// Strips that run from z = -2 to 2, each from one x to another, at a height.
fn strips(strips: &[(f32, f32, f32)]) -> NavMesh {
    let mut soup = Soup::default();
    for &(from, to, height) in strips {
        soup.add(0, &rectangle((from, -2.0), (to, 2.0), height));
    }
    soup.build(0.0).unwrap()
}

#[test]
fn spots_settle_in_their_own_room_on_floor_that_its_door_leads_to() {
    let (graph, _) = building(2, 1, |_, _| {});
    // The first is an island, as a bake leaves in a chest. The last is next door.
    let mesh = strips(&[(-2.5, -1.5, 0.4), (-0.5, 2.0, 0.4), (3.2, 8.0, 0.4)]);
    let mut spots = Spots::new(&graph, &[], 1.2);
    spots.settle(&graph, room(0), &mesh);
    for spot in &spots.all()[spots.indices_in(room(0))] {
        let Vec3 { x, y, z } = spot.position;
        assert!(
            (-0.51..2.01).contains(&x) && y == 0.0 && z.abs() < 2.01,
            "{spot:?}"
        );
    }
}

#[test]
fn open_ground_gets_spots_as_far_as_he_can_walk() {
    let mesh = strips(&[(0.0, 40.0, 0.0), (10.0, 20.0, 5.0), (45.0, 60.0, 0.0)]);
    let spots = Spots::on_navmesh(&RoomGraph::default(), &[], 1.2, &mesh, Vec3::X);
    let places = || spots.all().iter().map(|spot| spot.position);
    assert!(places().all(|place| place.y == 0.0 && place.x <= 40.0));
    for x in 0..=40 {
        assert!(places().any(|place| place.distance(Vec3::X * x as f32) < 3.0));
    }
}
