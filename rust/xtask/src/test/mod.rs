//! `cargo xtask test`.

mod boot;
mod debugger;
pub mod editor;
mod engine;
mod exports;
mod guards;
mod rust;
mod shipping;
mod trees;

use anyhow::Result;

use crate::godot::Godot;
use crate::launch;
use crate::project::Project;
use crate::tally::{self, Tally};

/// A check that starts Godot for itself. It is given the sample, built and imported.
type Check = fn(&Project) -> Result<()>;

const SYSTEM_CHECKS: &[(&str, Check)] = &[
    (
        "soak::a_short_soak_is_clean",
        crate::soak::short_soak_is_clean,
    ),
    (
        "soak::an_error_is_an_incident_of_its_seed",
        crate::soak::errors_are_incidents,
    ),
    (
        "soak::a_level_with_no_rooms_is_played",
        crate::soak::open_ground_is_played,
    ),
    (
        "memory::it_stays_flat_in_a_short_run",
        crate::memory::stays_flat_in_a_short_run,
    ),
    (
        "trees::physics_may_have_a_thread_of_its_own",
        trees::physics_may_have_a_thread_of_its_own,
    ),
    (
        "trees::saved_state_goes_on_in_a_new_process",
        trees::saved_state_goes_on_in_a_new_process,
    ),
    (
        "trees::a_crate_adds_a_rust_node",
        trees::a_crate_adds_a_rust_node,
    ),
    (
        "guards::the_runner_fails_each_kind_of_bad_test",
        guards::runner_fails_bad_tests,
    ),
    (
        "guards::the_runner_fails_each_kind_of_bad_run",
        guards::runner_fails_bad_runs,
    ),
    (
        "guards::only_tests_may_be_untyped",
        guards::only_tests_may_be_untyped,
    ),
    (
        "boot::an_unbuilt_clone_names_the_command",
        boot::unbuilt_clone_names_the_command,
    ),
    (
        "boot::the_editor_leaves_an_unbuilt_clone_intact",
        boot::editor_leaves_unbuilt_clone_intact,
    ),
    (
        "debugger::the_editor_debugs_one_of_ten_thousand_agents",
        debugger::debugs_one_of_many_agents,
    ),
    (
        "debugger::the_editor_opens_an_exported_games_trace",
        debugger::opens_an_exported_games_trace,
    ),
    (
        "editor::a_tree_is_made_saved_attached_and_debugged",
        editor::a_tree_is_made_and_debugged,
    ),
    (
        "editor::a_tree_attached_to_an_instance_is_saved",
        editor::an_attached_tree_is_saved,
    ),
    ("editor::every_command_works", editor::every_command_works),
    ("editor::nothing_is_lost", editor::nothing_is_lost),
    ("editor::gizmos_are_drawn", editor::gizmos_are_drawn),
    (
        "export::games_hold_none_of_the_editor",
        exports::games_hold_none_of_the_editor,
    ),
    (
        "package::the_quick_start_plays_and_exports",
        shipping::quick_start_plays_and_exports,
    ),
    (
        "package::the_samples_zip_opens_and_plays",
        shipping::zipped_sample_plays,
    ),
    (
        "export::the_sample_passes_its_smoke_run_and_playtests",
        shipping::exported_sample_passes_playtests,
    ),
    (
        "export::a_broken_tree_fails_it",
        exports::broken_tree_fails_the_export,
    ),
    (
        "export::a_missing_library_fails_it",
        exports::missing_library_fails_the_export,
    ),
    (
        "export::selected_scenes_bring_subtrees_and_scripts",
        exports::selected_scenes_bring_subtrees_and_scripts,
    ),
    (
        "export::selected_scenes_bring_a_script_that_moved",
        exports::selected_scenes_bring_a_script_that_moved,
    ),
    (
        "export::a_dedicated_server_runs_its_trees",
        exports::dedicated_server_runs_its_trees,
    ),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this suite
    suite: Option<Suite>,
    /// Run only the tests whose name holds one of these
    filters: Vec<String>,
    /// Use the editor's library as it was last built
    #[arg(long)]
    no_build: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Suite {
    /// The crates' own tests
    Rust,
    /// The scripts in godot_project/tests
    Engine,
    /// Whole projects: exports, the packaged addon and the editor
    System,
}

pub fn run(arguments: &Arguments) -> Tally {
    let mut tally = Tally::default();
    if arguments.includes(Suite::Rust) {
        let run = rust::run(&arguments.filters, &mut tally);
        tally.record_fault("the Rust test run", run);
    }
    if arguments.suite != Some(Suite::Rust) {
        let run = run_in_godot(arguments, &mut tally);
        tally.record_fault("setting up", run);
    }
    tally
}

fn run_in_godot(arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    let filters = &arguments.filters;
    let sample = if arguments.no_build {
        Project::sample(&Godot::find()?)
    } else {
        launch::prepare()
    }?;
    if arguments.includes(Suite::Engine) {
        let run = engine::run(&sample, filters, engine::TIME_LIMIT, |title, result| {
            tally.record(title, result)
        });
        tally.record_fault("the engine test run", run);
    }
    if arguments.includes(Suite::System) {
        for (title, check) in SYSTEM_CHECKS
            .iter()
            .filter(|(title, _)| tally::is_chosen(title, filters))
        {
            tally.record(title, check(&sample));
        }
    }
    Ok(())
}

impl Arguments {
    fn includes(&self, suite: Suite) -> bool {
        self.suite.is_none_or(|chosen| chosen == suite)
    }
}
