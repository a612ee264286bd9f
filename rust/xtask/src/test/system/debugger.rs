//! The debugger's tab, in the real editor.

use std::time::Duration;

use anyhow::Result;

use super::export::{self, ALL_RESOURCES, run_game};
use crate::godot;
use crate::project::Project;

pub fn the_editor_debugs_one_of_ten_thousand_agents(sample: &Project) -> Result<()> {
    probe(&Project::with_fixture(&sample.godot, "debugger")?, "live")
}

pub fn the_editor_opens_an_exported_games_trace(sample: &Project) -> Result<()> {
    let project = export::exportable(sample, "debugger", ALL_RESOURCES)?;
    let trace = project.folder.with_file_name("saved.prowltrace");
    let trace = trace.to_string_lossy();
    run_game(&crate::export::beside(&project)?, &[&trace], &["trace: OK"])?;
    probe(&project, &trace)
}

fn probe(project: &Project, argument: &str) -> Result<()> {
    let mut command = project.command();
    command.args(["--headless", "--editor", "--", argument]);
    godot::run_expecting(command, Duration::from_secs(600), &["debugger: ok"])
}
