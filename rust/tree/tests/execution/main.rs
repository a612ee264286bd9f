//! The rules of execution, on random trees with random inputs.

mod edits;
mod reference;
mod runner;
mod shapes;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::edits::edit;
use crate::reference::Reference;
use crate::runner::{Mode, Runner};
use crate::shapes::{Step, Trace, any_tree, plain_tree, steps};

fn play(runner: &Runner, steps: &[Step]) -> Vec<Vec<Trace>> {
    steps.iter().map(|step| runner.step(step)).collect()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_sleeping_runtime_matches_a_plain_interpreter_that_polls(tree in plain_tree(), steps in steps()) {
        let (runner, mut reference) = (Runner::new(&tree, Mode::Sleeping), Reference::new(&tree));
        for (tick, step) in steps.iter().enumerate() {
            prop_assert_eq!(runner.step(step), reference.step(step), "at tick {} of {}", tick, tree.to_file());
        }
    }

    #[test]
    fn sleeping_changes_no_trace_of_any_kind_of_node(tree in any_tree(), steps in steps(), interval in 0..3u8) {
        let [sleeping, polling] = [Mode::Sleeping, Mode::Polling].map(|mode| Runner::new(&tree, mode).with_interval(f64::from(interval) / 4.0));
        prop_assert_eq!(play(&sleeping, &steps), play(&polling, &steps), "{}", tree.to_file());
    }

    #[test]
    fn entries_and_exits_pair_up_and_nothing_aborts_an_uninterruptible_node(tree in any_tree(), steps in steps()) {
        let runner = Runner::new(&tree, Mode::Sleeping);
        let (program, trace) = (runner.program(), play(&runner, &steps).concat());
        let parent = |node: usize| program.nodes().nth(node).unwrap().1.parent.map(|parent| parent.index());
        let mut running = Vec::new();
        for (event, is_stop) in trace.into_iter().map(|event| (event, false)).chain(runner.stop().into_iter().map(|event| (event, true))) {
            match event {
                Trace::Entered(node) => {
                    prop_assert!(!running.contains(&node) && parent(node).is_none_or(|parent| running.contains(&parent)));
                    running.push(node);
                }
                Trace::Exited(node, result) => {
                    prop_assert!(running.contains(&node) && running.iter().all(|other| parent(*other) != Some(node)));
                    let kind = program.nodes().nth(node).unwrap().1.declaration.name;
                    prop_assert!(is_stop || result.is_some() || kind != "Uninterruptible", "{}", tree.to_file());
                    running.retain(|other| *other != node);
                }
                Trace::Wrote(..) => {}
            }
        }
        prop_assert_eq!(running, [0; 0]);
    }

    #[test]
    fn saving_and_loading_at_any_tick_changes_nothing(tree in any_tree(), steps in steps(), interval in 0..3u8) {
        let fresh = || Runner::new(&tree, Mode::Sleeping).with_interval(f64::from(interval) / 4.0);
        let (unbroken, mut reloaded) = (fresh(), fresh());
        for step in &steps {
            let bytes = reloaded.save();
            reloaded = reloaded.successor();
            prop_assert_eq!(reloaded.load(&bytes), [""; 0]);
            prop_assert_eq!(reloaded.step(step), unbroken.step(step), "{}", tree.to_file());
        }
    }

    #[test]
    fn a_save_goes_on_in_an_edited_tree_as_if_that_had_run_all_along(
        tree in any_tree(), edits in prop::collection::vec((any::<Index>(), edit()), 12), steps in steps(), moment: Index,
    ) {
        let (past, future) = steps.split_at(moment.index(steps.len()).min(30));
        let history = |runner: &Runner| Vec::from_iter(past.iter().map(|step| (runner.step(step).len(), runner.history())));
        let original = Runner::new(&tree, Mode::Polling);
        let (original_past, paths) = (history(&original), tree.paths());
        for edited in edits.iter().filter_map(|(place, edit)| tree.edited(place.get::<Vec<_>>(&paths), edit)) {
            let all_along = Runner::new(&edited, Mode::Polling);
            if history(&all_along) == original_past {
                let loaded = all_along.successor();
                prop_assert_eq!(loaded.load(&original.save()), [""; 0], "{}\n{}", tree.to_file(), edited.to_file());
                prop_assert_eq!(play(&loaded, future), play(&all_along, future), "{}\n{}", tree.to_file(), edited.to_file());
            }
        }
    }
}
