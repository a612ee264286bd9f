//! Crowds across saves and edits of their tree.

use prowl_nodes::testing::{program, tree};
use prowl_tree::blackboard::{Key, Value};

use super::fixture::{HORDE, TREES, TestCrowd, at};
use super::instances;

/// A crowd of the tree in `text`, with the members of `saved`, and what could not be kept.
fn loaded(saved: &mut TestCrowd, text: &str) -> (TestCrowd, Vec<String>) {
    let mut loaded = TestCrowd::of(text, &saved.level.players);
    let bytes = saved.crowd.save(&mut saved.level);
    let losses = loaded.crowd.load(&bytes, &mut loaded.level).unwrap();
    (loaded, Vec::from_iter(losses))
}

#[test]
fn a_number_that_nobody_has_met_is_tuned_and_all_go_on_as_they_would() {
    let tuned = HORDE.replace("0.2", "0.25");
    let [mut test, mut hot] = [(); 2].map(|()| {
        let mut test = TestCrowd::horde(&[at(26.0, 10.0)]);
        test.crowd.scatter(50, at(20.0, 20.0), 30.0);
        test.run(2.0);
        test
    });
    let (mut loaded, losses) = loaded(&mut test, &tuned);
    hot.crowd.reload_program(program(&tuned, &TREES)).unwrap();
    [&mut test, &mut loaded, &mut hot]
        .into_iter()
        .for_each(|each| each.run(3.0));
    assert_eq!(losses, [""; 0]);
    assert!(instances(&test) == instances(&loaded) && instances(&test) == instances(&hot));
}

#[test]
fn cornered_members_go_on_as_they_would() {
    let mut test = TestCrowd::horde(&[at(34.0, 6.0)]);
    for member in test.crowd.scatter(30, at(38.0, 2.0), 3.0) {
        test.crowd.damage(member, 85.0);
    }
    for _ in 0..20 {
        let (mut loaded, _) = loaded(&mut test, HORDE);
        test.run(0.7);
        loaded.run(0.7);
        assert!(instances(&test) == instances(&loaded));
    }
}

#[test]
fn new_defaults_reach_the_members_whose_keys_were_never_written() {
    let text = |default| {
        tree(
            &format!(r#""mood": Int({default})"#),
            r#"Guard(when: "mood > 0", child: Idle)"#,
        )
    };
    let mut test = TestCrowd::of(&text(1), &[]);
    let members = [(); 3].map(|()| test.spawn(1.0, 1.0));
    for (member, mood) in members.into_iter().zip([1, 5]) {
        test.crowd
            .set_value(member, &Key::new("mood"), mood.into())
            .unwrap();
    }
    let (loaded, _) = loaded(&mut test, &text(2));
    assert_eq!(
        members.map(|member| loaded.value(member, "mood")),
        [1, 5, 2].map(Value::Int)
    );
}

#[test]
fn under_another_tree_they_keep_their_places_and_wounds_and_the_loss_is_named_once() {
    let mut test = TestCrowd::new("", "MoveTo(target: (10, 0, 30))", &[]);
    let members = [2.0, 4.0].map(|x| test.spawn(x, 2.0));
    test.crowd.damage(members[0], 40.0);
    test.run(1.0);
    let (mut loaded, losses) = loaded(
        &mut test,
        &tree(
            r#""health": Float(1)"#,
            r#"Guard(when: "health > 0", child: Idle)"#,
        ),
    );
    assert_eq!(
        losses,
        [r#""MoveTo" was running and has gone from there, so the tree starts again"#]
    );
    assert_eq!(loaded.value(members[0], "health"), 0.6.into());
    loaded.run(2.0);
    assert!(
        loaded
            .position(members[0])
            .distance(test.position(members[0]))
            < 0.5
    );
}
