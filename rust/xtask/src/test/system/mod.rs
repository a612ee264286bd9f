//! Checks of whole projects. Each starts Godot for itself, and is given the sample, built and imported.

mod boot;
mod debugger;
mod editor;
mod export;
mod harness;
mod package;
mod playtest;
mod prefixed;
mod soak;
mod trees;

use anyhow::{Result, bail};

use crate::memory;
use crate::project::Project;
use crate::tally::Check;

/// Gives each check its path for a title.
macro_rules! titled {
    [$($area:ident::$name:ident,)*] => {
        &[$((concat!(stringify!($area), "::", stringify!($name)), $area::$name)),*]
    };
}

pub const CHECKS: &[Check<Project>] = titled![
    soak::a_short_soak_is_clean,
    soak::a_short_2d_soak_is_clean,
    soak::an_error_is_an_incident_of_its_seed,
    soak::a_level_with_no_rooms_is_played,
    playtest::a_game_with_no_marks_is_played,
    playtest::a_barred_room_fails_it,
    playtest::what_cannot_be_played_is_refused,
    memory::it_stays_flat_in_a_short_run,
    trees::physics_may_have_a_thread_of_its_own,
    trees::saved_state_goes_on_in_a_new_process,
    trees::a_crate_adds_a_rust_node,
    harness::the_runner_fails_each_kind_of_bad_test,
    harness::the_runner_fails_each_kind_of_bad_run,
    harness::only_tests_may_be_untyped,
    boot::an_unbuilt_clone_names_the_command,
    boot::the_editor_leaves_an_unbuilt_clone_intact,
    debugger::the_editor_debugs_one_of_ten_thousand_agents,
    debugger::the_editor_opens_an_exported_games_trace,
    editor::a_tree_is_made_saved_attached_and_debugged,
    editor::a_tree_attached_to_an_instance_is_saved,
    editor::a_model_is_made_a_stalker_and_a_guard,
    editor::every_command_works,
    editor::keys_and_node_paths_are_offered,
    editor::a_state_machine_is_built_and_debugged,
    editor::a_position_query_is_built,
    editor::nothing_is_lost,
    editor::gizmos_are_drawn,
    editor::gizmos_are_drawn_and_dragged_in_2d,
    editor::rooms_are_baked_and_reshaped,
    editor::a_bare_level_and_model_come_to_a_blow,
    editor::a_level_is_playtested,
    package::the_quick_start_plays_and_exports,
    package::the_samples_zip_opens_and_plays,
    export::the_sample_passes_its_smoke_run_and_playtests,
    export::games_hold_none_of_the_editor,
    export::a_debug_export_runs_with_no_warning,
    export::a_broken_tree_fails_it,
    export::a_missing_library_fails_it,
    export::selected_scenes_bring_subtrees_and_scripts,
    export::selected_scenes_bring_a_script_that_moved,
    export::a_dedicated_server_runs_its_trees,
    export::a_dedicated_servers_crowd_keeps_its_clips,
    prefixed::the_standard_zip_names_it_on_a_clash,
    prefixed::no_class_of_a_users_breaks_the_addons_scripts,
    prefixed::it_runs_beside_other_classes_and_shares_saves,
];

/// Passes if `result` is an error that holds `complaint`.
fn ensure_fails<T>(result: Result<T>, complaint: &str) -> Result<()> {
    match result {
        Ok(_) => bail!("expected a failure with \"{complaint}\", but there was none"),
        Err(error) if format!("{error:#}").contains(complaint) => Ok(()),
        Err(error) => Err(error.context(format!("expected a failure with \"{complaint}\""))),
    }
}
