//! The ready-made trees, run by crowd members. Engine tests run them on nodes.

use prowl_nodes::parts::Blow;
use prowl_tree::blackboard::NodeRef;

use crate::News;
use crate::fixture::{Yard, at};

/// Each moment of a swing, with its frame.
fn blows(yard: &Yard) -> Vec<(u32, Blow)> {
    let blow = |(frame, _, news): &(u32, _, News)| {
        if let News::Blow(_, blow) = news {
            Some((*frame, *blow))
        } else {
            None
        }
    };
    yard.news.iter().filter_map(blow).collect()
}

#[test]
fn pursuit_goes_straight_over_clear_ground_and_searches_for_nothing() {
    let mut yard = Yard::horde(&[at(5.0, 20.0)]);
    yard.spawn(15.0, 5.0);
    assert!(yard.until(|yard| !blows(yard).is_empty()) < 4.8);
    assert_eq!(yard.crowd.work().searches, 0);
}

#[test]
fn pursuit_takes_a_path_round_a_low_wall_and_strikes_only_then() {
    let mut yard = Yard::new(
        r#""target": Node"#,
        r#"Pursue(target: Var("target"), reach: 3.5)"#,
        &[at(22.5, 20.0)],
    );
    let member = yard.spawn(19.5, 20.0);
    let seconds = yard.until(|yard| !blows(yard).is_empty());
    assert!(
        yard.position(member).x > 22.0 && (4.0..6.0).contains(&seconds),
        "{seconds}"
    );
}

#[test]
fn a_blow_lands_after_its_wind_up_and_the_next_waits_for_the_cooldown() {
    let mut yard = Yard::horde(&[at(5.0, 5.0)]);
    yard.spawn(6.0, 5.0);
    yard.run(3.0);
    let blows = blows(&yard);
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
    let mut yard = Yard::horde(&[at(5.0, 5.0)]);
    let member = yard.spawn(6.0, 5.0);
    yard.until(|yard| !blows(yard).is_empty());
    for step in 0..40 {
        yard.scenery.players[0] =
            yard.position(member) + at(0.0, if step % 4 == 3 { 1.4 } else { 1.6 });
        yard.run(0.1);
        assert_eq!(yard.branch(member), "Pursue");
        if step == 1 {
            yard.run(0.2);
        }
    }
    assert_eq!(blows(&yard)[1].1, Blow::Missed);
}

#[test]
fn each_pursuer_has_a_side_of_its_own() {
    let player = at(10.0, 20.0);
    let mut yard = Yard::horde(&[player]).with(crate::Settings {
        radius: 0.0,
        ..Default::default()
    });
    let members: Vec<_> = (0..20).map(|_| yard.spawn(10.0, 5.0)).collect();
    yard.run(10.0);
    let sides = members
        .iter()
        .map(|&member| yard.position(member) - player)
        .map(|offset| (offset.x > 0.0, offset.z > 0.0));
    assert_eq!(sides.collect::<std::collections::BTreeSet<_>>().len(), 4);
    assert_eq!(yard.crowd.find(player, 1.5).len(), 20);
}

#[test]
fn sight_is_remembered_for_a_second() {
    let mut yard = Yard::horde(&[at(30.0, 10.0)]);
    let member = yard.spawn(15.0, 10.0);
    yard.run(0.4);
    yard.scenery.is_wall_high = true;
    let seconds = yard.until(|yard| yard.branch(member) == "Wander");
    assert!((1.0..1.45).contains(&seconds), "{seconds}");
}

#[test]
fn the_nearest_of_several_targets_is_chosen() {
    let mut yard = Yard::horde(&[at(5.0, 5.0), at(5.0, 25.0)]);
    let members = [yard.spawn(10.0, 12.0), yard.spawn(10.0, 18.0)];
    yard.run(0.2);
    assert_eq!(
        members.map(|member| yard.value(member, "target")),
        [NodeRef(1).into(), NodeRef(2).into()]
    );
    yard.scenery.players.pop();
    yard.run(0.2);
    assert_eq!(yard.value(members[1], "target"), NodeRef(1).into());
}

#[test]
fn at_a_fifth_of_its_health_it_flees_round_a_wall_and_then_wanders() {
    let player = at(17.0, 8.0);
    let mut yard = Yard::horde(&[player]);
    let member = yard.spawn(18.0, 8.0);
    yard.crowd.damage(member, 79.0);
    yard.run(0.4);
    assert_eq!(yard.branch(member), "Pursue");
    yard.crowd.damage(member, 1.0);
    yard.run(0.2);
    assert_eq!(yard.branch(member), "Flee");
    assert!(yard.until(|yard| yard.branch(member) == "Wander") < 25.0);
    assert!(yard.position(member).distance(player) >= 30.0);
}

#[test]
fn wandering_stays_near_home_and_keeps_going() {
    let mut yard = Yard::new(
        "",
        "Wander(near: Vector3(10, 0, 10), radius: 4, pace: 1, pause: 0)",
        &[],
    );
    let (member, mut walked) = (yard.spawn(10.0, 10.0), 0.0);
    for _ in 0..1800 {
        let before = yard.position(member);
        yard.frame();
        walked += yard.position(member).distance(before);
        assert!(yard.position(member).distance(at(10.0, 10.0)) < 4.3);
    }
    assert!(walked > 80.0, "{walked}");
}

#[test]
fn a_target_that_no_ground_leads_to_is_menaced_from_the_nearest_place_and_given_up() {
    for beyond in [3.0, 9.0] {
        let mut yard = Yard::horde(&[at(10.0, -beyond)]);
        let member = yard.spawn(14.0, 6.0);
        yard.run(6.0);
        let place = yard.position(member);
        assert!(
            place.distance(yard.scenery.players[0]) < beyond + 0.7,
            "{place}"
        );
        yard.run(4.0);
        assert!(yard.position(member).distance(place) < 0.05);
        assert!(yard.until(|yard| yard.branch(member) == "Wander") < 8.0);
        yard.run(3.0);
        assert_eq!(
            (yard.branch(member).as_str(), blows(&yard).len()),
            ("Wander", 0)
        );
        yard.scenery.players[0] = at(10.0, 3.0);
        assert!(yard.until(|yard| yard.branch(member) == "Pursue") < 0.3);
        assert!(yard.until(|yard| !blows(yard).is_empty()) < 5.0);
    }
}
