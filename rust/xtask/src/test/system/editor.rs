//! The tree editor, in the real editor.

use std::env::consts::OS;

use anyhow::{Context, Result};

use crate::editor::{Screen, run_scenario};
use crate::project::Project;
use crate::workspace;

const SMALL_SCREEN: Screen = Screen {
    scale: 1,
    size: (1280, 800),
};

pub fn a_tree_is_made_saved_attached_and_debugged(sample: &Project) -> Result<()> {
    check(sample, "first_tree")
}

pub fn nothing_is_lost(sample: &Project) -> Result<()> {
    check(sample, "nothing_lost")
}

pub fn a_tree_attached_to_an_instance_is_saved(sample: &Project) -> Result<()> {
    check(sample, "attaching")
}

pub fn a_model_is_made_a_stalker_and_a_guard(sample: &Project) -> Result<()> {
    check(sample, "fitting")
}

pub fn every_command_works(sample: &Project) -> Result<()> {
    check(sample, "every_command")
}

pub fn keys_and_node_paths_are_offered(sample: &Project) -> Result<()> {
    check(sample, "keys_and_paths")
}

pub fn a_state_machine_is_built_and_debugged(sample: &Project) -> Result<()> {
    check(sample, "state_machine")
}

pub fn a_position_query_is_built(sample: &Project) -> Result<()> {
    check(sample, "position_query")
}

pub fn rooms_are_baked_and_reshaped(sample: &Project) -> Result<()> {
    check(sample, "rooms")
}

pub fn a_bare_level_and_model_come_to_a_blow(sample: &Project) -> Result<()> {
    check(sample, "first_blow")
}

pub fn a_level_is_playtested(sample: &Project) -> Result<()> {
    check(sample, "playtest")
}

pub fn gizmos_are_drawn(sample: &Project) -> Result<()> {
    check(sample, "gizmos")
}

pub fn gizmos_are_drawn_and_dragged_in_2d(sample: &Project) -> Result<()> {
    check(sample, "gizmos_2d")
}

fn check(sample: &Project, scenario: &str) -> Result<()> {
    if OS != "linux" {
        println!("      skipped: xdotool needs Linux");
        return Ok(());
    }
    let picture = workspace::target().join(format!("editor_{scenario}.png"));
    run_scenario(sample, scenario, SMALL_SCREEN, &picture)
        .with_context(|| format!("if a step failed, {} shows the editor", picture.display()))
}
