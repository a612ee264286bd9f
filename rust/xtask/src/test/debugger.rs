//! The debugger's tab, in the real editor.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::exports;
use super::shipping::run_exported;
use crate::library::Library;
use crate::platform::Platform;
use crate::project::Project;
use crate::{export, process};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn debugs_one_of_many_agents(sample: &Project) -> Result<()> {
    probe(&prepare(sample)?, "live".as_ref())
}

pub fn opens_an_exported_games_trace(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    let project = prepare(sample)?;
    exports::add_presets(&project, exports::ALL_RESOURCES)?;
    let folder = tempfile::tempdir()?;
    let game = export::release(
        &project,
        Platform::host(),
        &folder.path().join("game"),
        "town",
    )?;
    let trace = folder.path().join("saved.prowltrace");
    run_exported(&game, &[&trace.to_string_lossy()], &["trace: OK"])?;
    probe(&project, trace.as_os_str())
}

fn prepare(sample: &Project) -> Result<Project> {
    let project = Project::scratch(&sample.godot)?;
    project.sync_addon()?;
    project.add_fixture("debugger")?;
    project.import_cleanly()?;
    Ok(project)
}

fn probe(project: &Project, argument: &OsStr) -> Result<()> {
    let mut command = project.command();
    command.args(["--headless", "--editor", "--"]).arg(argument);
    let output = process::run_clean(command, TIME_LIMIT)?;
    ensure!(
        output.contains("debugger: ok"),
        "the probe ended early:\n{output}"
    );
    Ok(())
}
