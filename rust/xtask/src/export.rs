//! `cargo xtask export`, and exports of other projects.

use std::env::consts::OS;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::library::{self, Library};
use crate::project::Project;
use crate::{files, launch, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(900);

pub fn run() -> Result<()> {
    let project = launch::prepare()?;
    Library::Release.build()?;
    project.sync_addon()?;
    println!("Exported {}", sample(&project)?.display());
    Ok(())
}

/// Exports the sample into `dist`, and returns the program.
pub fn sample(project: &Project) -> Result<PathBuf> {
    release(
        project,
        platform(),
        &workspace::dist().join(OS),
        "prowl-sample",
    )
}

/// Godot's name for this platform. The sample's presets are named after their platforms.
pub fn platform() -> &'static str {
    match OS {
        "windows" => "Windows Desktop",
        "macos" => "macOS",
        _ => "Linux",
    }
}

/// Replaces `folder` with a release export, and returns the program. The project must hold the release library.
/// Godot exits with 0 after most faults, so any error or warning fails the export, and leaves `folder` as it was.
pub fn release(project: &Project, preset: &str, folder: &Path, name: &str) -> Result<PathBuf> {
    project.godot.provide_templates()?;
    let file = match OS {
        "windows" => format!("{name}.exe"),
        "macos" => format!("{name}.app"),
        _ => format!("{name}.{}", library::architecture()),
    };
    let partial = folder.with_extension("partial");
    files::remove_folder(&partial)?;
    fs::create_dir_all(&partial)?;
    eprintln!("Exporting {}", project.folder.display());
    let mut command = project.command();
    command
        .args(["--headless", "--export-release", preset])
        .arg(partial.join(&file));
    process::run_clean(command, TIME_LIMIT)
        .or_else(|error| files::remove_folder(&partial).and(Err(error)))?;
    ensure!(partial.join(&file).exists(), "Godot wrote no {file}");
    files::remove_folder(folder)?;
    fs::rename(&partial, folder)?;
    let exported = folder.join(file);
    if OS != "macos" {
        return Ok(exported);
    }
    let programs = exported.join("Contents/MacOS");
    Ok(programs.join(files::list(&programs)?.first().cloned().unwrap_or_default()))
}
