//! `cargo xtask export`, and exports of other projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::cross::Cross;
use crate::godot::Godot;
use crate::library::Library;
use crate::platform::Platform;
use crate::project::Project;
use crate::{files, godot, launch, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(900);

pub fn run(platform: Platform, should_build: bool) -> Result<()> {
    // What is missing is told before the long builds.
    let (library, addon) = (Library::Release.path(platform), workspace::addon());
    ensure!(
        should_build || addon.join(&library).exists(),
        "there is no library for {platform}. Copy addons/prowl/{library} from a release's zip, or leave out --no-build"
    );
    let is_foreign = should_build && platform != Platform::host();
    let cross = is_foreign.then(|| Cross::find(&[platform])).transpose()?;
    Godot::find()?.provide_templates(platform)?;
    if let Some(cross) = cross {
        Library::Release.cross_build(&cross, platform, &[], &addon.join("bin"))?;
    } else if should_build {
        Library::Release.build()?;
    }
    let project = launch::prepare()?;
    println!("Exported {}", sample(&project, platform)?.display());
    Ok(())
}

/// Exports the sample into `dist`, and returns the program.
pub fn sample(project: &Project, platform: Platform) -> Result<PathBuf> {
    let folder = workspace::dist().join(platform.id());
    release(project, platform, &folder, "prowl-sample")
}

/// Exports a scratch project for this platform, beside it, and returns the program.
pub fn beside(project: &Project) -> Result<PathBuf> {
    let folder = project.folder.with_file_name("build");
    release(project, Platform::host(), &folder, "game")
}

/// Replaces `folder` with a release export, and returns the program. The project must hold the release library, and
/// presets named as the sample's are.
/// Any error or warning fails the export, and leaves `folder` as it was.
fn release(project: &Project, platform: Platform, folder: &Path, name: &str) -> Result<PathBuf> {
    project.godot.provide_templates(platform)?;
    let file = platform.game_file(name);
    let partial = folder.with_extension("partial");
    files::remove_folder(&partial)?;
    fs::create_dir_all(&partial)?;
    eprintln!("Exporting {}", project.folder.display());
    let mut command = project.command();
    command
        .args(["--headless", "--export-release", platform.preset()])
        .arg(partial.join(&file));
    godot::run_clean(command, TIME_LIMIT)
        .or_else(|error| files::remove_folder(&partial).and(Err(error)))?;
    ensure!(partial.join(&file).exists(), "Godot wrote no {file}");
    files::remove_folder(folder)?;
    fs::rename(&partial, folder)?;
    let exported = folder.join(file);
    if platform != Platform::Macos {
        return Ok(exported);
    }
    let programs = exported.join("Contents/MacOS");
    Ok(programs.join(files::list(&programs)?.first().cloned().unwrap_or_default()))
}
