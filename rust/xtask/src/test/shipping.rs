//! What users are given: the packaged addon and exported games.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::exports;
use crate::library::Library;
use crate::package::{self, Package};
use crate::platform::Platform;
use crate::project::Project;
use crate::{archive, export, files, godot, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn exported_sample_passes_playtests(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    sample.sync_addon()?;
    let program = export::sample(sample, Platform::host())?;
    run_exported(&program, &["--smoke"], &["smoke: ok"])?;
    for name in ["escape", "caught", "resume"] {
        let argument = format!("--playtest={name}");
        run_exported(&program, &[&argument], &[&format!("{name}: ok")])?;
    }
    Ok(())
}

pub fn quick_start_plays_and_exports(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    let (project, downloads) = (Project::scratch(&sample.godot)?, tempfile::tempdir()?);
    archive::unpack(
        &Package::gather()?.zip_addon(downloads.path())?,
        &project.folder,
    )?;
    for (file, wanted) in [
        ("LICENSE", "MIT License".to_owned()),
        ("README.md", format!("- {}", Platform::host())),
        ("THIRD_PARTY_NOTICES.txt", "godot-core v".to_owned()),
    ] {
        let text = files::read_text(&project.folder.join("addons/prowl").join(file))?;
        ensure!(text.contains(&wanted), "{file} does not say \"{wanted}\"");
    }
    open_for_the_first_time(&project)?;

    project.add_fixture("quick_start")?;
    project.write("guard.bt.ron", &quick_start_block("ron")?)?;
    project.write("player.gd", &quick_start_block("gdscript")?)?;
    project.import_cleanly()?;
    ensure_says(
        &process::run_clean(project.headless(), TIME_LIMIT)?,
        "guard: ok",
    )?;
    exports::add_presets(&project, exports::ALL_RESOURCES)?;
    let game = exports::export(&project)?;
    // The game must need nothing that was left in the project.
    files::remove_folder(&project.folder)?;
    run_exported(&game, &[], &["guard: ok"])
}

pub fn zipped_sample_plays(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    let (project, downloads) = (Project::scratch(&sample.godot)?, tempfile::tempdir()?);
    archive::unpack(
        &Package::gather()?.zip_sample(downloads.path())?,
        downloads.path(),
    )?;
    files::remove_folder(&project.folder)?;
    fs::rename(
        downloads.path().join(package::SAMPLE_FOLDER),
        &project.folder,
    )?;
    let mut import = project.command();
    import.args(["--headless", "--import"]);
    process::run_clean(import, TIME_LIMIT)?;
    let mut play = project.headless();
    play.args(["--", "--smoke"]);
    ensure_says(&process::run_clean(play, TIME_LIMIT)?, "smoke: ok")
}

/// Opens the editor with no preparation. It must give no warning, and have an icon and help for every class.
fn open_for_the_first_time(project: &Project) -> Result<()> {
    project.add_fixture("help")?;
    let plugin = project.folder.join("addons/help");
    let shared = "public_classes.gd";
    files::copy(&workspace::script(shared), &plugin.join(shared))?;
    let mut editor = project.command();
    editor.args(["--headless", "--editor"]);
    ensure_says(&process::run_clean(editor, TIME_LIMIT)?, "help: checked")?;
    files::remove_folder(&plugin)
}

/// The first block of code in that language on the quick start's page.
fn quick_start_block(language: &str) -> Result<String> {
    let page = files::read_text(&workspace::root().join("docs/quick-start.md"))?;
    let (code, _) = page
        .split_once(&format!("```{language}\n"))
        .and_then(|(_, rest)| rest.split_once("```"))
        .with_context(|| format!("the quick start has no {language} block"))?;
    Ok(code.to_owned())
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
