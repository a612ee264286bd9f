//! The zips that users are given.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::export::{ALL_RESOURCES, add_presets, run_game};
use crate::library::Library;
use crate::package::{self, Package};
use crate::platform::Platform;
use crate::project::Project;
use crate::{archive, export, files, godot, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn the_quick_start_plays_and_exports(sample: &Project) -> Result<()> {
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
    godot::run_expecting(project.headless(), TIME_LIMIT, &["guard: ok"])?;
    add_presets(&project, ALL_RESOURCES)?;
    let game = export::beside(&project)?;
    // The game must need nothing that was left in the project.
    files::remove_folder(&project.folder)?;
    run_game(&game, &[], &["guard: ok"])
}

pub fn the_samples_zip_opens_and_plays(sample: &Project) -> Result<()> {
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
    godot::run_clean(project.importer(), TIME_LIMIT)?;
    let mut play = project.headless();
    play.args(["--", "--smoke"]);
    godot::run_expecting(play, TIME_LIMIT, &["smoke: ok"])
}

/// Opens the editor with no preparation. It must give no warning, and have an icon and help for every class.
pub fn open_for_the_first_time(project: &Project) -> Result<()> {
    let settings = files::read_text(&project.folder.join("project.godot"))?;
    project.add_fixture("help")?;
    let plugin = project.folder.join("addons/help");
    let shared = "public_classes.gd";
    files::copy(&workspace::script(shared), &plugin.join(shared))?;
    let mut editor = project.command();
    editor.args(["--headless", "--editor"]);
    godot::run_expecting(editor, TIME_LIMIT, &["help: checked"])?;
    files::remove_folder(&plugin)?;
    // If it was saved in time, the next editor would open all those pages at once, on threads.
    _ = fs::remove_file(project.folder.join(".godot/editor/editor_layout.cfg"));
    project.write("project.godot", &settings)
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
