//! The ready-made trees, run by crowd members. Engine tests run them on nodes.

use prowl_nodes::parts::Blow;
use prowl_tree::blackboard::NodeRef;

use super::fixture::{TestCrowd, at};
use crate::MemberEvent;

/// Each moment of a swing, with its frame.
fn blows(test: &TestCrowd) -> Vec<(u32, Blow)> {
    let blow = |(frame, _, events): &(u32, _, MemberEvent)| {
        if let MemberEvent::Blow(_, blow) = events {
            Some((*frame, *blow))
        } else {
            None
        }
    };
    test.events.iter().filter_map(blow).collect()
}

#[test]
fn pursuit_goes_straight_over_clear_ground_and_searches_for_nothing() {
    let mut test = TestCrowd::horde(&[at(5.0, 20.0)]);
    test.spawn(15.0, 5.0);
    assert!(test.until(|test| !blows(test).is_empty()) < 4.8);
    assert_eq!(test.crowd.work().searches, 0);
}

#[test]
fn pursuit_takes_a_path_round_a_low_wall_and_strikes_only_then() {
    let mut test = TestCrowd::new(
        r#""target": Node"#,
        r#"Pursue(target: Var("target"), reach: 3.5)"#,
        &[at(22.5, 20.0)],
    );
    let member = test.spawn(19.5, 20.0);
    let seconds = test.until(|test| !blows(test).is_empty());
    assert!(
        test.position(member).x > 22.0 && (4.0..6.0).contains(&seconds),
        "{seconds}"
    );
}

#[test]
fn a_blow_lands_after_its_wind_up_and_the_next_waits_for_the_cooldown() {
    let mut test = TestCrowd::horde(&[at(5.0, 5.0)]);
    test.spawn(6.0, 5.0);
    test.run(3.0);
    let blows = blows(&test);
    let since_first: Vec<_> = blows
        .iter()
        .map(|&(frame, blow)| (frame - blows[0].0, blow))
        .collect();
    // 0.3 s and 1.5 s, each up to the next tick.
    assert_eq!(
        since_first,
        [
            (0, Blow::Started),
            (24, Blow::Landed(10.0)),
            (120, Blow::Started),
            (144, Blow::Landed(10.0))
        ]
    );
}

#[test]
fn a_target_at_the_edge_of_reach_dodges_without_flipping_the_branch() {
    let mut test = TestCrowd::horde(&[at(5.0, 5.0)]);
    let member = test.spawn(6.0, 5.0);
    test.until(|test| !blows(test).is_empty());
    for step in 0..40 {
        test.level.players[0] =
            test.position(member) + at(0.0, if step % 4 == 3 { 1.4 } else { 1.6 });
        test.run(0.1);
        assert_eq!(test.branch(member), "Pursue");
        if step == 1 {
            test.run(0.2);
        }
    }
    assert_eq!(blows(&test)[1].1, Blow::Missed);
}

#[test]
fn each_pursuer_has_a_side_of_its_own() {
    let player = at(10.0, 20.0);
    let mut test = TestCrowd::horde(&[player]).with(crate::Settings {
        radius: 0.0,
        ..Default::default()
    });
    let members: Vec<_> = (0..20).map(|_| test.spawn(10.0, 5.0)).collect();
    test.run(10.0);
    let sides = members
        .iter()
        .map(|&member| test.position(member) - player)
        .map(|offset| (offset.x > 0.0, offset.z > 0.0));
    assert_eq!(sides.collect::<std::collections::BTreeSet<_>>().len(), 4);
    assert_eq!(test.crowd.find(player, 1.5).len(), 20);
}

#[test]
fn sight_is_remembered_for_a_second() {
    let mut test = TestCrowd::horde(&[at(30.0, 10.0)]);
    let member = test.spawn(15.0, 10.0);
    test.run(0.4);
    test.level.is_wall_high = true;
    let seconds = test.until(|test| test.branch(member) == "Wander");
    assert!((1.0..1.45).contains(&seconds), "{seconds}");
}

#[test]
fn the_nearest_of_several_targets_is_chosen() {
    let mut test = TestCrowd::horde(&[at(5.0, 5.0), at(5.0, 25.0)]);
    let members = [test.spawn(10.0, 12.0), test.spawn(10.0, 18.0)];
    test.run(0.2);
    assert_eq!(
        members.map(|member| test.value(member, "target")),
        [NodeRef(1).into(), NodeRef(2).into()]
    );
    test.level.players.pop();
    test.run(0.2);
    assert_eq!(test.value(members[1], "target"), NodeRef(1).into());
}

#[test]
fn at_a_fifth_of_its_health_it_flees_round_a_wall_and_then_wanders() {
    let player = at(17.0, 8.0);
    let mut test = TestCrowd::horde(&[player]);
    let member = test.spawn(18.0, 8.0);
    test.crowd.damage(member, 79.0);
    test.run(0.4);
    assert_eq!(test.branch(member), "Pursue");
    test.crowd.damage(member, 1.0);
    test.run(0.2);
    assert_eq!(test.branch(member), "Flee");
    assert!(test.until(|test| test.branch(member) == "Wander") < 25.0);
    assert!(test.position(member).distance(player) >= 30.0);
}

#[test]
fn wandering_stays_near_home_and_keeps_going() {
    let mut test = TestCrowd::new(
        "",
        "Wander(near: Vector3(10, 0, 10), radius: 4, pace: 1, pause: 0)",
        &[],
    );
    let (member, mut walked) = (test.spawn(10.0, 10.0), 0.0);
    for _ in 0..1800 {
        let before = test.position(member);
        test.frame();
        walked += test.position(member).distance(before);
        assert!(test.position(member).distance(at(10.0, 10.0)) < 4.3);
    }
    assert!(walked > 80.0, "{walked}");
}

#[test]
fn a_target_that_no_ground_leads_to_is_menaced_from_the_nearest_place_and_given_up() {
    for beyond in [3.0, 9.0] {
        let mut test = TestCrowd::horde(&[at(10.0, -beyond)]);
        let member = test.spawn(14.0, 6.0);
        test.run(6.0);
        let place = test.position(member);
        assert!(
            place.distance(test.level.players[0]) < beyond + 0.7,
            "{place}"
        );
        test.run(4.0);
        assert!(test.position(member).distance(place) < 0.05);
        assert!(test.until(|test| test.branch(member) == "Wander") < 8.0);
        test.run(3.0);
        assert_eq!(
            (test.branch(member).as_str(), blows(&test).len()),
            ("Wander", 0)
        );
        test.level.players[0] = at(10.0, 3.0);
        assert!(test.until(|test| test.branch(member) == "Pursue") < 0.3);
        assert!(test.until(|test| !blows(test).is_empty()) < 5.0);
    }
}
