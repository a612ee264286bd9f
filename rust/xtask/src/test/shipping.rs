//! What users are given: the packaged addon and exported games.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::library::Library;
use crate::project::Project;
use crate::{archive, export, godot, package, process};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn exported_sample_passes_playtests(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    sample.sync_addon()?;
    let program = export::sample(sample)?;
    run_exported(&program, &["--smoke"], &["smoke: ok"])?;
    for name in ["escape", "caught", "resume"] {
        let argument = format!("--playtest={name}");
        run_exported(&program, &[&argument], &[&format!("{name}: ok")])?;
    }
    Ok(())
}

pub fn packaged_addon_chases(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    let project = Project::scratch(&sample.godot)?;
    archive::unpack(&package::pack()?, &project.folder)?;
    project.add_fixture("chase")?;
    project.import_cleanly()?;
    ensure_says(
        &process::run_clean(project.headless(), TIME_LIMIT)?,
        "chase: ok",
    )
}

/// Runs an exported game headless. It must print each of the lines `wanted`, and no error.
pub fn run_exported(program: &Path, arguments: &[&str], wanted: &[&str]) -> Result<()> {
    let mut command = godot::isolated(program);
    command
        .args(["--headless", "--fixed-fps", "60", "--"])
        .args(arguments);
    let output = process::run_clean(command, TIME_LIMIT)?;
    wanted
        .iter()
        .try_for_each(|line| ensure_says(&output, line))
}

fn ensure_says(output: &str, wanted: &str) -> Result<()> {
    ensure!(
        output.lines().any(|line| line == wanted),
        "no line says \"{wanted}\":\n{output}"
    );
    Ok(())
}
